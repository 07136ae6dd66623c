"""The question that each analysis answers, and the small chart that goes with its answer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from dashboard.components.chart import Chart
from dashboard.components.page import Page
from dashboard.pages import air, benchmark, gcc, occupancy, savings
from dashboard.pages.overview import figures


@dataclass(frozen=True)
class Topic:
    page: Page
    question: str
    how_to_read: str
    chart: Callable[[Any], Chart]  # takes that page's view
    span: int
    tile: int  # which of that page's tiles to repeat
    tile_label: str
    clause: str = ""  # that tile's part in the page's own sentence


# Their jobs start in this order, so the quick ones come first.
TOPICS = (
    Topic(
        savings.PAGE,
        "Which buildings waste the most?",
        "The largest indicative yearly savings. Click a bar to open that building.",
        figures.top_savings,
        span=4,
        tile=0,
        tile_label="Energy to save a year",
        clause="about {} a year could be saved",
    ),
    Topic(
        benchmark.PAGE,
        "When is the energy used?",
        "The typical days that the buildings follow. Only a day's shape counts, not its size.",
        figures.typical_days,
        span=4,
        tile=2,
        tile_label="With one usual day",
        clause="{} of the buildings keep to one usual day",
    ),
    Topic(
        air.PAGE,
        "Which rooms will have bad air?",
        "Each room's chance of passing its limit in the next eight hours. Click a bar for its timeline.",
        figures.rooms_at_risk,
        span=4,
        tile=1,
        tile_label="Air warnings",
    ),
    Topic(
        occupancy.PAGE,
        "What could smarter lights save?",
        "What a day costs under each way of switching the lights: electricity, and people left in the dark.",
        occupancy.PAGE.slots["bills"].draw,
        span=6,
        tile=1,
        tile_label="Lighting cost to save",
        clause="switching by occupancy takes {} off the cost of always-on lights",
    ),
    Topic(
        gcc.PAGE,
        "Which loads move together?",
        "Regions or buildings of one colour rise and fall together from day to day.",
        figures.clusters,
        span=6,
        tile=0,
        tile_label="Load series compared",
    ),
)
