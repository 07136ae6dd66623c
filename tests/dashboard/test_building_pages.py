import re
from datetime import date

import numpy as np
import pytest

from core import store
from core.buildings import settings
from core.buildings.ranking import ranking
from core.demo import meters
from core.errors import InputError
from core.meters import within
from core.store import Series
from dashboard import theme
from dashboard.components.chart import Chart
from dashboard.components.encoding import to_json
from dashboard.components.headline import Headline
from dashboard.components.table import Table
from dashboard.pages import building, savings

NAME = "<b>A&B</b>"
HOURS = np.arange(24 * 120)
OFFICE = 30 + 20 * ((HOURS % 24 >= 8) & (HOURS % 24 < 18) & (HOURS // 24 % 7 < 5)) + np.sin(HOURS)


def lone(values, seconds=3600):
    """One meter from a Monday, and no metadata."""
    starts = 1_704_067_200 + seconds * np.arange(len(values))
    with store.edit("lone", "meters", "Imported") as draft:
        draft.add_series("readings", {NAME: Series(starts, np.full(len(values), seconds), values)})
    return draft.dataset


def draw(page, slot, dataset, units=theme.METRIC, **values):
    return page.PAGE.slots[slot].draw(page.PAGE.view_of(values, dataset, units))


def refused_slots(page, dataset, **values):
    """Draws every slot. Each gives something fit to show, or a message for the user."""
    refused = set()
    for slot in page.PAGE.slots:
        try:
            drawn = draw(page, slot, dataset, **values)
        except InputError:
            refused.add(slot)
            continue
        if isinstance(drawn, Chart | Table):
            assert not drawn.table().empty
            drawn = drawn.content() if isinstance(drawn, Table) else drawn.figure(theme.template())["layout"]
        shown = (
            repr(drawn.finding) + repr([(t.value, t.note) for t in drawn.tiles])
            if isinstance(drawn, Headline)
            else to_json(drawn)
        )
        assert not re.search(r"\b(nan|inf|None)\b", shown), slot
    return refused


@pytest.fixture
def campus():
    with store.edit("campus", "meters", "Simulated") as draft:
        meters.simulate(draft, size=30)
    return draft.dataset


def test_one_building_without_metadata_gives_useful_pages():
    dataset = lone(OFFICE)
    assert refused_slots(building, dataset, k=2) == {
        "unusual",
        "signature",
        "fit",
        "after",
        "avoided",
        "weeks",
        "guideline",
        "eui-rank",
        "similar",
    }
    assert refused_slots(savings, dataset) == {"fixes", "leaders", "left-out"}
    assert "No date is chosen" in to_json(draw(building, "verdict", dataset))
    assert draw(savings, "headline", dataset).tiles[3].value == theme.NO_VALUE  # peers of no known use
    assert "Building Data Genome 1" in to_json(draw(savings, "basis", dataset))
    assert draw(savings, "leaders", dataset, suggested=True).layout["yaxis"]["ticktext"] == [
        "&lt;b&gt;A&amp;B&lt;/b&gt;"
    ]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("values", "seconds"),
    [
        pytest.param(OFFICE[:72], 3600, id="three days"),
        pytest.param(OFFICE[:5], 3600, id="five hours"),
        pytest.param(0 * OFFICE, 3600, id="dead"),
        pytest.param(30 - OFFICE, 3600, id="feeding in"),
        pytest.param(OFFICE.reshape(-1, 24).sum(axis=1), 86400, id="daily"),
        pytest.param(np.full(12, 900.0), 30 * 86400, id="monthly"),
    ],
)
def test_awkward_readings_give_a_figure_or_a_message(values, seconds):
    dataset = lone(values, seconds)
    assert not refused_slots(building, dataset) & {"headline", "flags", "corrections"}
    assert not refused_slots(savings, dataset) & {"headline", "table", "peers"}


def test_a_building_with_every_day_excluded_can_still_be_restored():
    lone(OFFICE)
    settings.correct("lone", NAME, lambda _: settings.Correction(0, ((date(2020, 1, 1), date(2030, 1, 1)),)))
    assert not refused_slots(building, store.dataset("lone")) & {"headline", "corrections"}


def test_a_finished_fix_sets_the_comparison_and_is_listed(campus):
    [fixed] = settings.statuses(campus)
    assert not refused_slots(building, campus, id=fixed) - {"unusual"}
    outcome = draw(savings, "fixes", campus).rows["outcome"].item()
    assert re.search(r"\d% less than expected. Buildings like this move that much in", outcome)
    assert outcome in to_json(draw(building, "verdict", campus, id=fixed))
    assert "marked as done on 1 Jul 2025" in draw(building, "headline", campus, id=fixed).finding
    assert draw(building, "after", campus, id=fixed, change="2025-10-01").table()[
        "Date"
    ].min() == np.datetime64("2025-10-01")


@pytest.mark.parametrize("by", ["kwh", "money", "kg_co2", "share"])
def test_the_bars_add_up_to_the_ranking_and_follow_its_order(campus, by):
    bars = (
        draw(savings, "leaders", campus, by=by, use="Office", suggested=True)
        .table()
        .set_index("Building")
        .sum(axis=1)
    )
    rows = savings.PAGE.view_of({"use": "Office"}, campus).ranking.table.set_index("name").loc[bars.index]
    assert list(bars) == pytest.approx(list(rows[f"saving_{by}"] * (100 if by == "share" else 1)), rel=1e-4)
    assert bars.is_monotonic_decreasing
    assert set(rows["use"]) == {"Office"}


def test_every_fuel_and_a_building_with_bills_alone(campus):
    gas = ranking(within(campus, "gas")).table
    assert not refused_slots(savings, campus, fuel="gas") - {"fixes", "left-out"}
    heated = gas["id"][0]
    assert refused_slots(building, campus, fuel="gas", id=heated, change="2025-07-01") <= {
        "days",
        "unusual",
        "eui-rank",
        "base-rank",
    }
    assert "All fuels" in to_json(draw(building, "fuels", campus, id=heated))
    billed = ranking(campus).table.query("left_out_for == 'Bills alone'")["id"].iloc[0]
    refused = refused_slots(building, campus, id=billed, change="2025-07-01")
    assert not refused & {"headline", "carpet", "signature", "fit", "after", "avoided", "fuels", "eui-rank"}


def test_a_mistyped_building_says_so(campus):
    with pytest.raises(InputError, match="no building called “Nowhere”"):
        draw(building, "headline", campus, id="Nowhere")


def test_imperial_units_reach_the_weather_chart(campus):
    celsius, fahrenheit = (
        draw(building, "signature", campus, units).table() for units in (theme.METRIC, theme.IMPERIAL)
    )
    assert list(fahrenheit["Temperature (°F)"]) == pytest.approx(list(celsius["Temperature (°C)"] * 1.8 + 32))
