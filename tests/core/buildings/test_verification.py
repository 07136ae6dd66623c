from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.buildings.circumstances import Circumstances
from core.buildings.drift import RARE, Drift
from core.buildings.guideline14 import guideline14
from core.buildings.history import NO_BILL
from core.buildings.signature import mean_by
from core.buildings.verification import compare, periods_around
from core.errors import InputError

POWER = Circumstances()
YEAR = date(2024, 1, 1), date(2024, 12, 31)
WINTER = date(2025, 1, 1), date(2025, 3, 31)


def test_a_cut_is_found_although_a_cold_winter_raised_consumption(office):
    days = office(days=456, heating=20)
    days.kwh[366:] += 20 * 3 / 24
    days.temperature[366:] -= 3
    truth = 0.2 * days.kwh[366:].sum()
    days.kwh[366:] *= 0.8
    found = compare(days, POWER, YEAR, WINTER)
    assert found.actual.mean() > days.daily[:366].mean()
    assert (found.verdict, found.avoided_kwh) == ("avoided", pytest.approx(truth, rel=0.05))


def test_nothing_measured_afterwards_shapes_what_was_expected(office):
    days = office(days=456)
    as_usual = compare(days[:], POWER, YEAR, WINTER)
    days.kwh[366:] -= 20 * (days.kwh[366:] > 20)
    shut = compare(days[:], POWER, YEAR, WINTER)
    assert (shut.expected.tolist(), shut.drift) == (as_usual.expected.tolist(), as_usual.drift)
    assert (as_usual.verdict, shut.verdict) == ("unclear", "avoided")
    assert shut.avoided_kwh == pytest.approx(64 * 200, rel=0.02)


def test_weekdays_are_aligned(office):
    found = compare(office(days=456), POWER, YEAR, (date(2025, 1, 4), date(2025, 1, 12)))
    assert found.expected == pytest.approx([240, 240, 440, 440, 440, 440, 440, 240, 240], rel=0.01)


def test_a_restless_building_and_a_short_period_need_a_larger_change(office):
    days = office(days=731)
    restless = replace(days, kwh=days.kwh + 3 * np.sin(np.arange(731) / 17)[:, None])
    steady, year, month = (
        compare(each, POWER, YEAR, (date(2025, 1, 1), date(2025, last, 31))).drift.scale
        for each, last in ((days, 12), (restless, 12), (restless, 1))
    )
    assert steady < year < month


@given(st.floats(-0.5, 0.5), st.floats(0.03, 0.4), st.floats(0, 300))
def test_a_change_is_beyond_the_ordinary_exactly_when_its_chance_is_rare(centre, scale, measured):
    drift = Drift(centre, scale, 2.3, expected_kwh=100, cushion_kwh=1)
    least, most = drift.ordinary
    assert least < 96 and most > 104
    assert (least <= measured <= most) == (drift.chance_of(measured) >= RARE)


def test_days_that_were_not_routine_count_on_neither_side(office):
    days = office(days=456)
    days.kwh[20:41] *= 2
    days.kwh[400:410] *= 0.1
    odd = (date(2024, 1, 21), date(2024, 2, 10)), (date(2025, 2, 4), date(2025, 2, 13))
    found = compare(days, replace(POWER, not_routine=odd), YEAR, WINTER)
    assert (len(found.dates), found.days_before) == (80, 345)
    assert found.avoided_share == pytest.approx(0, abs=0.005)


def test_bills_before_and_readings_after(office):
    days = office(days=456, heating=20)
    truth = 0.2 * days.kwh[366:].sum()
    days.kwh[366:] *= 0.8
    month = days.dates.astype("datetime64[M]").astype(int)
    billed = np.arange(456) < 366
    bills = np.where(billed, mean_by(month, days.daily), np.nan)
    days.kwh[billed] = np.nan
    mixed = replace(days, coarse_kwh=bills, bill=np.where(billed, month, NO_BILL))
    assert compare(mixed, POWER, YEAR, WINTER).avoided_kwh == pytest.approx(truth, rel=0.1)
    # The bill of January lies mostly outside this period.
    assert compare(mixed, POWER, (date(2024, 1, 20), YEAR[1]), WINTER).days_before == 366 - 31


def test_a_boiler_that_stays_off_in_summer_has_saved_nothing(boiler):
    days = boiler(days=731)
    days.kwh[:366, 12] += 2
    found = compare(days, Circumstances("gas"), YEAR, (date(2025, 7, 1), date(2025, 7, 31)))
    assert (found.avoided_share > 0.9, found.verdict) == (True, "unclear")


def test_without_weather_a_whole_year_still_speaks_for_the_next(office):
    days = replace(office(days=456, heating=10), temperature=np.full(456, np.nan))
    found = compare(days, POWER, YEAR, WINTER)
    assert (found.verdict, found.weather_adjusted) == ("unclear", False)
    assert abs(found.avoided_share) < 0.03


@pytest.mark.parametrize(
    ("before", "after", "message"),
    [
        (YEAR, (date(2024, 12, 1), WINTER[1]), "overlap"),
        (YEAR, WINTER[::-1], "ends before"),
        (YEAR, (date(2030, 1, 1), date(2030, 6, 1)), "0 after"),
        ((date(2024, 4, 1), YEAR[1]), WINTER, "lacks the second one's time of year"),
        (YEAR, (date(2025, 4, 1), date(2025, 5, 31)), r"doubtful \(stuck meter"),
    ],
)
def test_refusals(office, before, after, message):
    days = office(days=517)
    days.kwh[456:] = 0
    with pytest.raises(InputError, match=message):
        compare(days, POWER, before, after)


def test_periods_lie_within_a_year_of_the_change_and_within_the_readings():
    assert periods_around(date(2022, 1, 1), date(2024, 3, 31), date(2024, 1, 1)) == (
        (date(2023, 1, 1), date(2023, 12, 31)),
        (date(2024, 1, 1), date(2024, 3, 31)),
    )


def test_guideline_14_by_hand():
    # Residuals of +-10 about 100 that alternate, so that no allowance is made for autocorrelation.
    found = guideline14(np.tile([90.0, 110.0], 6), np.full(12, 100.0), parameters=2, later_readings=12)
    cv_rmse = (1200 / 10) ** 0.5 / 100
    assert (found.cv_rmse, found.nmbe) == pytest.approx((cv_rmse, 0))
    assert found.uncertainty_share == pytest.approx(
        1.812 * 1.26 * cv_rmse * ((1 + 2 / 12) / 12) ** 0.5, rel=1e-3
    )
