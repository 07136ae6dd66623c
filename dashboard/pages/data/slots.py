"""What fills each place on the page."""

from contextlib import suppress
from typing import Any

import pandas as pd
from dash import html

from core import store
from core.errors import InputError
from core.ingest.coverage import coverage
from core.runtime import jobs
from core.store import Dataset
from dashboard.components import states
from dashboard.components.access import can_edit
from dashboard.components.chart import Chart
from dashboard.components.headline import Headline
from dashboard.components.page import Slots
from dashboard.components.table import Table
from dashboard.pages.data import figures, forms, listings, preview
from dashboard.pages.data.view import DataView, portfolios

slots = Slots()


@slots.fills("headline")
def headline(view: DataView) -> Headline:
    return listings.summary()


@slots.fills("stage", tab="files")
def stage(view: DataView) -> dict[str, str]:
    """The class by which the style sheet shows the drop zone, the preview or the result."""
    name = "start"
    with suppress(jobs.Pending, InputError):
        if view.files and view.files.folder:
            name = "reading"
            name = "storing" if view.files.settings().confirmed else "checking"
            outcome = view.files.outcome()
            name = "asking" if outcome.problem else "stored" if outcome.stored else "checking"
    return {"className": f"stage-{name}"}


@slots.fills("public", tab="files")
def public(view: DataView) -> Any:
    return listings.public_sets() if can_edit() else None


@slots.fills("verdict", tab="files")
def verdict(view: DataView) -> Any:
    if not (upload := view.files):
        return None
    try:
        return preview.verdict(upload, upload.settings(), upload.outcome())
    except InputError as error:
        message = str(error)
    except jobs.Pending as pending:
        if pending.status.state == "running":
            raise
        message = pending.status.step
    discard = html.Div(forms.action("Discard", "edit", edit="discard"), className="data-actions")
    return [states.notice(message), discard]


@slots.fills("facts", tab="files")
def facts(view: DataView) -> Any:
    return view.files and preview.facts(view.files.outcome().report)


@slots.fills("form", tab="files")
def form(view: DataView) -> Any:
    return view.files and forms.form(view.files, view.files.settings())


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


@slots.fills("list", tab="datasets")
def datasets(view: DataView) -> Any:
    return listings.datasets_list()


@slots.fills("undo", tab="datasets")
def undo(view: DataView) -> Any:
    return listings.undo()


@slots.fills("checked", tab="coverage")
def inspected(view: DataView) -> dict[str, Any]:
    picker = _picker(store.datasets(), view.inspected)
    # Giving it a value would change the view, and so cost a second repaint.
    return picker if view.checked else {"options": picker["options"], "placeholder": picker["value"]}


@slots.fills("coverage", tab="coverage")
def coverage_chart(view: DataView) -> Chart:
    return figures.coverage(coverage(view.inspected), view.inspected.name)


@slots.fills("soundness", tab="coverage")
def soundness(view: DataView) -> Table:
    return listings.soundness(view.inspected, coverage(view.inspected))


@slots.fills("portfolio", tab="buildings")
def portfolio(view: DataView) -> dict[str, Any]:
    return _picker(portfolios(), view.with_buildings)


@slots.fills("buildings", tab="buildings")
def buildings(view: DataView) -> Table:
    return listings.buildings(view.with_buildings, view.units.area)


@slots.fills("meters", tab="buildings")
def meters(view: DataView) -> Table:
    return listings.meters(view.with_buildings)


def _picker(datasets: list[Dataset], chosen: Dataset) -> dict[str, Any]:
    options = [{"value": d.name, "label": d.name + " (simulated)" * d.simulated} for d in datasets]
    return {"options": options, "value": chosen.name}
