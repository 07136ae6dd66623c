"""What several pages show of a building: links to it, its waste, and whether a fix worked."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from core.buildings.verification import CONFIDENCE, Comparison
from dashboard.components.chart import Chart, Trace, leads_to
from dashboard.components.view import address, addresses, quoted
from dashboard.components.week import heat, week_grid
from dashboard.theme import energy, percent

EVIDENCE_TABS = {"base_load": "base", "out_of_hours": "hours", "unusual_days": "unusual", "": ""}


def building_link(dataset: str, building: str, tab: str = "") -> str:
    """With a tab, the page scrolls to it."""
    return _link_start(dataset, tab) + quoted(building)


def building_links(dataset: str, buildings: Iterable[str]) -> list[str]:
    return addresses("building", "id", buildings, dataset=dataset)


@lru_cache
def _link_start(dataset: str, tab: str) -> str:
    return address("building", dataset=dataset, **({"tab": tab} if tab else {}), id="")


def opens_buildings(dataset: str, buildings: Iterable[object], tab: str = "") -> Trace:
    """A click on a trace's point, row or cell opens its building."""
    return leads_to(building_link(dataset, "", tab), buildings)


def waste_by_hour(kwh: np.ndarray, frames: Sequence[dict[str, Any]] = ()) -> Chart:
    """Yearly kWh by weekday and hour."""
    return week_grid(kwh, "kWh a year", "%{z:,.0f} kWh a year", frames, **heat(kwh))


def outcome(comparison: Comparison) -> tuple[str, str]:
    """A comparison in one sentence, and its tone."""
    if comparison.doubt:
        return f"The fit is too poor to tell: {comparison.doubt}.", "warning"
    kwh, margin = comparison.avoided_kwh, comparison.margin_kwh
    shares = f"{percent(abs(comparison.avoided_share), 1)} ± {percent(comparison.margin_share, 1)}"
    amount = f"{energy(abs(kwh))} {'less' if kwh > 0 else 'more'} than expected"
    band = f"{shares} at {CONFIDENCE:.0%} confidence"
    if abs(kwh) <= margin:
        return f"No clear change: {amount}, or {band}.", "neutral"
    return (
        (f"Avoided {energy(kwh)}, or {band}.", "good") if kwh > 0 else (f"Used {amount}, or {band}.", "bad")
    )
