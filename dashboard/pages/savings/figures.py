"""The charts of the page: each a pure function of a result."""

from collections.abc import Mapping

import pandas as pd

from core.buildings.findings import PARTS
from core.buildings.ranking import Ranking
from core.errors import InputError
from dashboard import theme
from dashboard.components.buildings import (
    EVIDENCE_TABS,
    PART_COLOURS,
    PART_NAMES,
    opens_buildings,
    waste_by_hour,
)
from dashboard.components.chart import Chart, axis, hover, plain, plain_all, row_axis

BARS = 14


def opportunities(ranked: Ranking, rows: int, column: str = "shown_kwh") -> pd.DataFrame:
    """The first counted rows of the ranking that have something to save."""
    counted = ranked.actionable().table
    top = counted[counted[column] > 0].head(rows)
    if top.empty:
        raise InputError("No counted building's own record shows a saving")
    return top


def leaders(ranked: Ranking, by: str, suggested: bool, scope: Mapping[str, str]) -> Chart:
    """The best opportunities as stacked bars of one quantity, with or without what peers suggest."""
    top = opportunities(ranked, BARS, "saving_kwh" if suggested else "shown_kwh")
    exact = {
        "kwh": theme.Unit("kWh a year"),
        "money": theme.Unit(f"{ranked.prices.currency} a year"),
        "kg_co2": theme.Unit("kg CO₂ a year"),
        "share": theme.Unit("% of own use", 100),
    }[by]
    styles = [(PART_NAMES[part], PART_COLOURS[part], EVIDENCE_TABS[part]) for part in PARTS]
    styles += [("Suggested by peers", theme.faded(theme.MUTED, 0.45), "findings")] * suggested
    parts = ranked.actionable().parts(by)[top.index, : len(styles)]
    drawn = [(*style, values) for style, values in zip(styles, parts.T, strict=True) if values.any()]
    unit = _round_unit(by, parts.sum(axis=1).max()) or exact
    amount = f"%{{customdata:,.{int(by == 'share')}f}} {plain(exact.label)}"
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "x": unit(values),
            "customdata": exact(values),
            "hovertext": plain_all(top["name"]),
            "marker": {"color": colour},
            **hover(f"%{{hovertext}}: {amount}, {name.lower()}"),
            **opens_buildings(buildings=top["id"], tab=tab, **scope),
        }
        for name, colour, tab, values in drawn
    ]
    layout = {
        "barmode": "stack",
        "showlegend": True,
        "xaxis": axis(f"Saving ({plain(unit.label)})", showgrid=True, fixedrange=True),
        "yaxis": row_axis(top["name"].tolist(), fewest=6),
        "margin": {"t": 64},  # room for the legend to wrap
    }
    numbers = pd.DataFrame({f"{name} ({exact.label})": exact(values) for name, _, _, values in drawn})
    numbers.insert(0, "Building", top["name"].to_numpy())
    return Chart(traces, layout, numbers)


def _round_unit(by: str, largest: float) -> theme.Unit | None:
    """A larger unit for the axis, if the measure has one."""
    if by == "kwh":
        unit = theme.energy_unit(largest)
        return theme.Unit(f"{unit.label} a year", unit.factor)
    return theme.Unit("t CO₂ a year", 1e-3) if by == "kg_co2" and largest >= 1e4 else None


def when(ranked: Ranking) -> Chart:
    return waste_by_hour(ranked.actionable().when.sum(axis=0, dtype=float))
