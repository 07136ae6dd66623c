"""The Datasets tab: renaming, exporting, deleting, and taking changes back."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import html
from dash.development.base_component import Component

from core import store
from core.errors import InputError
from core.store import Dataset
from dashboard.components import controls, states
from dashboard.components.access import can_edit
from dashboard.components.cards import card
from dashboard.components.edits import Edits, Saved, Typed
from dashboard.components.elements import action, attributes, badge
from dashboard.components.form import edit_button
from dashboard.components.page import Slots
from dashboard.components.view import address
from dashboard.pages.data.summary import described
from dashboard.pages.data.view import KINDS, DataView, page_of

slots = Slots()
edits = Edits()


def cards() -> list[Component]:
    return [
        card("Datasets", "", html.Div(id="data-list"), slot="data-list", controls=[html.Div(id="data-undo")]),
        _dialog(),
    ]


def _dialog() -> Component:
    name = dbc.Input(id="data-new-name", name="new-name", maxLength=80)
    buttons = [action("Cancel", "closeDialog"), action("", "confirmDialog", primary=True)]
    return html.Dialog(
        [
            html.H2(id="data-dialog-title"),
            html.P(),
            controls.labelled("data-new-name", "New name", name),
            html.Div(buttons, className="data-actions"),
        ],
        id="data-dialog",
        **attributes(aria_labelledby="data-dialog-title"),
    )


@slots.fills("list", tab="datasets")
def datasets_list(view: DataView) -> Component:
    if not (datasets := store.datasets()):
        return html.P("There is no dataset yet. Import some files first.", className="weak")
    head = html.Thead(html.Tr([html.Th(title) for title in ("Name", "Kind", "Holds", "Size", "")]))
    table = html.Table(
        [head, html.Tbody([_dataset_row(dataset) for dataset in datasets])], className="data-table"
    )
    return html.Div(table, className="data-scroll")


def _dataset_row(dataset: Dataset) -> html.Tr:
    name = dataset.name
    title = [
        html.A(name, href=page_of(dataset)),
        " ",
        badge("Simulated", "warning") if dataset.simulated else None,
    ]
    tools: list[Component] = [states.link_button("Coverage", address(tab="coverage", checked=name))]
    if can_edit():
        export = html.A(
            "Export",
            href=address("export", dataset=name),
            download="",
            className="btn btn-sm btn-outline-secondary",
        )
        tools += [export, action("Rename", "askRename", name=name), action("Delete", "askDelete", name=name)]
    cells: list[Any] = [
        title,
        KINDS[dataset.kind],
        *described(dataset),
        html.Div(tools, className="data-actions"),
    ]
    return html.Tr([html.Td(cell) for cell in cells])


@slots.fills("undo", tab="datasets")
def last_change(view: DataView) -> list[Any]:
    if not can_edit() or not (last := store.last_action()):
        return []
    return [
        html.Span(f"Last change: {last}", className="weak"),
        edit_button("Undo", "undo", last=last),
    ]


@edits.saves("rename")
def rename(view: DataView, typed: Typed) -> Saved:
    store.rename(typed.texts["name"], typed["to"])
    return Saved(f"Renamed “{typed['name']}” to “{typed['to']}”.", {"checked": typed["to"]})


@edits.saves("delete")
def delete(view: DataView, typed: Typed) -> Saved:
    store.delete(typed.texts["name"])
    return Saved(f"Deleted “{typed['name']}”. Undo brings it back, until the next change.")


@edits.saves("undo")
def undo(view: DataView, typed: Typed) -> Saved:
    if store.last_action() != typed["last"]:
        raise InputError("Something else has been changed since", "Look at the last change under Datasets")
    return Saved(f"Undone: {store.undo()}.")
