"""Every chart and table has numbers to download, in the reader's units."""

import re

import pytest

from core.spreadsheet import to_csv
from dashboard import theme
from dashboard.components.chart import Chart
from dashboard.components.table import Table
from dashboard.pages import all_pages
from dashboard.report.contents import CARDS
from tests.dashboard.drawing import every_slot


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=name, marks=[pytest.mark.slow] * (name in ("gcc", "air", "occupancy")))
        for name, page in all_pages().items()
        if page.kinds
    ],
)
def test_imperial_downloads_hold_no_metric_unit(page, demo_home, monkeypatch):
    monkeypatch.setenv("WATTLOOM_HOME", str(demo_home))
    drawn = every_slot(page, page.datasets()[0], theme.IMPERIAL)
    files = {name: to_csv(each.table()) for name, each in drawn.items() if isinstance(each, Chart | Table)}
    assert files
    assert [name for name, text in files.items() if re.search(r"m²|_m2|°C|\bnan\b", text)] == []


def test_the_report_names_only_cards_that_exist():
    assert [
        (page, name) for page in CARDS for name in CARDS[page] if name not in all_pages()[page].slots
    ] == []


def test_a_report_on_an_unknown_building_is_refused(wattloom, demo_home, monkeypatch, tmp_path):
    monkeypatch.setenv("WATTLOOM_HOME", str(demo_home))
    outcome = wattloom("report", "demo", "--building", "Nowhere", "--out", tmp_path / "report.html")
    assert (outcome.code, "Nowhere" in outcome.err) == (2, True)
    assert not (tmp_path / "report.html").exists()
