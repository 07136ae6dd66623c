"""What several pages show of a building: links to it, its kinds of waste, and its verdicts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from core.buildings import findings
from core.buildings.history import Span
from core.buildings.verification import AVOIDED, INCREASED, REFUSED, UNCLEAR
from dashboard import theme
from dashboard.components.chart import Chart, Trace, leads_to
from dashboard.components.view import address, quoted
from dashboard.components.week import heat, week_grid

PART_NAMES = {
    findings.BASE_LOAD: "Base load",
    findings.OUT_OF_HOURS: "Running when shut",
    findings.UNUSUAL_DAYS: "Unusual days",
    findings.WARM_WEATHER: "Heating in warm weather",
    findings.EARLY_START: "Starting too early",
    findings.HEATING_SLOPE: "More for the same cold",
}
PART_COLOURS = dict(
    zip(PART_NAMES, (theme.ACCENT, theme.WARNING, *map(theme.category, (6, 5, 3, 0))), strict=True)
)
EVIDENCE_TABS = dict(
    zip(PART_NAMES, ("base", "hours", "unusual", "findings", "hours", "weather"), strict=True)
)
VERDICT_TONES = {AVOIDED: "good", INCREASED: "bad", UNCLEAR: "neutral", REFUSED: "warning"}


def building_link(dataset: str, building: str, tab: str = "", **scope: str) -> str:
    """With a tab, the page scrolls to it. `scope` may hold the page's `fuel`, `group` and `until`."""
    return _link_start(dataset, tab, **scope) + quoted(building)


def building_links(dataset: str, buildings: Iterable[str], tab: str = "", **scope: str) -> list[str]:
    start = _link_start(dataset, tab, **scope)
    return [start + quoted(building) for building in buildings]


def opens_buildings(dataset: str, buildings: Iterable[object], tab: str = "", **scope: str) -> Trace:
    """A click on a trace's point, row or cell opens its building."""
    return leads_to(_link_start(dataset, tab, **scope), buildings)


def waste_by_hour(kwh: np.ndarray, frames: Sequence[dict[str, Any]] = ()) -> Chart:
    """Yearly kWh by weekday and hour."""
    found = bool(kwh.any())
    grid = week_grid(kwh, "kWh a year", "%{z:,.0f} kWh a year", frames, showscale=found, **heat(kwh))
    nothing = {"text": "No such waste was found", "x": 12, "y": 5.5, "showarrow": False}
    return grid if found else replace(grid, layout=grid.layout | {"annotations": [nothing]})


def span_text(span: Span) -> str:
    first, last = span
    return theme.day(first) if first == last else f"{theme.day(first)} – {theme.day(last)}"


@lru_cache
def _link_start(dataset: str, tab: str, **scope: str) -> str:
    chosen = {field: value for field, value in (scope | {"tab": tab}).items() if value}
    return address("building", dataset=dataset, **chosen, id="")
