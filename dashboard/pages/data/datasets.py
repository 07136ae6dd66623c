"""The Datasets tab: renaming, exporting and deleting, the bin, and under them the history."""

from collections.abc import Iterable
from typing import Any

from dash import html
from dash.development.base_component import Component

from core import store
from core.errors import InputError
from core.store import Dataset
from dashboard.components import form, states
from dashboard.components.access import can_edit
from dashboard.components.cards import card
from dashboard.components.edits import Edits, Saved, Typed
from dashboard.components.elements import badge
from dashboard.components.page import Slots
from dashboard.components.view import address
from dashboard.pages.data import history
from dashboard.pages.data.listing import actions, listing
from dashboard.pages.data.summary import described
from dashboard.pages.data.view import KINDS, DataView, page_of

slots = Slots(history.slots)
edits = Edits(history.edits)


def cards() -> list[Component]:
    bin_help = (
        "A deleted dataset waits here until it is purged. Purging removes it and its history for good. It "
        "also clears all computed results, and any files that were dropped in but not yet imported."
    )
    return [
        card("Datasets", "", html.Div(id="data-list"), slot="data-list"),
        card("Bin", bin_help, html.Div(id="data-bin"), slot="data-bin"),
        history.history_card(),
    ]


@slots.fills("list", tab="datasets")
def datasets_list(view: DataView) -> Component:
    if not (datasets := store.datasets()):
        return html.P("There is no dataset yet. Import some files first.", className="weak")
    return listing(("Name", "Kind", "Holds", "Size", ""), [_row(view, dataset) for dataset in datasets])


@slots.fills("bin", tab="datasets")
def bin_list(view: DataView) -> Component | None:
    binned = store.binned() if can_edit() else []
    return listing(("Name", "Deleted", "By", "Size", ""), list(map(_binned_row, binned))) if binned else None


def _row(view: DataView, dataset: Dataset) -> list[Any]:
    name = dataset.name
    if view.renaming == dataset.id and can_edit():
        box = form.text("to", "New name", name, width=220, maxLength=80, autoFocus=True)
        title: Any = form.form("rename", [box], "Rename", about={"id": dataset.id})
        tools: list[Any] = [states.link_button("Cancel", address(renaming=""))]
    else:
        title = [
            html.A(name, href=page_of(dataset)),
            " ",
            badge("Simulated", "warning") if dataset.simulated else None,
        ]
        tools = [
            states.link_button("Coverage", address(tab="coverage", checked=name)),
            *(_editors_tools(dataset) if can_edit() and store.is_whole(dataset) else ()),
        ]
    return [title, KINDS[dataset.kind], *described(dataset), actions(tools)]


def _editors_tools(dataset: Dataset) -> list[Any]:
    export = address("export", dataset=dataset.name)
    return [
        states.link_button("History", address(history=dataset.id)),
        html.A("Export", href=export, download="", className="btn btn-sm btn-outline-secondary"),
        states.link_button("Rename", address(renaming=dataset.id)),
        form.edit_button("Delete", "delete", confirm=f"Move “{dataset.name}” to the bin?", id=dataset.id),
    ]


def _binned_row(dataset: Dataset) -> list[Any]:
    deletions = store.changes(dataset, most=1)
    question = f"Remove “{dataset.name}” and its history for good? This cannot be undone."
    tools = [
        *(form.edit_button("Restore", "undo", change=str(deletion.id)) for deletion in deletions),
        form.edit_button("Purge", "purge", confirm=question, id=dataset.id),
    ]
    when_and_who = history.when_and_who(deletions[0]) if deletions else ("", "")
    return [dataset.name, *when_and_who, described(dataset)[1], actions(tools)]


@edits.saves("rename")
def rename(view: DataView, typed: Typed) -> Saved:
    name = _among(store.datasets(), typed["id"]).name
    if typed.text("to") != name:
        with typed.about("to"):
            store.rename(name, typed["to"])
    return Saved(f"Renamed “{name}” to “{typed['to']}”.", {"renaming": ""})


@edits.saves("delete")
def delete(view: DataView, typed: Typed) -> Saved:
    name = _among(store.datasets(), typed["id"]).name
    store.delete(name)
    return Saved(f"Moved “{name}” to the bin.")


@edits.saves("purge")
def purge(view: DataView, typed: Typed) -> Saved:
    store.purge([dataset := _among(store.binned(), typed["id"])])
    return Saved(f"Removed “{dataset.name}” for good.")


def _among(datasets: Iterable[Dataset], id: str) -> Dataset:
    for dataset in datasets:
        if dataset.id == id:
            return dataset
    raise InputError("Someone has just moved or removed this dataset", "Look at the list again")
