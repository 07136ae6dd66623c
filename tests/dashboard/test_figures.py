"""Figures are plain dicts, which nothing checks on their way to the browser. plotly.py checks them here."""

import plotly.graph_objects as go
import pytest

from dashboard import theme
from dashboard.components.chart import Chart
from dashboard.pages import all_pages
from tests.dashboard.drawing import every_slot


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in all_pages().values() if not page.for_admins], ids=lambda page: page.name
)
def test_every_figure_is_valid(page, demo_home, monkeypatch):
    monkeypatch.setenv("WATTLOOM_HOME", str(demo_home))
    for dataset in page.datasets() or [None]:
        charts = [each for each in every_slot(page, dataset).values() if isinstance(each, Chart)]
        assert charts
        for chart in charts:
            go.Figure(chart.figure(theme.template()))
