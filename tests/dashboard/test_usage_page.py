"""The Usage page and its reports, without a browser."""

import json
import re
from base64 import b64encode

import numpy as np
import pytest

from core import store, tariffs
from core.errors import InputError
from core.usage.targets import targets
from dashboard import theme
from dashboard.components.chart import Chart
from dashboard.components.edits import Typed
from dashboard.components.encoding import to_json
from dashboard.components.table import Table
from dashboard.pages.usage import PAGE
from dashboard.report import render
from dashboard.report.contents import chapters
from tests.core.usage.site import flat, hourly, monthly_bills, stored

DAY = 86400


@pytest.fixture
def site():
    """`hall` uses a tenth more in 2023, and `shed` joins then."""
    return stored(
        {
            "hall": {"site": "North", "area_m2": 100, "use": "Office"},
            "shed": {"site": "South", "name": "<b>Shed"},
        },
        hall=(hourly("2022-01-01", 730, np.repeat([10, 11], 8760)), {"capacity_kw": 50}),
        shed=(hourly("2023-01-01", 365, 24, DAY), {}),
        boiler=(monthly_bills("2022-01", [1000] * 24, [80] * 24), {"building": "hall", "fuel": "gas"}),
        tap=(hourly("2023-12-25", 7, 1), {"building": "hall", "fuel": "water", "stated_unit": "m3"}),
    )


def view(**values):
    return PAGE.view_of(values, store.dataset("site"))


def headline(**values):
    return PAGE.slots["headline"].draw(view(**values))


def save(edit, **fields):
    return PAGE.edits[edit](view(), Typed(fields))


def test_the_sentence_is_like_for_like_and_names_example_prices(site):
    found = headline(fuel="electricity")
    assert found.finding == (
        "In 2023, 2 buildings used 105 MWh of electricity (10.0% more than a year before, like for like), "
        "or €22,800 at example prices."
    )
    assert found.tiles[0].note == "+20.0% on 2022; +10.0% like for like"
    assert all("example" in tile.note for tile in found.tiles[2:4])


@pytest.mark.parametrize(("others_now", "is_named"), [(9.9, True), (5, False)])
def test_a_change_that_one_building_makes_is_not_passed_off_as_the_estate_s(others_now, is_named):
    def years(before, now):
        return hourly("2022-01-01", 730, np.repeat([before, now], 8760)), {}

    stored(plant=years(10, 4), hall=years(10, others_now), shed=years(10, others_now))
    found = headline()
    if is_named:
        assert "(20.7% less than a year before, but 1.0% less without plant)" in found.finding
        assert found.tiles[0].note == "−20.7% on 2022; −1.0% without plant"
    else:
        assert "plant" not in found.finding + found.tiles[0].note


def test_buildings_are_listed_in_the_order_of_their_numbers():
    stored(**dict.fromkeys(("b10", "B2", "b1"), (hourly("2023-01-01", 7, 1), {})))
    listed = PAGE.slots["building"].draw(view())["options"]
    assert [option["label"] for option in listed[1:]] == ["b1", "B2", "b10"]


def test_with_real_prices_it_leads_with_cost_but_never_against_an_example(site):
    tariffs.add("site", flat("Flat", 0.5, currency="GBP"))
    save("assign", tariff="Flat", whom="", first="2023-01-01")
    chosen = {"fuel": "electricity", "building": "hall"}
    assert headline(**chosen).finding == "In 2023, hall used 96.4 MWh of electricity, at a cost of £48,200."
    save("assign", tariff="Flat", whom="group:North")
    assert headline(**chosen).finding.endswith("£48,200, 10.0% more than a year before.")


