"""Who changed which dataset, when and how, and taking a change back."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from core import store
from core.store import Record
from dashboard import theme
from dashboard.components import form, states
from dashboard.components.access import can_edit
from dashboard.components.cards import card
from dashboard.components.edits import Edits, Saved, Typed
from dashboard.components.elements import badge
from dashboard.components.page import Slots
from dashboard.components.view import address
from dashboard.pages.data.listing import actions, listing
from dashboard.pages.data.view import DataView

slots = Slots()
edits = Edits()


def history_card() -> Component:
    how = (
        f"Any change of the last {store.UNDO_DAYS} days can be taken back, while the later ones stay. If a "
        "later change depends on it, you are told which. Taking back is a change too, and can be undone."
    )
    return card("History", how, html.Div(id="data-changes"), slot="data-changes")


@slots.fills("changes", tab="datasets")
def changes(view: DataView) -> list[Any]:
    if not can_edit():
        return []
    everything = [*store.datasets(), *store.binned()]
    chosen = [dataset for dataset in everything if dataset.id == view.history]
    found = [record for dataset in chosen or everything for record in store.changes(dataset, view.listed + 1)]
    newest = sorted(found, key=lambda record: record.id, reverse=True)[: view.listed]
    parts: list[Any] = []
    if chosen:
        every = html.A("Show all datasets", href=address(history=""))
        parts.append(html.P([f"Changes to “{chosen[0].name}”. ", every], className="weak"))
    if not newest:
        return [*parts, html.P("No change has been recorded yet.", className="weak")]
    parts.append(listing(("No.", "When", "Who", "Dataset", "Change", ""), list(map(_row, newest))))
    if len(found) > len(newest):
        parts.append(states.link_button("Show older changes", address(listed=view.listed * 4)))
    return parts


def when_and_who(record: Record) -> tuple[str, str]:
    return theme.moment(record.time), record.user or theme.NO_VALUE


def _row(record: Record) -> list[Any]:
    undone = badge(f"Taken back by no. {record.undone_by}") if record.undone_by else None
    button = form.edit_button("Undo", "undo", change=str(record.id)) if record.can_undo else None
    action = html.Span(record.action, className="weak" if record.undone_by else "")
    return [record.id, *when_and_who(record), record.dataset, action, actions([undone, button])]


@edits.saves("undo")
def undo(view: DataView, typed: Typed) -> Saved:
    return Saved(f"Undone: {store.undo(change=int(typed.number('change'))).action}.")
