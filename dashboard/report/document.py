"""Chapters as HTML, with Plotly and the font inside, so that the file opens offline."""

from base64 import b64encode
from collections.abc import Mapping
from datetime import date
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader
from plotly.io.json import to_json_plotly

from core.store import Dataset
from dashboard import theme
from dashboard.components.chart import Chart
from dashboard.components.table import Column, Table
from dashboard.report.contents import chapters

MOST_ROWS = 20


def render(
    dataset: Dataset,
    units: theme.Units = theme.METRIC,
    page: str = "",
    values: Mapping[str, Any] | None = None,
) -> str:
    """The report on a dataset. With a `page`, it shows the view that `values` describe, such as one building."""
    environment = Environment(loader=PackageLoader(__package__, "."), autoescape=True)
    environment.tests["chart"] = lambda content: isinstance(content, Chart)
    environment.filters |= {"figure": _figure, "cells": _cells}
    return environment.get_template("report.html").render(
        dataset=dataset,
        chapters=chapters(dataset, units, page, values),
        today=theme.day(date.today()),
        most_rows=MOST_ROWS,
        variables=theme.css_variables(),
        font=b64encode((theme.ASSETS / "vendor/inter/inter-latin-wght-normal.woff2").read_bytes()).decode(),
        plotly=(theme.ASSETS / theme.PLOTLY).read_text(encoding="utf-8"),
    )


def _figure(chart: Chart) -> str:
    return to_json_plotly(chart.figure(theme.template()))


def _cells(table: Table) -> list[list[str]]:
    shown = table.rows.head(MOST_ROWS).to_dict("records")
    return [[_cell(row[column.field], column) for column in table.columns] for row in shown]


def _cell(value: Any, column: Column) -> str:
    return theme.NO_VALUE if pd.isna(value) else format(value, column.format or "")