@pytest.mark.parametrize(
    "values",
    [
        {},
        {"show": "cost", "by": "year", "per_area": True},
        {"fuel": "water", "period": "2023-12"},
        {"fuel": "gas", "show": "kg_co2", "period": "2022"},
        {"group": "South", "per_area": True, "period": "12-months"},
        {"meter": "hall", "period": "dates", "first": "2023-02-10", "last": "2023-02-10"},
        {"building": "hal", "period": "1999"},
    ],
    ids=str,
)
def test_every_slot_draws_or_says_why_not(site, values):
    tariffs.add("site", flat("Flat", 0.2, capacity_per_kw_day=0.1))
    tariffs.assign("site", "Flat")
    shown = view(**values)
    for name, slot in PAGE.slots.items():
        try:
            drawn = slot.draw(shown)
        except InputError as error:
            drawn = str(error)
        if isinstance(drawn, Chart | Table):
            assert len(drawn.table()), name
            drawn = drawn.figure(theme.template()) if isinstance(drawn, Chart) else None
            assert "<b>Shed" not in to_json(drawn).replace("\\u003c", "<"), name
        assert not re.search(
            r"\b(nan|NaN|inf|NaT)\b",
            to_json(vars(drawn) if name == "headline" and not isinstance(drawn, str) else drawn),
        ), name


def test_the_tariff_form_stores_what_was_typed(site):
    typed = {"name": "Eco", "fuel": "electricity", "rate": "0,28", "night": "0.1", "tax": "5"}
    save("tariff", **typed, night_start="0:30", night_end="7", power_factor="0,95")
    (tariff,) = tariffs.book(store.dataset("site")).tariffs
    assert tariff.power_factor == 0.95
    assert ([band.rate for band in tariff.energy], tariff.energy[1].times[0].start, tariff.tax) == (
        [0.28, 0.1],
        "00:30",
        0.05,
    )
    with pytest.raises(InputError, match="already"):
        save("tariff", **typed, night_start="0:30", night_end="7")
    with pytest.raises(InputError, match="overlap from 18:00 to 19:00"):
        save(
            "tariff",
            **typed,
            opened="Eco",
            night_start="18",
            night_end="7",
            peak="1",
            peak_start="16",
            peak_end="19",
        )


def test_files_factors_and_targets_are_saved(site):
    content = b64encode(json.dumps({"energy": [{"rate": 0.07}], "fuel": "gas"}).encode()).decode()
    assert save("tariff-file", file="../Gas 2024.json", content=content).view == {"tariff": "_Gas 2024"}
    save("factor", fuel="gas", kg="0,2", year="2023")
    save("accounts", currency="CHF", year_starts="4")
    save("target", whom="group:North", measure="use", fuel="gas", year="2024", cut="7,5", base_year="2022")
    book = tariffs.book(store.dataset("site"))
    assert (book.factors[0].kg, book.currency, book.year_starts) == (0.2, "CHF", 4)
    assert [(each.group, each.cut) for each in targets(store.dataset("site"))] == [("North", 0.075)]


@pytest.mark.slow
def test_a_report_keeps_one_scope_and_names_its_filters(site):
    both = chapters(site, theme.METRIC, "savings", {"group": "North"})
    assert [chapter.title for chapter in both] == ["Savings", "Shapes"]
    assert both[0].filters == ["Group: North"]
    assert "Shed" not in render(site, page="savings", values={"group": "North"})
    (alone,) = chapters(site, theme.METRIC, "savings", {"use": "Office"})
    assert alone.filters == ["Use type: Office"]
    assert headline().finding in render(None, page="overview")


def test_a_peak_that_a_meter_s_spike_makes_says_so():
    def finding():
        return PAGE.slots["peak-finding"].draw(view())

    kwh = np.full(8760, 10.0)
    kwh[4000] = 29
    stored(hall=(hourly("2023-01-01", 365, kwh), {}), shed=(hourly("2023-01-01", 365, 5), {}))
    assert finding().endswith("was 34.0 kW, in the 60 minutes from 16:00 on 16 Jun 2023.")
    kwh[4000] = 200
    stored(hall=(hourly("2023-01-01", 365, kwh), {}))
    assert "was 205 kW" in finding()
    assert "Of that, 200 kW at hall looks like a spike" in finding()
    listed = PAGE.slots["capacities"].draw(view()).table()
    assert dict(zip(listed["Meter"], listed["Doubt"], strict=True)) == {
        "hall": "Spike?",
        "shed": "",
    }
