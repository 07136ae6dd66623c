"""What was understood of an upload: the verdict, its facts, its first rows and its report."""

from typing import Any

import pandas as pd
from dash import html
from dash.development.base_component import Component

from core.ingest.importer import importer
from core.ingest.report import Layout, Report
from core.ingest.uploads import Outcome, Settings, Upload
from dashboard import theme
from dashboard.components import states
from dashboard.components.elements import action, attributes
from dashboard.components.table import Column, Table
from dashboard.components.view import address
from dashboard.pages.data.importing import forms
from dashboard.pages.data.view import PAGES

REPORT_COLUMNS = [
    Column("entry", "Entry", width=110),
    Column("file", "File", width=160),
    Column("line", "Line", width=70),
    Column("what", "What", width=380),
    Column("detail", "Detail", width=320),
]


def verdict(upload: Upload, settings: Settings, outcome: Outcome) -> list[Any]:
    if outcome.stored:
        done = states.notice([html.B(f"Imported into “{settings.name}”: "), f"{outcome.headline}."], "good")
        return [done, html.Div(_next_steps(settings, outcome), className="data-actions")]
    discard = action("Discard", "edit", edit="discard")
    if outcome.asks:
        question = [html.B("One question. "), outcome.problem, _answers(upload, settings, outcome.asks)]
        return [
            states.notice(question, "warning"),
            html.Div([forms.destination(settings), discard], className="data-actions"),
        ]
    if outcome.problem:
        return [
            states.notice(outcome.problem),
            html.Div([forms.destination(settings), discard], className="data-actions"),
        ]
    confirm = action("Import", "edit", primary=True, edit="import")
    return [
        html.P(f"{outcome.headline[:1].upper()}{outcome.headline[1:]}.", className="data-total"),
        html.Div([forms.destination(settings), confirm, discard], className="data-actions"),
    ]


def _answers(upload: Upload, settings: Settings, name: str) -> Component:
    declared = importer(settings.kind).options.declared()
    option = declared[name]
    if option.choices:
        answers: list[Any] = [
            action(label, "answer", name=name, value=key) for key, label in option.choices.items()
        ]
    elif option.control == "flag":
        flags = {key: other for key, other in declared.items() if other.control == "flag"}
        answers = [action(other.label, "answer", name=key, value="yes") for key, other in flags.items()]
    elif option.control == "roles":
        answers = ["Choose its role under “The first rows”, below."]
    else:
        answers = [forms.control(upload, settings, name, option, "answer")]
        if option.control == "zone":
            answers.append(action("Use this computer’s zone", "answerOwnZone", name=name))
    return html.Div(answers, className="data-actions")


def _next_steps(settings: Settings, outcome: Outcome) -> list[Component]:
    name = settings.name
    if settings.kind != "meters":
        links = {"Open it": address(PAGES[settings.kind], dataset=name)}
    elif outcome.opens_at:
        links = {
            "See the building": address("building", dataset=name, **outcome.opens_at),
            "See the load shapes": address("benchmark", dataset=name),
        }
    else:
        links = {"See the buildings": address(tab="buildings", portfolio=name)}
    links["Check the coverage"] = address(tab="coverage", checked=name)
    buttons = [
        states.link_button(label, link, primary=not n) for n, (label, link) in enumerate(links.items())
    ]
    undo = action("Undo", "edit", edit="undo", last=outcome.stored, closes="yes")
    return [*buttons, action("Import more", "edit", edit="discard"), undo]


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


def first_rows(settings: Settings, outcome: Outcome) -> list[Any]:
    roles = importer(settings.kind).roles
    given = {
        heading: role
        for heading, _, role in (item.rpartition("=") for item in settings.options.get("column", ()))
    }
    shown = outcome.report.layouts[:1]
    if not shown:
        return [html.P("These files have no table of columns to show.", className="weak")]
    return [_sample(layout, roles, given, locked=bool(outcome.stored)) for layout in shown]


def _sample(layout: Layout, roles: dict[str, str], given: dict[str, str], *, locked: bool) -> Component:
    def heading(number: int, text: str) -> html.Th:
        found = layout.roles.get(text)
        label = roles.get(found, found.capitalize()) if found else "Not used"
        id = f"data-role-{number}"
        select = forms.choice(
            id,
            forms.ROLE + text,
            given.get(text, "auto"),
            {"auto": "Automatic" if text in given else label, **roles},
        )
        select.disabled = locked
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
