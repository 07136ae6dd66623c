import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import meters, store
from core.errors import InputError
from core.meters import Bills, Estate, Record, storage
from core.meters.inventory import inventory
from core.meters.storage import Quantities
from core.store import Series
from core.store.series import EMPTY
from core.times import DAY, HOUR


def moment(text, zone="UTC"):
    return int(pd.Timestamp(text, tz=zone).timestamp())


def hourly(first, days, kw):
    start = moment(first) + HOUR * np.arange(24 * days)
    return Series(start, np.full(len(start), HOUR), np.full(len(start), float(kw)))


def bills(edges, quantities, zone="UTC"):
    edges = np.array([moment(edge, zone) for edge in edges])
    quantity = np.array(quantities, float)
    unknown = np.full(len(quantity), np.nan)
    return Bills(edges[:-1], np.diff(edges), quantity, quantity / 10, unknown, np.zeros(len(quantity), bool))


def stored(buildings=None, **described):
    """Each meter is its quantities, and what is stated of it. All are in "hall" unless they say otherwise."""
    rows = {meter: {"building": "hall", **row} for meter, (_, row) in described.items()}
    quantities = {
        meter: held if isinstance(held, Quantities) else Quantities(held)
        for meter, (held, _) in described.items()
    }
    with store.edit("site", "meters", "Imported") as draft:
        storage.add(draft, Estate(buildings or {}, rows), quantities)
    return draft.dataset


def use(dataset, fuel=None, building="hall"):
    return meters.building_days(meters.within(dataset, fuel), building)


def test_fuels_are_never_added():
    site = stored(
        power=(hourly("2024-01-01", 2, 1), {}), boiler=(hourly("2024-01-01", 2, 5), {"fuel": "gas"})
    )
    assert meters.drawn_fuels(site) == ("electricity", "gas")
    assert use(site).total.tolist() == [24, 24]
    assert use(site, "Gas").total.tolist() == [120, 120]
    with pytest.raises(InputError, match="electricity, gas"):
        meters.within(site, "oil")


def test_sub_meters_feed_in_and_generation_do_not_count():
    day = "2024-01-01", 1
    site = stored(
        main=(hourly(*day, 10), {}),
        kitchen=(hourly(*day, 3), {"parent": "main"}),
        out=(hourly(*day, 1), {"direction": "fed_in"}),
        roof=(hourly(*day, 2), {"direction": "generated"}),
    )
    assert use(site).total.tolist() == [240]


def test_a_meter_added_late_costs_no_earlier_day():
    site = stored(main=(hourly("2023-01-01", 360, 1), {}), annex=(hourly("2023-12-17", 10, 2), {}))
    assert use(site).total.tolist() == [24] * 350 + [72] * 10


def test_a_meter_whose_last_days_are_late_leaves_them_unknown_but_one_long_gone_does_not():
    site = stored(main=(hourly("2023-01-01", 360, 1), {}), annex=(hourly("2023-01-01", 357, 2), {}))
    np.testing.assert_array_equal(use(site).total[-4:], [72, np.nan, np.nan, np.nan])
    site = stored(main=(hourly("2023-12-27", 100, 1), {}))
    assert use(site).total[-103:].tolist() == [24] * 103


def test_stated_dates_in_service_hold_both_ways():
    dates = {"in_service_from": "2024-01-02", "in_service_to": "2024-01-04"}
    site = stored(main=(hourly("2024-01-01", 6, 1), {}), annex=(hourly("2024-01-03", 4, 2), dates))
    np.testing.assert_array_equal(use(site).total, [24, np.nan, 72, 72, 24, 24])


def test_bills_fill_only_the_time_that_readings_lack():
    stored(main=(hourly("2024-01-01", 45, 1), {}))
    site = stored(main=(Quantities(bills=bills(["2024-01-01", "2024-02-01", "2024-03-01"], [999, 2900])), {}))
    days = use(site)
    assert len(site.series("readings", "main")) == 45 * 24
    assert days.metered == pytest.approx([24] * 45 + [100] * 15)
    assert days.complete.sum() == np.isfinite(days.total).sum() == 45
    assert days.periods.tolist() == [[45, 60]]


def test_an_estimate_never_replaces_a_reading():
    stored(main=(hourly("2024-01-01", 1, 1), {}))
    site = stored(main=(Quantities(estimates=hourly("2024-01-01", 2, 3)), {}))
    assert use(site).total.tolist() == [24, 72]


