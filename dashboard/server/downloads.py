"""The numbers behind any chart or table, as CSV."""

import io

import flask
from werkzeug.utils import secure_filename

from core import jobs, store
from core.cache import deferring
from core.errors import InputError
from core.spreadsheet import to_csv
from dashboard.components.chart import Chart
from dashboard.components.table import Table
from dashboard.pages import all_pages
from dashboard.server.routing import units_named

routes = flask.Blueprint("downloads", __name__)


@routes.get("/download/<page_name>/<slot>.csv")
def numbers(page_name: str, slot: str) -> flask.Response:
    page = all_pages().get(page_name)
    if page is None or slot not in page.slots:
        flask.abort(404)
    values = page.view.values_in(flask.request.query_string.decode())
    dataset = store.dataset(values.get("dataset", "")) if page.kinds else None
    if dataset and dataset.kind not in page.kinds:
        flask.abort(404)
    view = page.view_of(values, dataset, units_named(values.get("units")))
    with deferring():
        drawn = page.slots[slot].draw(view)
        if not isinstance(drawn, Chart | Table):
            flask.abort(404)
        content = to_csv(drawn.table()).encode("utf-8-sig")  # the mark tells Excel the encoding
    return attachment(content, f"{view.dataset}-{page_name}-{slot}.csv")


def attachment(content: bytes, name: str) -> flask.Response:
    return flask.send_file(
        io.BytesIO(content), as_attachment=True, download_name=secure_filename(f"wattloom-{name}")
    )


@routes.errorhandler(InputError)
def _refused(error: InputError) -> flask.Response:
    return flask.Response(str(error), 400, mimetype="text/plain")


@routes.errorhandler(jobs.Pending)
def _not_ready(pending: jobs.Pending) -> flask.Response:
    running = pending.status.state == "running"
    return flask.Response(pending.status.step, 202 if running else 409, mimetype="text/plain")
