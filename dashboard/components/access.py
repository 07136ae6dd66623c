"""Who the present user is. The server enforces what they may do; pages ask only to hide what it refuses."""

import flask
from dash import html
from dash.development.base_component import Component

from core.runtime.workspace import ReadOnlyError
from dashboard.components.elements import attributes, badge, icon


def can_edit() -> bool:
    return _role() in ("editor", "admin")


def is_admin() -> bool:
    return _role() == "admin"


def check_admin() -> None:
    if not is_admin():
        raise ReadOnlyError("Only an administrator may do this", "Ask one")


def is_stranger() -> bool:
    """Whether the visitor has not logged in, and so sees the demos only."""
    return bool(_role()) and not flask.g.user_name


def has_single_sign_on() -> bool:
    return bool(flask.current_app.config["USER_HEADER"])


def account() -> Component | None:
    """The user's name and a way to log out, for the top bar."""
    if not _role() or is_stranger():
        return None
    leave = html.Button(
        icon("box-arrow-right"), className="icon-button", title="Log out", **attributes(aria_label="Log out")
    )
    parts = [
        html.Span(flask.g.user_name, className="account-name", title=flask.g.user_name),
        None if can_edit() else badge("Viewer"),
        leave if flask.g.get("may_log_out") else None,
    ]
    return html.Form(parts, action=flask.url_for("login.logout"), method="POST", className="account")


def invitation() -> Component | None:
    """The line that tells a stranger how to log in."""
    if not is_stranger():
        return None
    text = "You see the simulated demos only. To log in, open the address that Wattloom printed, or "
    return html.P(
        [text, html.A("give its token", href=flask.url_for("login.form")), "."], className="invitation"
    )


def _role() -> str:
    return flask.g.get("role", "") if flask.has_request_context() else ""
