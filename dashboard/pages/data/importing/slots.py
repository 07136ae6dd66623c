"""What fills each place on the Import tab."""

from contextlib import suppress
from typing import Any

import pandas as pd
from dash import html

from core.errors import InputError
from core.runtime import jobs
from dashboard.components import states
from dashboard.components.access import can_edit
from dashboard.components.chart import Chart
from dashboard.components.page import Slots
from dashboard.components.table import Table
from dashboard.pages.data.importing import figures, forms, preview, verdict
from dashboard.pages.data.importing.public_sets import public_sets
from dashboard.pages.data.view import DataView

slots = Slots()


@slots.fills("stage", tab="files")
def stage(view: DataView) -> dict[str, str]:
    """The class by which the style sheet shows the drop zone, the preview or the result."""
    name = "start"
    with suppress(jobs.Pending, InputError):
        if view.files and view.files.folder:
            name = "reading"
            name = "storing" if view.files.settings().confirmed else "checking"
            outcome = view.files.outcome()
            name = "asking" if outcome.problem else "checking" if outcome.stored is None else "stored"
            name += " with-rows" * bool(outcome.report.set_aside)
    return {"className": f"stage-{name}"}


@slots.fills("public", tab="files")
def public(view: DataView) -> Any:
    return public_sets() if can_edit() else None


@slots.fills("verdict", tab="files")
def top(view: DataView) -> Any:
    if not (upload := view.files):
        return None
    try:
        return verdict.verdict(upload, upload.settings(), upload.outcome())
    except InputError as error:
        message = str(error)
    except jobs.Pending as pending:
        if pending.status.state == "running":
            raise
        message = pending.status.step
    discard = html.Div(verdict.discard(), className="data-actions")
    return [states.notice(message), discard]


@slots.fills("facts", tab="files")
def facts(view: DataView) -> Any:
    return view.files and preview.facts(view.files.outcome().report)


@slots.fills("form", tab="files")
def form(view: DataView) -> Any:
    return view.files and forms.corrections(view.files, view.files.settings())


@slots.fills("columns", tab="files")
def columns(view: DataView) -> Any:
    return view.files and preview.columns(view.files.outcome().report)


@slots.fills("rows", tab="files")
def rows(view: DataView) -> Any:
    return view.files and preview.first_rows(view.files.settings(), view.files.outcome())


@slots.fills("preview", tab="files")
def chart(view: DataView) -> Chart:
    if not view.files:
        return Chart([], {}, pd.DataFrame())
    outcome = view.files.outcome()
    if outcome.chart is None:
        raise InputError(
            "The chart appears once the files can be read" if outcome.problem else "No readings to draw"
        )
    return figures.readings(outcome.chart)


@slots.fills("report", tab="files")
def report(view: DataView) -> Table:
    return preview.report_table(view.files.outcome().report if view.files else None)
