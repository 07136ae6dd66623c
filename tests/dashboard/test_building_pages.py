import re
from datetime import date

import numpy as np
import pytest

from core import store
from core.buildings import settings
from core.demo import meters
from core.errors import InputError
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
        "avoided",
        "eui-rank",
        "similar",
    }
    assert refused_slots(savings, dataset) == {"fixes"}
    assert "Building Data Genome 1" in to_json(draw(savings, "basis", dataset))
    assert draw(savings, "leaders", dataset).layout["yaxis"]["ticktext"] == ["&lt;b&gt;A&amp;B&lt;/b&gt;"]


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
    assert "Avoided" in to_json(draw(building, "verdict", campus, id=fixed))
    assert draw(savings, "fixes", campus).rows["outcome"].item().startswith("Avoided")
    assert draw(building, "after", campus, id=fixed, change="2025-10-01").table()[
        "Date"
    ].min() == np.datetime64("2025-10-01")


@pytest.mark.parametrize("by", ["kwh", "money", "kg_co2", "share"])
def test_the_bars_add_up_to_the_ranking_and_follow_its_order(campus, by):
    bars = draw(savings, "leaders", campus, by=by, use="Office").table().set_index("Building").sum(axis=1)
    rows = savings.PAGE.view_of({"use": "Office"}, campus).ranking.table.set_index("name").loc[bars.index]
    assert list(bars) == pytest.approx(list(rows[f"saving_{by}"] * (100 if by == "share" else 1)), rel=1e-4)
    assert bars.is_monotonic_decreasing
    assert set(rows["use"]) == {"Office"}


def test_imperial_units_reach_the_weather_chart(campus):
    celsius, fahrenheit = (
        draw(building, "signature", campus, units).table() for units in (theme.METRIC, theme.IMPERIAL)
    )
    assert list(fahrenheit["Temperature (°F)"]) == pytest.approx(list(celsius["Temperature (°C)"] * 1.8 + 32))
