from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.buildings.assessment import assess
from core.buildings.schedule import Schedule, day_types
from core.buildings.sites import Site
from core.buildings.waste import base_load_excess

SITE = Site("a", "A", "Office")
WEEK = ((8, 18),) * 5 + (None, None)
TO_A_YEAR = 365 / 364


def excess_kwh(year):
    return year.running_when_shut.sum() + year.unusual_excess.sum()


def test_a_clean_office_by_hand(office):
    year, flags = assess(SITE, office(noise=0))
    assert year.schedule.week == WEEK
    assert (year.base_kw, year.peak_kw, year.mean_kw) == pytest.approx((10, 30, 10 + 20 * 50 / 168))
    assert year.out_of_hours_share == pytest.approx(1180 / 2680)
    assert (excess_kwh(year), year.unusual_days, year.rise, flags) == (0, (), None, ())


def test_overnight_hours_and_buildings_without_hours(office):
    days = office()
    night = replace(days, kwh=np.tile(np.roll(days.kwh[0], 12), (len(days), 1)))
    assert assess(Site("a", "A"), night)[0].schedule.week == ((20, 6),) * 7
    assert assess(replace(SITE, residential=True), days)[0].schedule.week is None
    assert assess(SITE, office(noise=15))[0].schedule.week is None


def test_a_sunday_that_ran_like_a_weekday_counts_once(office):
    days = office(heating=8)
    days.kwh[69, 8:18] += 20
    year, _ = assess(SITE, days)
    [day] = year.unusual_days
    assert (day.day, day.reason) == (date(2024, 3, 10), "Sunday ran like a weekday")
    assert day.excess_kwh == pytest.approx(200, rel=0.03)
    assert excess_kwh(year) == pytest.approx(200, rel=0.05)
    assert year.unusual_excess[6, 8:18].sum() == pytest.approx(200, rel=0.05)


def test_a_cold_snap_is_not_unusual_but_the_same_load_in_mild_weather_is(office):
    days = office(heating=8)
    days.kwh[30] += 8 * (days.temperature[30] + 20 - max(days.temperature[30] - 12, 0)) / 24
    assert len(assess(SITE, replace(days))[0].unusual_days) == 1
    days.temperature[30] = -20
    assert assess(SITE, replace(days))[0].unusual_days == ()


def test_closures_are_inferred_and_a_declared_one_makes_running_waste(office):
    days = office()
    days.kwh[196:210] -= 20 * (days.kwh[196:210] > 20)
    idle = day_types(days, Schedule(WEEK)).idle
    assert days.spans(idle, bridge=3) == ((date(2024, 7, 15), date(2024, 7, 26)),)
    assert excess_kwh(assess(SITE, days)[0]) == 0
    declared = Schedule(WEEK, ((date(2024, 2, 5), date(2024, 2, 9)),))
    assert excess_kwh(assess(SITE, days, declared)[0]) == pytest.approx(5 * 200, rel=0.05)


def test_shorter_hours_set_by_the_user_reveal_running(office):
    year, _ = assess(SITE, office(), Schedule(((8, 15),) * 5 + (None, None)))
    assert excess_kwh(year) == pytest.approx(260 * 3 * 20 * TO_A_YEAR, rel=0.03)


def test_holidays_count_as_shut_only_where_the_building_keeps_them(office):
    days = office()
    days.holiday[[0, 88, 91, 126, 147, 238]] = True
    assert excess_kwh(assess(SITE, days)[0]) == 0
    days.kwh[[0, 88, 91, 126, 147], 8:18] -= 20
    assert [day.reason for day in assess(SITE, replace(days))[0].unusual_days] == [
        "Holiday ran like a weekday"
    ]


def test_a_base_load_that_rose_is_told_from_winter(office):
    days = office(heating=12)
    assert assess(SITE, days)[0].rise is None
    days.kwh[280:] += 3
    year, _ = assess(SITE, replace(days))
    assert year.rise.first == date(2024, 10, 7)
    assert 8760 * year.risen_kw + excess_kwh(year) == pytest.approx(84 * 24 * 3, rel=0.1)


@pytest.mark.parametrize("length", [3, 10, 16, 30, 90])
def test_a_spell_of_high_base_load_counts_once_whatever_its_length(office, length):
    days = office(heating=8)
    days.kwh[100 : 100 + length] += 8
    year, _ = assess(SITE, days)
    assert 8760 * year.risen_kw + excess_kwh(year) == pytest.approx(length * 24 * 8, rel=0.1)
    assert all(day.reason.endswith("around the clock") for day in year.unusual_days)


def test_base_load_excess_by_hand():
    assert base_load_excess(base_kw=60, mean_kw=100, peer_ratio=0.5, peer_scatter=0.7) == 20
    assert base_load_excess(base_kw=40, mean_kw=100, peer_ratio=0.5, peer_scatter=0.7) == 0
    assert base_load_excess(base_kw=-5, mean_kw=100, peer_ratio=0.5, peer_scatter=0.7) == 0
    assert base_load_excess(base_kw=60, mean_kw=60, peer_ratio=0.5, peer_scatter=0.7) == 60


@pytest.mark.parametrize(
    ("base_kw", "scatter", "excess"), [(55, 0.08, 0), (70, 0.08, 20), (55, 0.01, 5), (55, 0, 5), (55, 0.4, 5)]
)
def test_among_peers_that_are_much_alike_a_base_load_must_stand_out(base_kw, scatter, excess):
    assert base_load_excess(base_kw, base_kw + 50, peer_ratio=0.5, peer_scatter=scatter) == excess


@given(st.integers(0, 1000), st.integers(1, 120), st.sampled_from([0, 1, 5, 40]), st.floats(-30, 30))
def test_any_readings_give_finite_savings_within_what_was_used(seed, count, noise, offset):
    from core.buildings.history import History

    rng = np.random.default_rng(seed)
    kwh = (offset + noise * rng.exponential(size=(count, 24)) * rng.random((count, 1))).round()
    kwh[:, 8:18] += rng.choice([0, 20], (count, 1))
    kwh[rng.random(kwh.shape) < 0.005] = np.nan
    days = History(
        np.datetime64("2024-01-01") + np.arange(count), kwh, rng.normal(9, 8, count), rng.random(count) < 0.05
    )
    with np.errstate(all="raise"):
        year, flags = assess(SITE, days)
    if year is None:
        assert "short_history" in [flag.name for flag in flags]
    else:
        assert 0 <= excess_kwh(year) <= 8760 * (year.mean_kw - np.nanmin(kwh)) + 1e-6