def test_a_heating_bill_is_spread_by_degree_days_and_another_by_day():
    edges = pd.date_range("2023-01-15", periods=13, freq="30D")
    celsius = 10 - 10 * np.cos(np.arange(360) / 58)
    daily = 40 + 25 * np.maximum(15.5 - celsius, 0)
    billed = Quantities(bills=bills(edges, daily.reshape(12, 30).sum(axis=1)))
    stored(boiler=(billed, {"fuel": "gas"}), power=(billed, {}))
    with store.edit("site", "meters", "Weather") as draft:
        noons = moment("2023-01-15 12:00") + DAY * np.arange(360)
        draft.add_series("weather/temperature", {"here": Series(noons, np.zeros(360, int), celsius)})
    assert use(draft.dataset, "gas").metered == pytest.approx(daily)
    assert use(draft.dataset).metered == pytest.approx(np.repeat(daily.reshape(12, 30).mean(axis=1), 30))
    assert use(draft.dataset).periods.tolist() == [[day, day + 30] for day in range(0, 360, 30)]


@given(seed=st.integers(0, 999), zone=st.sampled_from(["UTC", "Europe/London", "America/Santiago"]))
def test_a_bill_is_shared_out_whole_and_no_time_counts_twice(seed, zone):
    random = np.random.default_rng(seed)
    days = np.datetime64("2023-02-01") + np.cumsum(random.integers(1, 70, 8))
    billed = bills([f"{day} 06:00" for day in days], random.uniform(0, 900, 7), zone)
    alone = Record("m", zone, EMPTY, EMPTY, billed).filled.series
    assert alone.value.sum() == pytest.approx(billed.quantity.sum())
    readings = hourly("2023-03-01", 60, 1)[random.random(1440) < 0.9]
    both = Record("m", zone, readings, hourly("2023-04-01", 60, 2), billed).filled.series
    assert (both.start[1:] >= (both.start + both.seconds)[:-1]).all()
    assert both.seconds[both.overlaps(alone)].sum() == billed.seconds.sum()


def test_a_volume_of_gas_is_converted_and_a_later_file_in_kwh_joins_it():
    gas = {"fuel": "gas", "kwh_per_m3": 11.0}
    stored(boiler=(hourly("2024-01-01", 1, 1), gas | {"stated_unit": "m3"}))
    site = stored(boiler=(hourly("2024-01-02", 1, 22), {"stated_unit": "kWh"}))
    assert use(site).total == pytest.approx([264, 528])


def test_correcting_a_meter_leaves_right_what_came_in_another_unit():
    stored(boiler=(hourly("2024-01-01", 1, 1), {"fuel": "gas", "stated_unit": "kWh"}))
    site = stored(boiler=(hourly("2024-01-02", 2, 2), {"stated_unit": "m3"}))
    keys = {meters.building_keys(site)["hall"]}
    for stated, kwh in (({"kwh_per_m3": 11.0}, [24, 528, 528]), ({"unit": "m3"}, [264, 528, 528])):
        with store.edit("site", "meters", "Corrected") as draft:
            Estate.of(draft.dataset).updated(Estate(meters={"boiler": stated})).save(draft)
        assert use(draft.dataset).total == pytest.approx(kwh)
        assert inventory(draft.dataset).at["boiler", "total"] == pytest.approx(sum(kwh))
        keys |= {meters.building_keys(draft.dataset)["hall"]}
    assert len(keys) == 3
    site = stored(boiler=(hourly("2024-01-03", 1, 3), {"stated_unit": "kWh"}))
    assert use(site).total == pytest.approx([264, 528, 792])


def test_a_group_is_a_smaller_dataset_that_nothing_widens():
    day = hourly("2024-01-01", 1, 1)
    table = {
        "a": {"site": "North", "department": "Arts"},
        "b": {"site": "North"},
        "c": {"group": "Arts; Old"},
    }
    site = stored(table, **{name: (day, {"building": name}) for name in "abcd"})
    assert meters.groups(site) == ("Arts", "North", "Old")
    north = meters.within(site, group="north")
    assert [days.building for days in meters.iter_days(north)] == ["a", "b"]
    assert list(meters.all_meters(meters.within(north, group="Arts")).index) == ["a"]
    with pytest.raises(InputError, match="no group called “Old”"):
        meters.within(north, group="Old")


def test_a_buildings_key_follows_its_own_readings_alone():
    day = hourly("2024-01-01", 1, 1)
    before = meters.building_keys(stored(a=(day, {"building": "a"}), b=(day, {"building": "b"})))
    after = meters.building_keys(
        stored({"a": {"name": "Hall"}}, b=(hourly("2024-01-02", 1, 1), {"building": "b"}))
    )
    assert after["a"] == before["a"]
    assert after["b"] != before["b"]
