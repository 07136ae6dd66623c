"""Awkward names stay text. tests/browser/test_proxy.py looks at the same pages as a browser draws them."""

import csv
import html
import io
import json
import re
import time

import pytest

from core import store
from dashboard.pages import all_pages
from dashboard.server.factory import create_app
from tests.dashboard.visitor import Visitor, drawn, errors
from tests.faults import awkward

FIGURE = r"""data-figure=(["'])(.*?)\1"""
NEVER_DRAWN = {"meta", "uirevision", "uid", "ids", "legendgroup"}


@pytest.fixture
def visitor(built_once, monkeypatch):
    monkeypatch.setenv("WATTLOOM_HOME", str(built_once("awkward", awkward.build)))
    return Visitor(create_app().server.test_client())


def texts(value):
    if isinstance(value, dict):
        value = [item for key, item in value.items() if key not in NEVER_DRAWN]
    if isinstance(value, list):
        return [text for item in value for text in texts(item)]
    return [value] if isinstance(value, str) else []


def download(visitor, path, view):
    while (response := visitor.client.get(path, query_string=view)).status_code == 202:
        time.sleep(0.1)
    if response.status_code == 200:
        assert re.fullmatch(r"attachment; filename=\w[\w.-]*", response.headers["Content-Disposition"])
    return response


def formulas(text):
    return [cell for row in csv.reader(io.StringIO(text.lstrip("\ufeff"))) for cell in row if cell[:1] == "="]


@pytest.mark.slow
@pytest.mark.parametrize("name", all_pages())
def test_in_charts_and_their_downloads(name, visitor):
    page, shown = all_pages()[name], []
    for view in awkward.views(page):
        visitor.open(name, **view)
        reply = visitor.settle()
        assert not [error for error in errors(reply) if "went wrong" in error]
        kinds = {painted["slot"]: painted["kind"] for painted in reply["slots"]}
        for id, properties in drawn(reply).items():
            shown += texts(properties)
            assert not [text for text in texts(properties.get("figure")) if "<b>A&" in text], id
        for slot in (slot for slot, entry in page.slots.items() if entry.tab == view["tab"] or not entry.tab):
            response = download(visitor, f"/download/{name}/{slot}.csv", view)
            has_numbers = kinds[f"{name}-{slot}"] in ("chart", "table")
            assert response.status_code in ((200,) if has_numbers else (400, 404)), slot
            assert not formulas(response.text), slot
    assert any("A&B" in text or "A&amp;B" in text for text in shown)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "command"), [("meters", "shapes"), ("meters", "savings"), ("regions", "gcc"), ("air", "air")]
)
def test_in_the_files_that_commands_write(kind, command, visitor, wattloom, tmp_path):
    assert wattloom(command, awkward.DATASETS[kind], "--out", tmp_path / "out.csv").code == 0
    written = (tmp_path / "out.csv").read_text()
    assert f"'{awkward.NAME}" in written
    assert not formulas(written)


@pytest.mark.slow
@pytest.mark.parametrize("kind", awkward.DATASETS)
def test_in_reports(kind, visitor):
    page = next(name for name, page in all_pages().items() if page.kinds[:1] == (kind,))
    report = download(visitor, f"/report/{page}", {"dataset": awkward.DATASETS[kind]})
    assert report.status_code == 200
    assert "&lt;b&gt;A&amp;B&lt;/b&gt;" in report.text
    assert "<b>A&" not in report.text
    figures = [json.loads(html.unescape(found[1])) for found in re.findall(FIGURE, report.text)]
    assert figures
    assert not [text for text in texts(figures) if "<b>A&" in text]


def test_in_the_workspace_no_file_is_named_by_a_user(visitor, built_once):
    assert {dataset.kind: dataset.name for dataset in store.datasets()} == awkward.DATASETS
    home = built_once("awkward", awkward.build)
    assert not (home.parent / "x").exists()
    assert all(re.fullmatch(r"(?!x$)[\w.-]+", path.name, re.ASCII) for path in home.rglob("*"))
