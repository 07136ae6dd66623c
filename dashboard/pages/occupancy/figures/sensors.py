"""The sensors that are there, and the one that might be added."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import get_args

import pandas as pd

from core.floor import CENTS, Floor
from core.occupancy.analysis import Advice
from core.occupancy.checks import SensorCheck, Verdict
from dashboard import theme
from dashboard.components.chart import Chart, axis, hover, leads_to, plain_all
from dashboard.components.table import Column, Table
from dashboard.pages.occupancy.figures.floor import ROOM_LINK, room_links

RANKED = 15
TONES = {"weak": theme.WARNING, "good": theme.GOOD, "unchecked": theme.MUTED}
COLUMNS = (
    Column("sensor", "Sensor", width=148),
    Column("place", "Where", link="link", width=70),
    Column("verdict", "Verdict", swatch="colour", width=95),
    Column("hits", "Fired, occupied", ",.0f", width=78, minor=True),
    Column("false_alarms", "Fired, empty", ",.0f", width=66, minor=True),
    Column("misses", "Quiet, occupied", ",.0f", width=78, minor=True),
    Column("quiet", "Quiet, empty", ",.0f", width=66, minor=True),
    Column("remark", "Evidence", width=250, wrap=True),
)


def table(floor: Floor, checks: Sequence[SensorCheck]) -> Table:
    """The worst first."""
    rows = []
    for sensor, check in zip(floor.sensors, checks, strict=True):
        areas = [floor.areas[a] for a in floor.watched_by(sensor)]
        shown = {
            "place": " – ".join(area.label for area in areas) or "Roams",
            "link": room_links([areas[0].id])[0] if areas else None,
            "verdict": check.verdict.capitalize(),
            "colour": TONES.get(check.verdict, theme.BAD),
            "rank": get_args(Verdict).index(check.verdict),
        }
        rows.append(asdict(check) | shown)
    fields = [*(column.field for column in COLUMNS), "link", "colour", "rank"]
    return Table(pd.DataFrame(rows, columns=fields).sort_values("rank", kind="stable"), COLUMNS)


def ranking(floor: Floor, advice: Advice) -> Chart:
    currency = floor.prices.currency
    title = "Expected saving a day" if advice.imagined else "Saving a day"
    saving = f"{title} ({currency})"
    numbers = {
        "area": floor.labels,
        saving: advice.savings / CENTS,
        "With the rooms around": advice.with_neighbours,
    }
    savings = pd.DataFrame(numbers, list(floor.index)).dropna().sort_values(saving, ascending=False)
    best = savings.head(RANKED)
    trace = {"type": "bar", "orientation": "h", "x": best[saving], "y": plain_all(best["area"])}
    trace |= {
        "marker": {"color": theme.ACCENT},
        "texttemplate": f"{currency}%{{x:,.2f}}",
        "textposition": "outside",
    }
    trace |= {"cliponaxis": False} | hover(f"A sensor in %{{y}} saves {currency}%{{x:,.2f}} a day")
    layout = {
        "xaxis": axis(title, showgrid=True, tickprefix=currency),
        "yaxis": {"type": "category", "autorange": "reversed"},
        "margin": {"r": 44},
    }
    return Chart([trace | leads_to(ROOM_LINK, best.index)], layout, savings)
