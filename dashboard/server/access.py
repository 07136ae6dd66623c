"""The check that every request passes. Whatever is not named here needs an editor, unless it is a GET."""

from collections.abc import Callable, Collection, Iterable
from contextvars import Context
from typing import Any
from urllib.parse import urlsplit

import flask
from flask import request
from flask.typing import ResponseReturnValue
from werkzeug.middleware.proxy_fix import ProxyFix

from core.runtime import author, workspace
from dashboard.components.access import can_edit
from dashboard.server.identity import identify
from dashboard.server.notices import Refusal
from dashboard.server.settings import Settings

SAFE_METHODS = ("GET", "HEAD")
PUBLIC_ENDPOINTS = ("health", "login.form", "login.submit", "login.logout")
LOGIN_PAGE_ASSETS = (
    "00-base.css",
    "00-wattloom.js",
    "logo.svg",
    "vendor/inter/inter-latin-wght-normal.woff2",
)
LARGEST_BODY = 16 * 2**20  # of anything but an editor's upload

_VOUCHED = "wattloom.vouched"


class Guard:
    def __init__(
        self, server: flask.Flask, settings: Settings, reading: Collection[Callable[..., Any]]
    ) -> None:
        """`reading` holds the routes that a viewer may post to."""
        self._settings = settings
        self._reading = reading
        self._direct = server.wsgi_app
        self._proxied = ProxyFix(self._direct, x_for=1, x_proto=1)
        server.wsgi_app = self._serve  # type: ignore[method-assign]
        server.before_request(self._check)

    def _serve(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        environ[_VOUCHED] = self._settings.trusts(environ.get("REMOTE_ADDR"))
        # A context of its own, so that nothing of one visitor stays in the thread for the next.
        context = Context()
        context.run(workspace.read_only.set, True)  # until `_check` finds an editor
        return context.run(self._proxied if environ[_VOUCHED] else self._direct, environ, start_response)

    def _check(self) -> ResponseReturnValue | None:
        user = identify(self._settings, vouched=request.environ[_VOUCHED], opens_page=self._opens_page())
        if user:
            flask.g.role = user.role
            flask.g.user_name = user.name
            workspace.read_only.set(not can_edit() or self._is_callback())
            author.logged_in.set(user.name)
        limits = user.limits if user else {}
        author.limits.set(None if limits is None else {id: tuple(groups) for id, groups in limits.items()})
        if workspace.read_only.get():
            request.max_content_length = LARGEST_BODY
        if request.method not in SAFE_METHODS and _is_cross_site():
            advice = "If it came from Wattloom's own page, the proxy must pass on the Host header."
            raise Refusal(403, "A request from another site was refused", advice)
        if self._is_public():
            return None
        if not user:
            return self._ask_to_log_in()
        if not can_edit() and not self._only_reads():
            raise workspace.ReadOnlyError
        return None

    def _is_public(self) -> bool:
        if request.path in (f"{self._settings.prefix}assets/{name}" for name in LOGIN_PAGE_ASSETS):
            return True
        if self._settings.user_header:
            return request.endpoint == "health"
        return request.endpoint in PUBLIC_ENDPOINTS

    def _ask_to_log_in(self) -> ResponseReturnValue:
        prefix = self._settings.prefix
        if self._settings.user_header:
            raise Refusal(403, "You are not signed in", "Open Wattloom through your company's sign-on.")
        if not self._opens_page():
            raise Refusal(401, "You are not logged in", "Reload the page to log in.")
        wanted = request.full_path[len(prefix) :].removesuffix("?")
        return flask.redirect(flask.url_for("login.form", next=wanted or None))

    def _opens_page(self) -> bool:
        prefix = self._settings.prefix
        return request.endpoint in (prefix, f"{prefix}<path:path>", "entrance")

    def _is_callback(self) -> bool:
        """Dash's callbacks only open pages, so none may change anything."""
        return request.path == f"{self._settings.prefix}_dash-update-component"

    def _only_reads(self) -> bool:
        route = flask.current_app.view_functions.get(request.endpoint or "")
        return request.method in SAFE_METHODS or route in self._reading or self._is_callback()


def _is_cross_site() -> bool:
    """Browsers say where a post comes from, and no page can make them lie. Other clients hold no cookie."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return site != "same-origin"
    if (source := request.headers.get("Origin", request.referrer)) is None:
        return False
    ours = [f"//{request.host}", f"//{request.headers.get('X-Forwarded-Host', request.host)}"]
    return _parsed(source)[0] is None or _parsed(source) not in map(_parsed, ours)


def _parsed(address: str) -> tuple[str | None, int | None]:
    """An address's host, and its port unless that is a usual one."""
    try:
        parts = urlsplit(address)
        return parts.hostname, None if parts.port in (80, 443) else parts.port
    except ValueError:
        return None, None
