import numpy as np
import pytest

from core import changes, store
from core.errors import InputError
from tests.core.changes.estates import CELSIUS, DAYS, WORKING, day, office, plus, stored

GAS, WATER = {"a": {"fuel": "gas"}}, {"a": {"fuel": "water", "stated_unit": "m3"}}


def found(kwh, as_of=None, **settings):
    return changes.week(stored({"a": kwh}, **settings), as_of).changes


@pytest.mark.parametrize(("kw", "kind"), [(8, "rise"), (-12, "fall")])
def test_a_constant_load_has_its_start_and_size(kw, kind):
    [change] = found(plus(office(), kw, 133))
    assert (change.kind, change.since) == (kind, day(133))
    assert change.per_week == pytest.approx(168 * kw, rel=0.05)


def test_steady_buildings_raise_nothing():
    week = changes.week(stored({str(seed): office(seed) for seed in range(8)}))
    assert (week.changes, week.closed, week.judged) == ((), (), 8)


def test_a_cold_week_is_no_change_but_a_load_in_it_is():
    celsius = plus(CELSIUS, -9, 133)
    heated = office() + 2 * (14 - celsius).clip(0)[:, None]
    assert not found(heated, celsius=celsius)
    [change] = found(plus(heated, 12, 133), celsius=celsius, name="planted")
    assert change.per_week == pytest.approx(168 * 12, rel=0.2)


def test_a_weekend_of_running_is_out_of_hours():
    kwh = office()
    kwh[138:, 8:18] += 60
    [change] = found(kwh)
    assert (change.kind, change.since) == ("out_of_hours", day(138))
    assert change.per_week == pytest.approx(2 * 10 * 60, rel=0.05)


def test_plant_that_no_longer_stops_is_out_of_hours():
    [change] = found(plus(office(), 25 * ~WORKING[126:], 126))
    assert change.kind == "out_of_hours"
    assert change.per_week == pytest.approx(25 * (168 - 50), rel=0.05)


def test_a_meter_that_is_read_daily_is_watched():
    [change] = found(plus(office(), 15, 126).sum(axis=1))
    assert (change.kind, change.since) == ("rise", day(126))
    assert change.per_week == pytest.approx(168 * 15, rel=0.05)


def test_heating_in_warm_weather():
    celsius = CELSIUS + np.linspace(-4, 8, DAYS)
    celsius[100:] = 19
    boiler = office() / 100 * (1 + 3 * (14 - celsius).clip(0))[:, None]
    assert not found(boiler, celsius=celsius, stated=GAS)
    [change] = found(plus(boiler, 8, 133), celsius=celsius, stated=GAS, name="planted")
    assert (change.what, change.kind, change.since) == ("heating_in_warm_weather", "rise", day(133))


def test_water_that_never_stops_is_one_change_until_it_does():
    dataset = stored({"a": plus(office() / 100 * WORKING, 0.2, 100, 120)}, stated=WATER)
    [leak] = changes.week(dataset, day(115)).changes
    assert (leak.what, leak.since, leak.raised) == ("constant_flow", day(100), day(102))
    assert leak.per_week == pytest.approx(0.2 * 168)
    assert not changes.week(dataset).changes


def test_peaks_near_capacity_are_one_change():
    kwh = office()
    kwh[128, 12], kwh[136, 11] = 140, 147
    [peak] = found(kwh, stated={"a": {"capacity_kw": 150}})
    assert (peak.kind, peak.since) == ("peak", day(128))
    assert "147 kW" in peak.sentence and "98%" in peak.sentence


@pytest.mark.parametrize("value", [np.nan, 0, 41])
@pytest.mark.parametrize("hour", [1, 23])
def test_a_silent_meter_is_named_within_two_days_and_is_no_fall(value, hour):
    kwh = office()
    kwh.reshape(-1)[120 * 24 + hour :] = value
    dataset = stored({"a": kwh, "b": office(1)})
    for as_of in (day(122), day(139)):
        [change] = changes.week(dataset, as_of).changes
        assert (change.building, change.kind) == ("a", "silent")


def test_meters_that_rest_by_nature_or_were_retired_are_not_silent():
    summer, retired, old, new = office(), office(1), office(2), office(3)
    summer[100:], retired[100:], old[100:], new[:100] = 0, np.nan, np.nan, np.nan
    loads = {"weekends": office() * WORKING, "steady": np.full((DAYS, 24), 5.0), "a": summer}
    loads |= {"retired": retired, "old": old, "new": new}
    stated = GAS | {"retired": {"in_service_to": str(day(99))}}
    stated |= {"old": {"building": "swapped"}, "new": {"building": "swapped"}}
    assert not changes.week(stored(loads, stated=stated)).changes


def test_one_dead_meter_of_two_is_no_fall_of_the_building():
    stated = {"a": {"building": "hall"}, "b": {"building": "hall"}}
    [change] = changes.week(
        stored({"a": office(), "b": plus(office(1), -office(1)[120:], 120)}, stated=stated)
    ).changes
    assert (change.kind, change.building, change.meter) == ("silent", "hall", "b")


@pytest.mark.parametrize("days", [1, 3, 10, 16])
def test_a_short_record_is_not_judged(days):
    week = changes.week(stored({"a": office()[:days]}))
    assert (week.changes, week.judged) == ((), 0)


def test_a_day_before_the_readings_is_refused():
    with pytest.raises(InputError, match="from 2 Jan 2023 to 21 May 2023"):
        found(office(), day(-1))


def test_a_higher_sensitivity_finds_a_smaller_load():
    dataset = stored({"a": plus(office(), 2.2, 133)})
    assert not changes.week(dataset).changes
    changes.set_sensitivity("site", 10)
    assert len(changes.week(store.dataset("site")).changes) == 1
