"""The Coverage tab: which days of each series are complete, missing or doubtful."""

from typing import Any

from dash.development.base_component import Component

from core import meters, store
from core.ingest.coverage import COMPLETE, STATES, Coverage, coverage
from core.store import Dataset
from dashboard.components.buildings import building_link
from dashboard.components.cards import chart_card, table_card
from dashboard.components.chart import Chart
from dashboard.components.elements import legend
from dashboard.components.page import Slots
from dashboard.components.table import Column, Table
from dashboard.pages.data.coverage.figure import COVERAGE_KEY, heatmap
from dashboard.pages.data.picker import picker, picker_options
from dashboard.pages.data.view import DataView

slots = Slots()


def cards(view: DataView) -> list[Component]:
    return [
        chart_card(
            "data-coverage",
            "Coverage",
            "A row is a meter, room, region or sensor, with the least sound at the top. A flat run is one "
            "value for a day or more, and far longer than is usual for that series; a spike is over three "
            "times the peak of a busy day. Where a cell holds several days it shows the worst. Drag to zoom, "
            "and double-click to see up to 200 rows.",
            height=660,
            controls=[picker("checked", view.checked)],
            footer=legend(COVERAGE_KEY),
        ),
        table_card(
            "data-soundness", "Days by series", "How many of each series' days are in each state.", height=320
        ),
    ]


@slots.fills("checked", tab="coverage")
def inspected(view: DataView) -> dict[str, Any]:
    control = picker_options(store.datasets(), view.inspected)
    # Giving it a value would change the view, and so cost a second repaint.
    return control if view.checked else {"options": control["options"], "placeholder": control["value"]}


@slots.fills("coverage", tab="coverage")
def coverage_chart(view: DataView) -> Chart:
    return heatmap(coverage(view.inspected), view.inspected.name)


@slots.fills("soundness", tab="coverage")
def soundness(view: DataView) -> Table:
    return _soundness(view.inspected, coverage(view.inspected))


def _soundness(dataset: Dataset, found: Coverage) -> Table:
    rows = found.table.assign(link=None)
    if dataset.kind == "meters":
        own = meters.all_meters(dataset).loc[rows["name"]]
        rows["link"] = [
            building_link(dataset.name, building, fuel=fuel)
            for building, fuel in zip(own["building"], own["fuel"], strict=True)
        ]
        rows["fuel"] = own["fuel"].str.capitalize().to_numpy()
    counts = [Column(state, state, ",d", width=82) for state in STATES[COMPLETE:]]
    return Table(
        rows,
        [
            Column("name", "Series", link="link", width=240),
            *([Column("fuel", "Fuel", width=100)] if "fuel" in rows else []),
            Column("first", "From", minor=True),
            Column("last", "To", minor=True),
            *counts,
        ],
    )
