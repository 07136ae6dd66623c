"""Saving a user's settings from a page. The browser's side is assets/editing.js."""

from collections.abc import Callable
from datetime import date
from time import time_ns

from dash import ClientsideFunction, Dash, Input, dcc, html, set_props

from core.errors import InputError
from dashboard.components.states import notice


def signal(page: str) -> dcc.Store:
    """Goes once in a page's layout; the page repaints when it changes."""
    return dcc.Store(id=f"{page}-saved")


def outcome(form: str) -> html.Div:
    """Where a form says why it was refused."""
    return html.Div(id=f"{form}-outcome", className="form-outcome")


def listen(app: Dash, page: str) -> None:
    saved = Input(f"{page}-saved", "data")
    app.clientside_callback(ClientsideFunction("wattloom", "settingsSaved"), saved, prevent_initial_call=True)


def attempt(page: str, form: str, save: Callable[[], str | None]) -> None:
    """Save and repaint, or follow the link that `save` returns; show a refusal beside the form."""
    try:
        link = save()
    except InputError as error:
        set_props(f"{form}-outcome", {"children": notice(str(error))})
    else:
        set_props(f"{form}-outcome", {"children": None})
        set_props(f"{page}-saved", {"data": {"link": link, "at": str(time_ns())}})


def day_from(text: str | None) -> date:
    try:
        return date.fromisoformat(text or "")
    except ValueError:
        raise InputError("A date is missing or incomplete", "Pick one from the calendar") from None
