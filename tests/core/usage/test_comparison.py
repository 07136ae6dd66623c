from datetime import date, timedelta

import numpy as np
import pytest

from core import store, tariffs, usage
from core.store import Series
from core.usage import Period, Selection
from core.usage.comparison import STEPS, drivers
from core.usage.ledger import MEASURES
from tests.core.usage.site import flat, hourly, stored

DAY = 86400


def bridge(period, measure="use", **chosen):
    return usage.bridge(usage.statement(store.dataset("site"), Selection(**chosen), period), measure)


def test_each_cause_lands_in_its_own_step():
    """2022 is 2 °C colder. `hall` heats at 10 kWh a degree day, and `shed` halves its use."""
    celsius = np.tile(8 - 5 * np.cos(np.arange(365) * 2 * np.pi / 365), 2) - np.repeat([0, 2], 365)
    days = hourly("2021-01-01", 730, celsius, DAY)
    gas = {"fuel": "gas"}
    site = stored(
        celsius=Series(days.start + DAY // 2, 0 * days.seconds, celsius),
        hall=(hourly("2021-01-01", 730, 10 * (12 - celsius).clip(0) + 5, DAY), gas),
        shed=(hourly("2021-01-01", 730, np.repeat([20, 10], 365), DAY), gas),
        sold=(hourly("2021-01-01", 365, 3, DAY), gas),
        built=(hourly("2022-07-01", 184, 7, DAY), gas),
    )
    colder = 10 * np.diff((12 - celsius).clip(0).reshape(2, -1).sum(axis=1))[0]
    use = bridge(Period.year(2022)).total
    assert [use[step] for step in ("left", "joined", "price")] == pytest.approx([-1095, 1288, 0])
    assert [use["weather"], use["rest"]] == pytest.approx([colder, -3650], abs=0.03 * colder)
    assert list(drivers(usage.statement(site, period=Period.year(2022)), "use").index[:2]) == ["hall", "shed"]

    for name, rate, first in (("Old", 0.05, None), ("New", 0.08, date(2022, 1, 1))):
        tariffs.add("site", flat(name, rate, fuel="gas", standing_per_day=1))
        tariffs.assign("site", name, first=first)
    cost = bridge(Period.year(2022), "cost").total
    assert cost["price"] == pytest.approx(0.03 * (use["now"] - use["joined"]))
    assert [cost["weather"], cost["rest"]] == pytest.approx([0.05 * use["weather"], 0.05 * use["rest"]])
    assert cost["left"] == pytest.approx(-1095 * 0.05 - 365)


def test_a_replaced_meter_is_like_for_like():
    own = {"building": "hall"}
    stored(old=(hourly("2021-01-01", 400, 10, DAY), own), new=(hourly("2022-02-05", 330, 10, DAY), own))
    assert bridge(Period.year(2022)).shares == pytest.approx(
        dict.fromkeys(("change", "like_for_like", "weather_adjusted"), 0)
    )


def test_only_what_has_a_year_before_on_record_is_compared():
    stored(hall=(hourly("2021-06-20", 560, 10, DAY), {}))
    found = bridge(Period.year(2022))
    assert (found.period.first, found.shares["change"]) == (date(2022, 7, 1), 0)
    assert np.isnan(bridge(Period.year(2021)).shares["change"])


def test_a_year_so_far_is_held_against_the_same_days():
    site = stored(hall=(hourly("2022-01-01", 365 + 40, 10, DAY), {}))
    assert usage.latest_year(site) == Period(date(2023, 1, 1), date(2023, 2, 9))
    assert bridge(usage.latest_year(site)).total["before"] == 400


@pytest.mark.parametrize("last", [date(2024, 2, 28), date(2024, 2, 29), date(2025, 2, 28), date(2025, 3, 9)])
def test_the_bridge_adds_up_to_both_totals_around_a_leap_day(last):
    rng = np.random.default_rng(last.day)
    site = stored(
        hall=(hourly("2023-01-01", 820, rng.random(820) + 1, DAY), {}),
        shed=(hourly("2024-02-20", 300, rng.random(300) + 1, DAY), {}),
    )
    period = Period(last - timedelta(20), last)
    now, before = (usage.statement(site, period=each) for each in (period, period.year_before))
    for measure in MEASURES:
        total = usage.bridge(now, measure).total
        assert [total["before"], total["now"]] == pytest.approx([before.total(measure), now.total(measure)])
        assert total["before"] + sum(total[step] for step in STEPS) == pytest.approx(total["now"], rel=1e-12)


def test_every_bridge_of_the_estate_adds_up(estate):
    yearly = usage.statement(estate).rows("year").assign(use=lambda rows: rows["metered"] + rows["estimated"])
    yearly = yearly.groupby(["fuel", "period"])[list(MEASURES)].sum()
    for (fuel, year), wanted in yearly.drop("2018", level="period").iterrows():
        for measure in MEASURES:
            total = usage.bridge(
                usage.statement(estate, Selection(fuel), Period.year(int(year))), measure
            ).total
            before = yearly.at[(fuel, str(int(year) - 1)), measure]
            assert before + sum(total[step] for step in STEPS) == pytest.approx(wanted[measure], rel=1e-12)
