"""Builds the Dash application."""

from pathlib import Path
from typing import Any

import flask
from dash import Dash
from flask_compress import Compress

from core import store, workspace
from dashboard import theme
from dashboard.pages import all_pages
from dashboard.server import downloads, painting, routing, shell

_PACKAGE = Path(__file__).parents[1]

# A wheel holds the assets inside the package, a checkout beside it.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"
VENDORED = ("vendor/bootstrap/bootstrap.min.css", "vendor/bootstrap-icons/bootstrap-icons.min.css")

INDEX = """<!DOCTYPE html>
<html lang="en">
<head>
{%metas%}<title>{%title%}</title>
<link rel="icon" href="ROOT/assets/logo.svg">
<link rel="preload" as="script" href="ROOT/_dash-component-suites/plotly/package_data/plotly.min.js">
<style>VARIABLES</style>{%css%}
</head>
<body data-root="ROOT/" data-state="busy">{%app_entry%}<footer>{%config%}{%scripts%}{%renderer%}</footer></body>
</html>"""


def create_app(prefix: str = "/") -> Dash:
    workspace.start_logging()
    app = Dash(
        __name__,
        title="Wattloom",
        update_title=None,
        url_base_pathname=prefix,
        assets_folder=str(ASSETS),
        assets_path_ignore=["vendor"],  # listed below instead, so that they load before our own styles
        external_stylesheets=[f"{prefix}assets/{path}" for path in VENDORED],
        index_string=INDEX.replace("ROOT/", prefix).replace("VARIABLES", theme.css_variables()),
        suppress_callback_exceptions=True,
        enable_mcp=False,
        add_log_handler=False,
    )
    app.layout = shell.layout
    routing.register(app)
    painting.register(app)
    for page in all_pages().values():
        if page.register:
            page.register(app)
    app.server.register_blueprint(downloads.routes, url_prefix=prefix)
    app.server.add_url_rule(f"{prefix}healthz", view_func=_health)
    app.server.config.update(COMPRESS_LEVEL=3, COMPRESS_BR_LEVEL=2)
    Compress(app.server)
    if store.is_fresh():
        routing.start_demos()
    return app


def _health() -> Any:
    store.datasets()
    return flask.jsonify(status="ok")
