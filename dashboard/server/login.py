"""The login page and logging out, on Flask-Login."""

import logging
import re

import flask
from flask import request
from flask.sessions import SecureCookieSessionInterface
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, current_user, login_user, logout_user

from dashboard.accounts import tokens, users
from dashboard.accounts.roster import Account
from dashboard.components.access import is_stranger
from dashboard.server import sessions, throttle

log = logging.getLogger(__name__)
routes = flask.Blueprint("login", __name__)


class _Cookie(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: flask.Flask) -> bool:
        # Any proxy is believed on this, since the claim can only restrict the cookie.
        return request.is_secure or request.headers.get("X-Forwarded-Proto", "").startswith("https")


def register(server: flask.Flask, prefix: str) -> None:
    server.secret_key = tokens.lasting_secret("secret")
    server.session_interface = _Cookie()
    server.config.update(
        SESSION_COOKIE_NAME="wattloom", SESSION_COOKIE_PATH=prefix, SESSION_COOKIE_SAMESITE="Lax"
    )
    manager = LoginManager(server)
    manager.user_loader(sessions.resume)
    manager.session_protection = None  # it would tie a login to an address, and laptops move
    server.register_blueprint(routes, url_prefix=prefix)


@routes.get("/login")
def form() -> ResponseReturnValue:
    return _onward() if flask.g.get("role") and not is_stranger() else _page()


@routes.post("/login")
def submit() -> ResponseReturnValue:
    name = request.form.get("username", "")
    address = request.remote_addr or "unknown"
    if not throttle.may_try(address, name):
        problem = f"Too many attempts. Try again in {throttle.THROTTLE_SECONDS // 60} minutes."
        retry = {"Retry-After": str(throttle.THROTTLE_SECONDS)}
        return _page(name=name, problem=problem), 429, retry
    password = request.form.get("password", "")
    if not (user := users.verify(name, password) if name else _owner_if(password)):
        log.warning("A login from %s failed", address)  # not the name, which may be a misplaced password
        return _page(name=name, problem="Wrong name or password." if name else "Wrong token."), 401
    throttle.forgive(address, name)
    login_user(sessions.begin(user))
    log.info("%s logged in from %s", user.name, address)
    return _onward()


@routes.post("/logout")
def logout() -> ResponseReturnValue:
    if current_user.is_authenticated:
        sessions.end(current_user)
    logout_user()
    return flask.redirect(flask.url_for(".form"), 303)


def _page(**shown: str) -> str:
    return flask.render_template("login.html", by_token=not users.ROSTER.read(), **shown)


def _owner_if(token: str) -> Account | None:
    return owner if (owner := tokens.owner()) == tokens.verify(token.strip()) else None


def _onward() -> ResponseReturnValue:
    """To the page that was asked for, which can only be one of ours."""
    wanted = request.args.get("next", "")
    page = wanted if re.fullmatch(r"\w*(\?[!-~]*)?", wanted, re.ASCII) else ""
    return flask.redirect(flask.current_app.config["PREFIX"] + page, 303)
