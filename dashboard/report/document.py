"""Chapters as HTML, with Plotly and the font inside, so that the file opens offline."""

from base64 import b64encode
from collections.abc import Mapping
from datetime import date
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader

from core.store import Dataset
from core.usage.periods import last_month_end
from dashboard import shipped, theme
from dashboard.components.chart import Chart
from dashboard.components.encoding import to_json
from dashboard.components.table import Column, Table
from dashboard.pages.usage.view import UsageView
from dashboard.report.contents import chapters

MOST_ROWS = 20
MOST_BESIDE_PROSE = 8  # columns


def render(
    dataset: Dataset | None,
    units: theme.Units = theme.METRIC,
    page: str = "",
    values: Mapping[str, Any] | None = None,
    *,
    title: str = "",
) -> str:
    """The report on a dataset. With a `page`, it shows the view in `values`, such as one building.

    Only the overview needs no dataset.
    """
    environment = Environment(loader=PackageLoader(__package__, "."), autoescape=True)
    environment.tests["chart"] = lambda content: isinstance(content, Chart)
    environment.filters |= {"figure": _figure, "columns": _columns, "cells": _cells}
    return environment.get_template("report.html").render(
        title=" · ".join(filter(None, (dataset.name if dataset else "", title))) or "All datasets",
        simulated=dataset and dataset.simulated,
        chapters=chapters(dataset, units, page, values),
        today=theme.day(date.today()),
        most_rows=MOST_ROWS,
        variables=theme.css_variables(),
        font=b64encode((shipped.ASSETS / "vendor/inter/inter-latin-wght-normal.woff2").read_bytes()).decode(),
        plotly=(shipped.ASSETS / shipped.PLOTLY).read_text(encoding="utf-8"),
    )


def render_month(dataset: Dataset, units: theme.Units, values: Mapping[str, Any]) -> str:
    """The monthly report on the last whole month of the period in `values`, a view of the Usage page."""
    period = UsageView.of(values, dataset, units).statement.period
    month = max(last_month_end(period.last), period.first)
    chosen = {**values, "period": f"{month:%Y-%m}", "first": None, "last": None, "by": "month"}
    return render(dataset, units, "usage", chosen, title=f"Monthly report, {month:%B %Y}")


def _figure(chart: Chart) -> str:
    return to_json(chart.figure(theme.template()))


def _columns(table: Table) -> list[Column]:
    """A sheet is too narrow for sentences among many columns, so there the widest moves below its row."""
    prose = max(table.columns, key=lambda column: column.width)
    crowded = prose.wrap and len(table.columns) > MOST_BESIDE_PROSE
    return [column for column in table.columns if not (crowded and column is prose)]


def _cells(table: Table) -> list[tuple[list[str], list[str]]]:
    """Each row's cells, and those that stand below it."""
    beside = _columns(table)
    below = [column for column in table.columns if column not in beside]
    return [
        ([_cell(row[each.field], each) for each in beside], [_cell(row[each.field], each) for each in below])
        for row in table.rows.head(MOST_ROWS).to_dict("records")
    ]


def _cell(value: Any, column: Column) -> str:
    return theme.NO_VALUE if pd.isna(value) else format(value, column.format or "")
