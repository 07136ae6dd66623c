"""The question that each analysis answers, and the small chart that goes with its answer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from dashboard.components.chart import Chart
from dashboard.components.page import Page
from dashboard.pages import air, benchmark, gcc, occupancy, savings, usage
from dashboard.pages.overview import figures
from dashboard.pages.usage.findings import explanation


@dataclass(frozen=True)
class Topic:
    page: Page
    question: str
    how_to_read: str
    chart: Callable[[Any], Chart]  # takes that page's view
    tiles: Mapping[int, str] = field(default_factory=dict)  # that page's to repeat, with any new label
    answer: Callable[[Any], str] | None = None  # instead of that page's finding


# Their jobs start in this order, so the quick ones come first.
TOPICS = (
    Topic(
        usage.PAGE,
        "What did we use and spend?",
        "Each month against the same month a year before. Estimates for missing readings are hatched.",
        figures.months,
        {0: "", -3: ""},
        explanation,
    ),
    Topic(
        savings.PAGE,
        "Which buildings waste the most?",
        "The largest yearly savings that the buildings’ own records show. Click a bar to open that building.",
        figures.top_savings,
        {0: ""},
    ),
    Topic(
        benchmark.PAGE,
        "When is the energy used?",
        "The typical days that the buildings follow. Only a day's shape counts, not its size.",
        figures.typical_days,
    ),
    Topic(
        air.PAGE,
        "Which rooms will have bad air?",
        "Each room's chance of passing its limit in the next eight hours. Click a bar for its timeline.",
        figures.rooms_at_risk,
        {1: "Air warnings"},
    ),
    Topic(
        occupancy.PAGE,
        "What could smarter lights save?",
        "What a day costs under each way of switching the lights: electricity, and people left in the dark.",
        figures.lighting_costs,
        {1: "Lighting cost to save"},
    ),
    Topic(
        gcc.PAGE,
        "Which loads move together?",
        "Regions of one colour, or the buildings drawn together, rise and fall alike from day to day.",
        figures.clusters,
    ),
)
