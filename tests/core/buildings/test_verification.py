from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from core.buildings.schedule import Schedule
from core.buildings.verification import compare, periods_around
from core.errors import InputError

SCHEDULE = Schedule(((8, 18),) * 5 + (None, None))
YEAR = date(2024, 1, 1), date(2024, 12, 31)
WINTER = date(2025, 1, 1), date(2025, 3, 31)


def test_a_cut_is_found_although_a_cold_winter_raised_consumption(office):
    days = office(days=456, heating=10)
    days.kwh[366:] += 10 * 5 / 24
    days.temperature[366:] -= 5
    truth = 0.1 * days.kwh[366:].sum()
    days.kwh[366:] *= 0.9
    found = compare(days, SCHEDULE, YEAR, WINTER)
    assert found.actual.mean() > days.daily[:366].mean()
    assert found.avoided_kwh == pytest.approx(truth, rel=0.1)
    assert found.avoided_kwh > found.margin_kwh


def test_weekdays_are_aligned(office):
    found = compare(office(days=456), SCHEDULE, YEAR, (date(2025, 1, 4), date(2025, 1, 12)))
    assert found.expected == pytest.approx([240, 240, 440, 440, 440, 440, 440, 240, 240], rel=0.01)


def test_the_band_holds_the_truth_about_nine_times_in_ten(office):
    from scipy.signal import lfilter

    days, rng = office(days=180, noise=0), np.random.default_rng(0)
    periods = periods_around(date(2024, 1, 1), date(2024, 6, 28), date(2024, 5, 1))
    days = replace(days, temperature=rng.normal(10, 5, 180))
    inside = []
    for _ in range(150):
        drift = lfilter([0.3], [1, -0.6], rng.standard_normal(180))
        found = compare(replace(days, kwh=days.kwh + drift[:, None]), SCHEDULE, *periods)
        inside.append(abs(found.avoided_kwh) < found.margin_kwh)
    assert 0.8 <= np.mean(inside) <= 0.98


def test_says_when_it_cannot_tell(office):
    days = office(days=456)
    erratic = replace(days, kwh=days.kwh * np.random.default_rng(0).lognormal(0, 0.5, (456, 1)))
    summer = date(2024, 6, 1), date(2024, 8, 31)
    without_weather = replace(days, temperature=np.full(456, np.nan))
    assert "CV(RMSE)" in compare(erratic, SCHEDULE, YEAR, WINTER).doubt
    assert "never saw" in compare(days, SCHEDULE, summer, WINTER).doubt
    assert "time of year" in compare(without_weather, SCHEDULE, summer, WINTER).doubt
    whole_year = compare(without_weather, SCHEDULE, YEAR, WINTER)
    assert (whole_year.doubt, whole_year.weather_adjusted) == ("", False)


@pytest.mark.parametrize(
    ("after", "message"),
    [((date(2024, 12, 1), WINTER[1]), "overlap"), ((date(2030, 1, 1), date(2030, 6, 1)), "0 after")],
)
def test_bad_periods(office, after, message):
    with pytest.raises(InputError, match=message):
        compare(office(days=456), SCHEDULE, YEAR, after)


def test_default_periods_keep_a_full_first_year():
    assert periods_around(date(2023, 1, 1), date(2024, 3, 31)) == (
        (date(2023, 1, 1), date(2023, 12, 31)),
        (date(2024, 1, 1), date(2024, 3, 31)),
    )
