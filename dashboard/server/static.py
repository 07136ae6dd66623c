"""Scripts, styles and fonts: compressed once, and not sent again to a browser that has them."""

import gzip
import mimetypes
from functools import lru_cache
from importlib.resources import files
from pathlib import Path

import flask
from dash import Dash
from dash.fingerprint import check_fingerprint
from flask import request
from werkzeug.security import safe_join

from dashboard.shipped import ASSETS, PLOTLY

YEAR_SECONDS = 365 * 24 * 3600

# Python's own table. The module also asks the Windows registry, which may call a script plain text.
_TYPES = mimetypes.MimeTypes()
_TYPES.add_type("font/woff2", ".woff2")


def register(server: flask.Flask, app: Dash, prefix: str) -> None:
    """Add the two routes, before Dash adds its own for the same paths."""

    def assets(name: str) -> flask.Response:
        path = safe_join(str(ASSETS), name)
        return _send(Path(path or flask.abort(404)), versioned=False)

    def bundles(package: str, name: str) -> flask.Response:
        name, versioned = check_fingerprint(name)
        if name not in app.registered_paths.get(package, ()):
            flask.abort(404)
        return _send(Path(str(files(package))) / name, versioned)

    server.add_url_rule(f"{prefix}assets/<path:name>", view_func=assets)
    server.add_url_rule(f"{prefix}_dash-component-suites/<string:package>/<path:name>", view_func=bundles)


def warm_up() -> None:
    path = ASSETS / PLOTLY
    _compressed(path, _version(path))


def _send(path: Path, versioned: bool) -> flask.Response:
    if not path.is_file():
        flask.abort(404)
    response = flask.Response(mimetype=_TYPES.guess_type(path)[0] or "application/octet-stream")
    response.set_etag(version := _version(path), weak=True)
    response.headers["Cache-Control"] = (
        f"private, max-age={YEAR_SECONDS}" if versioned else "private, no-cache"
    )
    if request.if_none_match.contains_weak(version):
        response.status_code = 304
    elif request.accept_encodings["gzip"] and path.suffix != ".woff2":
        response.data, response.content_encoding = _compressed(path, version), "gzip"
    else:
        response.data = path.read_bytes()
    return response


def _version(path: Path) -> str:
    found = path.stat()
    return f"{found.st_mtime_ns:x}-{found.st_size:x}"


@lru_cache(maxsize=256)
def _compressed(path: Path, version: str) -> bytes:
    return gzip.compress(path.read_bytes(), compresslevel=4)
