"""Files in and out of the data page: uploads, exports and examples. The browser's side is assets/data.js.

An upload's body is one line of JSON, `[[name, size], ...]`, and then the files' bytes, so that a whole
folder is one request with one progress bar, and goes to disk as it arrives.
"""

import io
import tempfile
import zipfile

import flask
from pydantic import NonNegativeInt, TypeAdapter, ValidationError
from werkzeug.utils import secure_filename

from core import store
from core.errors import InputError
from core.ingest.export import export
from core.ingest.uploads import MAIN, Upload, check_size
from core.runtime import workspace
from dashboard.components.access import can_edit
from dashboard.server.downloads import attachment

routes = flask.Blueprint("upload", __name__)

_LISTING = TypeAdapter(list[tuple[str, NonNegativeInt]])
_LONGEST_LISTING = 32 << 20


@routes.post("/upload", defaults={"token": None, "use": MAIN})
@routes.post("/upload/<token>/<use>")
def receive(token: str | None, use: str) -> flask.Response:
    """New files or, for an upload under way, the file that one of its options takes."""
    if not use.isidentifier():
        flask.abort(404)
    check_size(0, flask.request.content_length or 0)
    stream = flask.request.stream
    try:
        listing = _LISTING.validate_json(stream.readline(_LONGEST_LISTING))
    except ValidationError as error:
        raise InputError("The upload was cut short", "Try again") from error
    if not listing:
        raise InputError("There is no file in it", "Drop files, or a folder that holds some")
    check_size(len(listing), sum(size for _, size in listing))
    upload = Upload(token) if token else Upload.new(flask.request.args.get("dataset", ""))
    upload.receive(use, listing, stream)
    return flask.jsonify(token=upload.token)


@routes.get("/export")
def exported() -> flask.Response:
    if not can_edit():
        flask.abort(403)
    dataset = store.dataset(flask.request.args.get("dataset", ""))
    archive = tempfile.TemporaryFile(dir=workspace.folder("uploads"))  # noqa: SIM115 - the response closes it
    export(dataset, archive)
    archive.seek(0)
    return flask.send_file(
        archive, as_attachment=True, download_name=secure_filename(f"wattloom-{dataset.name}.zip")
    )


@routes.get("/examples/<kind>.zip")
def example(kind: str) -> flask.Response:
    if kind not in store.KINDS:
        flask.abort(404)
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted((workspace.SHIPPED / "examples" / kind).iterdir()):
            archive.writestr(path.name, path.read_bytes())
    return attachment(content.getvalue(), f"example-{kind}.zip")
