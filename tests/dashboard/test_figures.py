"""Figures are plain dicts, which nothing checks on their way to the browser. plotly.py checks them here."""

import plotly.graph_objects as go
import pytest

from core.errors import InputError
from dashboard import theme
from dashboard.components.chart import Chart
from dashboard.pages import all_pages


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in all_pages().values() if not page.for_admins], ids=lambda page: page.name
)
def test_every_figure_is_valid(page, demo_home, monkeypatch):
    monkeypatch.setenv("WATTLOOM_HOME", str(demo_home))
    checked = 0
    for dataset in page.datasets() or [None]:
        for slot in page.slots.values():
            try:
                drawn = slot.draw(page.view_of({"tab": slot.tab}, dataset))
            except InputError:
                continue
            if isinstance(drawn, Chart):
                go.Figure(drawn.figure(theme.template()))
                checked += 1
    assert checked
