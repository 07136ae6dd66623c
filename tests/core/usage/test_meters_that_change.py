"""Meters that are late, die, arrive or are replaced, on estates whose load never changes."""

from datetime import date

import numpy as np
import pytest

from core import store, usage
from core.buildings.assessment import appraise
from core.buildings.circumstances import Circumstances
from core.buildings.sites import iter_sites
from core.buildings.verification import compare
from core.errors import InputError
from core.usage import Period, Selection
from core.usage.summary import caveats
from tests.core.usage.site import hourly, monthly_bills, stored

HALL = {"building": "hall"}
GAS = {"fuel": "gas"}


def steady(first, days, kw):
    return hourly(first, days, kw * np.random.default_rng(0).normal(1, 0.01, days * 24))


def statement(period=None, **chosen):
    return usage.statement(store.dataset("site"), Selection(**chosen), period)


def history():
    return next(iter_sites(store.dataset("site")))[1]


def test_a_quarterly_bill_that_is_not_yet_due_is_estimated_and_forecast():
    quarters = np.diff(np.arange("2024-01", "2025-11", 3, "datetime64[M]").astype("datetime64[D]")).astype(
        int
    )
    stored(
        **{name: (hourly("2024-01-01", 700, 1), {}) for name in "ab"},
        boiler=(monthly_bills("2024-01", 1000 * quarters, 100 * quarters, months=3), GAS),
    )
    assert statement(Period.month(2025, 11), fuel="gas").total("estimated") == pytest.approx(30_000)
    assert usage.forecast(statement(fuel="gas"), "use").outturn().expected == pytest.approx(365_000, rel=1e-3)


def test_a_meter_that_dies_beside_another_is_no_saving_until_it_is_said_to_be_gone():
    periods = (date(2023, 10, 1), date(2024, 9, 30)), (date(2024, 10, 1), date(2024, 12, 31))
    stored(a=(steady("2023-01-01", 731, 10), HALL), b=(steady("2023-01-01", 639, 30), HALL))
    with pytest.raises(InputError, match="starts or stops by 2024-10-01"):
        compare(history(), Circumstances(), *periods)
    year = statement(Period.year(2024))
    assert usage.bridge(year, "use").shares["like_for_like"] == pytest.approx(1 / 273, abs=1e-3)  # a leap day
    assert any("Readings stopped" in line for line in caveats(year))
    assert not any("Readings stopped" in line for line in caveats(statement(Period.year(2023))))

    stored(b=(steady("2023-01-01", 639, 30), {"in_service_to": "2024-09-30"}))
    assert compare(history(), Circumstances(), *periods).avoided_share == pytest.approx(0.75, abs=0.01)
    assert not any("Readings stopped" in line for line in caveats(statement(Period.year(2024))))


@pytest.mark.parametrize(("kw", "days"), [(30, 243), (0.2, 365)])
def test_a_second_meter_s_arrival_is_no_rise_in_base_load(kw, days):
    stored(a=(steady("2023-01-01", 365, 10), HALL), b=(steady("2023-09-01", 122, kw), HALL))
    year = appraise(history(), Circumstances(), date(2023, 12, 31))[0].year
    assert (year.days, year.rise) == (days, None)


@pytest.mark.parametrize("count", [1, 3])
def test_a_building_that_opens_within_a_month_is_like_for_like_on_any_number_of_meters(count):
    wing = {f"m{number}": (hourly("2022-06-21", 406, 30 / count), HALL) for number in range(count)}
    stored(old=(hourly("2022-01-01", 577, 5), {}), **wing)
    found = usage.bridge(statement(Period.month(2023, 6)), "use")
    assert (found.total["joined"], found.total["rest"]) == pytest.approx((20 * 720, 0), abs=1e-6)


def test_the_weeks_between_an_old_meter_and_its_successor_are_a_gap():
    stored(old=(hourly("2022-01-01", 516, 50), HALL), new=(hourly("2023-06-22", 193, 50), HALL))
    june = statement(Period.month(2023, 6))
    assert (june.total("metered"), june.total("estimated")) == pytest.approx((9 * 1200, 21 * 1200))
    assert usage.bridge(june, "use").total["left"] == pytest.approx(0)
    assert not history().metering.any()
