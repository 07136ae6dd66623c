"""Who a request is from."""

import flask
from flask import request
from flask_login import current_user, login_user

from dashboard.accounts import limits, tokens, users
from dashboard.accounts.roster import Account
from dashboard.server import sessions
from dashboard.server.notices import Refusal
from dashboard.server.settings import Settings

STRANGER = ""  # the name of a visitor who has not logged in


def identify(settings: Settings, *, vouched: bool, opens_page: bool) -> Account | None:
    """The account of a token, of the proxy's single sign-on, or of the cookie; None if a login is needed.

    vouched: the request came through a trusted proxy. opens_page: a browser is opening a page, so the
    start-up token in its address begins a session.
    """
    if (given := request.authorization) and given.type == "bearer" and not settings.user_header:
        if account := tokens.verify(given.token or ""):
            return account
        raise Refusal(401, "This token is not valid", "Ask an administrator for a new one.")
    if account := tokens.verify(request.args.get("token") or (given and given.token) or ""):
        if opens_page and account.role == "admin":
            login_user(sessions.begin(account))
        return account
    if settings.user_header and vouched and (name := _signed_on(settings.user_header)):
        return users.ROSTER.find(name) or Account(name)
    if current_user.is_authenticated:
        flask.g.may_log_out = True
        return current_user.user
    return None if settings.has_logins() else Account(STRANGER, limits=limits.demos_only())


def _signed_on(header: str) -> str:
    return request.headers.get(header, "").encode("latin-1").decode(errors="replace").strip()  # WSGI's UTF-8
