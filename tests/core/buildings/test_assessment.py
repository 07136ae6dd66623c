from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.buildings.assessment import appraise
from core.buildings.circumstances import Circumstances
from core.buildings.history import History
from core.buildings.schedule import Schedule, day_types, infer_week

WEEK = ((8, 18),) * 5 + (None, None)
TO_A_YEAR = 365 / 364


def shown_kwh(found):
    return sum(finding.kwh for finding in found.year.findings)


def unusual_days(days):
    return appraise(days[:], Circumstances(), days.extent[1])[1].unusual_days


def test_a_clean_office_by_hand(office, appraised):
    found = appraised(office(noise=0))
    year = found.year
    assert year.schedule.week == WEEK
    assert (year.base_kw, year.peak_kw, year.mean_kw) == pytest.approx((10, 30, 10 + 20 * 50 / 168))
    assert year.out_of_hours_share == pytest.approx(1180 / 2680)
    assert (year.findings, year.rise, found.flags) == ((), None, ())


def test_overnight_hours_and_buildings_without_hours(office, appraised):
    days = office()
    night = replace(days, kwh=np.tile(np.roll(days.kwh[0], 12), (len(days), 1)))
    assert appraised(night).year.schedule.week == ((20, 6),) * 7
    assert appraised(days, dwelling=True).year.schedule.week is None
    assert appraised(office(noise=15)).year.schedule.week is None


def test_a_sunday_that_ran_like_a_weekday_counts_once_and_a_busy_weekday_not_at_all(office, appraised):
    days = office(heating=8)
    days.kwh[69, 8:18] += 20
    days.kwh[100, 8:18] += 15
    sunday, wednesday = unusual_days(days)
    assert (sunday.day, sunday.reason) == (date(2024, 3, 10), "Sunday ran like a weekday")
    assert wednesday.reason.startswith("Wednesday used more than usual")
    found = appraised(days)
    assert shown_kwh(found) == pytest.approx(200, rel=0.05)
    assert found.year.findings[-1].when[6, 8:18].sum() == pytest.approx(200, rel=0.05)


def test_a_cold_snap_is_not_unusual_but_the_same_load_in_mild_weather_is(office):
    days = office(heating=8)
    days.kwh[30] += 8 * (days.temperature[30] + 20 - max(days.temperature[30] - 12, 0)) / 24
    assert len(unusual_days(days)) == 1
    days.temperature[30] = -20
    assert unusual_days(days) == ()


def test_cooling_on_hot_evenings_is_not_running_when_shut(office, appraised):
    days = office()
    days.kwh[:, 12:23] += 2 * np.maximum(days.temperature - 19, 0)[:, None]
    assert appraised(days).year.findings == ()


def test_closures_are_inferred_and_a_declared_one_makes_running_waste(office, appraised):
    days = office()
    days.kwh[196:210] -= 20 * (days.kwh[196:210] > 20)
    idle = day_types(days, Schedule(WEEK)).idle
    assert days.spans(idle, bridge=3) == ((date(2024, 7, 15), date(2024, 7, 26)),)
    assert shown_kwh(appraised(days)) == 0
    declared = ((date(2024, 2, 5), date(2024, 2, 9)),)
    assert shown_kwh(appraised(days, closures=declared)) == pytest.approx(5 * 200, rel=0.05)


@pytest.mark.parametrize("closes", [15, 14.5])
def test_shorter_hours_set_by_the_user_reveal_running(office, appraised, closes):
    found = appraised(office(), schedule=Schedule(((8, closes),) * 5 + (None, None)))
    assert shown_kwh(found) == pytest.approx(260 * 3 * 20 * TO_A_YEAR, rel=0.03)


def test_weekends_that_used_to_be_shut_show_their_waste_without_peers(office, appraised):
    days = office(days=2 * 364)
    days.kwh[(np.arange(2 * 364) >= 364) & days.on_weekend, 8:18] += 20
    assert shown_kwh(appraised(days)) == pytest.approx(104 * 200, rel=0.03)
    alone = appraised(days[364:]).year
    assert (alone.findings, alone.at_weekends.sum()) == ((), pytest.approx(104 * 200, rel=0.03))


def test_holidays_count_as_shut_only_where_the_building_keeps_them(office, appraised):
    days = office()
    days.holiday[[0, 88, 91, 126, 147, 238]] = True
    assert shown_kwh(appraised(days)) == 0
    days.kwh[[0, 88, 91, 126, 147], 8:18] -= 20
    assert [day.reason for day in unusual_days(days)] == ["Holiday ran like a weekday"]


def test_a_weekend_day_that_the_country_works_is_no_waste(office, appraised):
    days = office()
    days.kwh[34, 8:18] += 20  # Sunday 4 February 2024
    assert shown_kwh(appraised(days)) > 0
    assert shown_kwh(appraised(History.of(days.dates, days.kwh, days.temperature, "CN"))) == 0


@given(
    st.integers(0, 1000),
    st.sampled_from([1, 13, 40, 120, 500]),
    st.sampled_from([0, 1, 5, 40]),
    st.floats(-30, 30),
    st.sampled_from(["electricity", "gas", "cooling"]),
)
def test_any_readings_give_finite_savings_within_what_was_used(seed, count, noise, offset, fuel):
    rng = np.random.default_rng(seed)
    kwh = (offset + noise * rng.exponential(size=(count, 24)) * rng.random((count, 1))).round()
    kwh[:, 8:18] += rng.choice([0, 20], (count, 1))
    kwh[rng.random(kwh.shape) < 0.005] = np.nan
    days = History.of(np.datetime64("2024-01-01") + np.arange(count), kwh, rng.normal(9, 8, count), "GB")
    with np.errstate(all="raise"):
        found, _ = appraise(days, Circumstances(fuel), days.extent[1])
    if found.year is None:
        assert "short_history" in [flag.name for flag in found.flags]
    else:
        assert 0 <= shown_kwh(found) <= 8760 * (found.year.mean_kw - min(np.nanmin(kwh), 0)) + 1e-6


def test_a_night_s_small_hours_are_on_the_next_day():
    club = Schedule((None, None, None, None, (20, 5), (20, 5), None))
    busy = np.zeros(168, bool)
    busy[4 * 24 + 20 : 5 * 24 + 5] = busy[5 * 24 + 20 : 6 * 24 + 5] = True
    assert club.open_hours.ravel().tolist() == busy.tolist()
    assert Schedule(infer_week(10.0 + 50 * busy.reshape(7, 24))).open_hours.ravel().tolist() == busy.tolist()
