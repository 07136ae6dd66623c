"""What was understood of an upload: its facts, its columns, its first rows and its report."""

from typing import Any

import pandas as pd
from dash import html
from dash.development.base_component import Component

from core.ingest.importer import importer
from core.ingest.options import pairs
from core.ingest.previews import Outcome, Settings
from core.ingest.report import Layout, Report
from dashboard import theme
from dashboard.components.elements import attributes
from dashboard.components.table import Column, Table
from dashboard.pages.data.importing import forms

SHOWN_COLUMNS = 40
REPORT_COLUMNS = [
    Column("entry", "Entry", width=110),
    Column("file", "File", width=160),
    Column("line", "Line", width=70),
    Column("what", "What", width=380),
    Column("detail", "Detail", width=320),
]


def facts(report: Report) -> list[Any]:
    pairs = [
        html.Div([html.Dt(label), html.Dd(value, title=value)]) for label, value in report.understood.items()
    ]
    notes = [html.Li(sentence) for sentence in report.sentences]
    if report.set_aside:
        aside = (
            f"{theme.count(report.set_aside, 'row')} set aside; the report below gives each line and reason."
        )
        notes.append(html.Li(aside, className="data-aside"))
    return [html.Dl(pairs, className="data-facts"), html.Ul(notes, className="data-notes")]


def columns(report: Report) -> list[Any]:
    """Each column of numbers with its role, its total and the evidence."""
    if not report.columns:
        return [html.P("The columns are listed once the files can be read.", className="weak")]
    head = html.Thead(html.Tr([html.Th(text) for text in ("Column", "Taken as", "Total", "Why")]))
    rows = [
        html.Tr([html.Td(text) for text in (column.heading, column.role, column.amount, column.evidence)])
        for column in report.columns[:SHOWN_COLUMNS]
    ]
    table = html.Table([head, html.Tbody(rows)], className="data-table data-accounts")
    more = len(report.columns) - SHOWN_COLUMNS
    return [
        html.Div(table, className="data-scroll", tabIndex=0, **attributes(aria_label="The columns")),
        html.P(f"The report below lists {more:,} more.", className="weak") if more > 0 else None,
    ]


def first_rows(settings: Settings, outcome: Outcome) -> list[Any]:
    roles = importer(settings.kind).roles
    given = pairs(settings.options.get("column", ()))
    shown = outcome.report.layouts
    if not shown:
        return [html.P("These files have no table of columns to show.", className="weak")]
    return [_sample(number, layout, roles, given, outcome) for number, layout in enumerate(shown)]


def _sample(
    sheet: int, layout: Layout, roles: dict[str, str], given: dict[str, str], outcome: Outcome
) -> Component:
    def heading(number: int, text: str) -> html.Th:
        found = layout.roles.get(text)
        label = (
            roles.get(found, found.capitalize()) if found else "Automatic" if outcome.problem else "Not used"
        )
        id = f"data-role-{sheet}-{number}"
        select = forms.choice(
            id,
            f"column:{text}",
            given.get(text, forms.AUTOMATIC),
            {forms.AUTOMATIC: "Automatic" if text in given else label, **roles},
        )
        select.disabled = outcome.stored is not None
        return html.Th([html.Label(text, htmlFor=id, title=text), select], className="used" if found else "")

    used = ["" if text in layout.roles else "weak" for text in layout.headings]
    head = html.Thead(html.Tr([heading(*pair) for pair in enumerate(layout.headings)]))
    rows = [
        html.Tr([html.Td(cell, className=tone) for cell, tone in zip(row, used, strict=True)])
        for row in layout.rows
    ]
    table = html.Table(
        [html.Caption(layout.file), head, html.Tbody(rows)], className="data-table data-sample"
    )
    return html.Div(table, className="data-scroll", tabIndex=0, **attributes(aria_label="The first rows"))


def report_table(report: Report | None) -> Table:
    rows = (report or Report()).frame()
    return Table(
        pd.concat([rows[rows["entry"] == "Set aside"], rows[rows["entry"] != "Set aside"]]), REPORT_COLUMNS
    )
