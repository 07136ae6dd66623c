"""The numbers behind any chart or table as CSV, and the report."""

import io
from typing import Any

import flask
from pydantic import NonNegativeInt, TypeAdapter, ValidationError
from werkzeug.utils import secure_filename

from core import store
from core.errors import InputError
from core.runtime import jobs
from core.runtime.cache import deferring
from core.spreadsheet import to_csv
from core.store import Dataset
from dashboard.components.chart import Chart
from dashboard.components.page import Page
from dashboard.components.table import Table
from dashboard.pages import all_pages
from dashboard.pages.usage.view import UsageView
from dashboard.report import render, render_month
from dashboard.server.routing import units_named

routes = flask.Blueprint("downloads", __name__)


@routes.route("/download/<page_name>/<slot>.csv", methods=["GET", "POST"])
def numbers(page_name: str, slot: str) -> flask.Response:
    """A post holds the positions of the rows that the reader's search and sorting left, in their order."""
    page, values, dataset = _asked_for(page_name)
    if slot not in page.slots:
        flask.abort(404)
    view = page.view_of(values, dataset, units_named(values.get("units")))
    with deferring():
        drawn = page.slots[slot].draw(view)
        if not isinstance(drawn, Chart | Table):
            flask.abort(404)
        table = drawn.table()
    if flask.request.method == "POST":
        table = table.iloc[_positions(len(table))]
    content = to_csv(table).encode("utf-8-sig")  # the mark tells Excel the encoding
    return attachment(content, f"{dataset.name if dataset else 'all'}-{page_name}-{slot}.csv")


@routes.get("/report/<page_name>")
def report(page_name: str) -> flask.Response:
    _, values, dataset = _asked_for(page_name)
    if dataset is None and page_name != "overview":
        flask.abort(404)
    with deferring():
        document = render(dataset, units_named(values.get("units")), page_name, values)
    subject = values.get("id", dataset.name if dataset else page_name)
    return attachment(document.encode(), f"{subject}-report.html")


@routes.get("/monthly-report")
def monthly_report() -> flask.Response:
    _, values, dataset = _asked_for("usage")
    assert dataset
    with deferring():
        document = render_month(dataset, units_named(values.get("units")), values)
    return attachment(document.encode(), f"{dataset.name}-monthly-report.html")


@routes.get("/workbook")
def finance_workbook() -> flask.Response:
    from dashboard.report.workbook import workbook  # openpyxl is slow to import

    _, values, dataset = _asked_for("usage")
    view = UsageView.of(values, dataset)
    with deferring():
        return attachment(workbook(view.statement, view.by), f"{view.dataset}-finance.xlsx")


def _positions(rows: int) -> list[int]:
    try:
        positions = TypeAdapter(list[NonNegativeInt]).validate_json(flask.request.get_data())
    except ValidationError:
        flask.abort(400)
    if max(positions, default=-1) >= rows or len(positions) > rows:
        raise InputError("The table has changed meanwhile", "Try again")
    return positions


def _asked_for(page_name: str) -> tuple[Page, dict[str, Any], Dataset | None]:
    page = all_pages().get(page_name) or flask.abort(404)
    values = page.view.values_in(flask.request.query_string.decode(errors="replace"))
    dataset = store.dataset(values.get("dataset", "")) if page.kinds else None
    if dataset and dataset.kind not in page.kinds:
        flask.abort(404)
    return page, values, dataset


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
