"""Who the present user is. The server enforces what they may do; pages ask only to hide what it refuses."""

import flask
from dash import html

from dashboard.components.elements import attributes, badge, icon


def can_edit() -> bool:
    return flask.has_request_context() and flask.g.get("role") == "editor"


def account() -> html.Form | None:
    """The user's name and a way to log out, for the top bar; nothing on a server without logins."""
    if not (flask.has_request_context() and flask.g.get("user_name")):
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
