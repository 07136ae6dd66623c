"""The page's forms: a change's state and notes, and the sensitivity."""

from dash.development.base_component import Component

from core import changes
from core.changes import Change
from core.changes.steps import THRESHOLDS
from core.errors import InputError
from dashboard.components import form
from dashboard.components.edits import Edits, Saved, Typed
from dashboard.pages.changes.view import ChangesView

edits = Edits()


def mark_form(change: Change) -> Component:
    fields = [
        form.select(
            "state", "State", change.state, {state: state.capitalize() for state in changes.STATES}, width=135
        ),
        form.text("note", "Note", width=180),
    ]
    return form.form("mark", fields, about={"change": change.id, "entries": str(len(change.history))})


@edits.saves("mark")
def save_mark(view: ChangesView, typed: Typed) -> Saved:
    if (change := view.week.find(typed["change"])) is None:
        raise InputError("That change is no longer listed", "Choose one from the list")
    changes.mark(view.dataset, change, view.week.as_of, typed["state"], typed["note"])
    return Saved(view={"change": change.id})


def sensitivity_form(alerts: float) -> Component:
    label = f"New rises per hundred buildings a week ({min(THRESHOLDS)} to {max(THRESHOLDS)})"
    return form.form("sensitivity", [form.number("alerts", label, alerts, width=330)])


@edits.saves("sensitivity")
def save_sensitivity(view: ChangesView, typed: Typed) -> None:
    changes.set_sensitivity(view.dataset, typed.number("alerts", min(THRESHOLDS), max(THRESHOLDS)))
