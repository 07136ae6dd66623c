"""Builds the Dash application."""

import mimetypes
import re
from urllib.parse import quote

import flask
from dash import Dash
from flask.typing import ResponseReturnValue
from flask_compress import Compress

from core import store
from core.runtime import workspace
from dashboard import shipped, theme
from dashboard.server import (
    api,
    downloads,
    editing,
    headers,
    login,
    notices,
    painting,
    routing,
    shell,
    upkeep,
    upload,
)
from dashboard.server.access import Guard
from dashboard.server.settings import Settings

VENDORED = ("vendor/bootstrap/bootstrap.min.css", "vendor/bootstrap-icons/bootstrap-icons.min.css")
# Python takes these from the Windows registry, which may call a script plain text.
TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".woff2": "font/woff2"}
BLUEPRINTS = (routing.routes, painting.routes, editing.routes, downloads.routes, upload.routes)
READING = (painting.paint, downloads.numbers)  # beside Dash's callback, all that a viewer may post to

INDEX = """<!DOCTYPE html>
<html lang="en">
<head>
{%metas%}<title>{%title%}</title>
<link rel="icon" href="data:image/svg+xml,LOGO">
<style>VARIABLES</style>{%css%}
</head>
<body data-root="ROOT/" data-painting="busy">
{%app_entry%}<footer>{%config%}{%scripts%}{%renderer%}</footer>
</body>
</html>"""


def create_server() -> flask.Flask:
    """The WSGI application, which begins its upkeep with its first request."""
    server = create_app().server
    server.before_request_funcs[None].insert(0, upkeep.start)
    return server


def create_app() -> Dash:
    """The application that the environment's settings describe. It starts no thread or process."""
    workspace.start_logging()
    store.datasets()  # refuses a newer format before anything is written
    settings = Settings.from_environment()
    app = _dash(settings.prefix)
    server = flask.Flask(__name__, static_folder=None)
    app.init_app(server)
    app.layout = shell.layout
    routing.register(app)
    _add_routes(server, settings.prefix)
    login.register(server, settings.prefix)
    Guard(server, settings, READING)
    notices.register(server)
    headers.register(app)
    server.jinja_env.globals["css_variables"] = theme.css_variables()
    server.config.update(PREFIX=settings.prefix, USER_HEADER=settings.user_header)
    _serve_static_files(server)
    return app


def _serve_static_files(server: flask.Flask) -> None:
    for suffix, kind in TYPES.items():
        mimetypes.add_type(kind, suffix)
    revalidated = [endpoint for endpoint in server.view_functions if endpoint.endswith(".static")]
    server.config.update(
        COMPRESS_LEVEL=3, COMPRESS_BR_LEVEL=2, COMPRESS_STREAMING_ENDPOINT_CONDITIONAL=revalidated
    )
    Compress(server)


class _ModernDash(Dash):
    """Without the polyfill for old browsers, whose stand-ins for built-in functions slow every chart."""

    def interpolate_index(self, **parts: str) -> str:  # type: ignore[override]
        scripts = re.sub(r"<script [^>]*/polyfill@[^>]*></script>", "", parts["scripts"])
        return super().interpolate_index(**parts | {"scripts": scripts})


def _dash(prefix: str) -> Dash:
    return _ModernDash(
        __name__,
        server=False,
        title="Wattloom",
        update_title=None,
        url_base_pathname=prefix,
        assets_folder=str(shipped.ASSETS),
        assets_path_ignore=["vendor"],  # listed below instead, so that they load before our own styles
        external_stylesheets=[f"{prefix}assets/{path}" for path in VENDORED],
        external_scripts=[f"{prefix}assets/{shipped.PLOTLY}"],
        index_string=_index(prefix),
        suppress_callback_exceptions=True,
        enable_mcp=False,
        shared_storage=None,
        add_log_handler=False,
    )


def _index(prefix: str) -> str:
    logo = quote(
        (shipped.ASSETS / "logo.svg").read_bytes()
    )  # a linked one is fetched at each change of address
    return INDEX.replace("LOGO", logo).replace("VARIABLES", theme.css_variables()).replace("ROOT/", prefix)


def _add_routes(server: flask.Flask, prefix: str) -> None:
    for blueprint in BLUEPRINTS:
        server.register_blueprint(blueprint, url_prefix=prefix)
    server.register_blueprint(api.routes, url_prefix=f"{prefix}api")
    server.add_url_rule(f"{prefix}healthz", view_func=health)
    if prefix != "/":
        server.add_url_rule("/healthz", view_func=health)
        for path in ("/", prefix.removesuffix("/")):
            server.add_url_rule(path, view_func=entrance)


def health() -> ResponseReturnValue:
    store.datasets()
    return {"status": "ok"}


def entrance() -> ResponseReturnValue:
    return flask.redirect(flask.current_app.config["PREFIX"])
