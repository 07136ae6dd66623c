"""The headers that keep a page to this origin, and data out of the browser's cache."""

import flask
from dash import Dash


def register(app: Dash) -> None:
    policy = {
        "default-src": "'self'",
        "script-src": " ".join(["'self'", *app.csp_hashes()]),  # Dash starts its renderer inline
        "style-src": "'self' 'unsafe-inline'",  # Plotly, AG Grid and Dash all write style elements
        "img-src": "'self' data: blob:",  # heatmaps, the grid's icons and the picture download
        "font-src": "'self' data:",
        "object-src": "'none'",
        "base-uri": "'none'",
        "form-action": "'self'",
        "frame-ancestors": "'none'",
    }
    defaults = {
        "Content-Security-Policy": "; ".join(f"{name} {sources}" for name, sources in policy.items()),
        "Cache-Control": "no-store",
        "Cross-Origin-Resource-Policy": "same-origin",
        "Referrer-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
        "X-Frame-Options": "DENY",
    }

    folders = tuple(f"{app.config.url_base_pathname}{name}/" for name in ("assets", "_dash-component-suites"))

    def protect(response: flask.Response) -> flask.Response:
        is_static = flask.request.path.startswith(folders) and response.status_code < 400
        for name, value in defaults.items():
            if not (is_static and name == "Cache-Control"):
                response.headers[name] = value
        return response

    app.server.after_request(protect)
