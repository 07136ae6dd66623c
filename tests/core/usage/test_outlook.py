from datetime import date

import numpy as np
import pytest

from benchmarks.usage_forecast import backtest, scores
from core import meters, store, tariffs, usage
from core.errors import InputError
from core.ingest.meters.editing import describe_building
from core.usage.targets import Target, progress_table, remove_target, set_target, targets
from tests.core.usage.site import flat, hourly, stored

DAY = 86400


def now(**settings):
    return usage.statement(store.dataset("site"), **settings)


@pytest.fixture
def site():
    """To the end of June 2023. `hall` uses twice as much from October to March, and `sold` has left."""
    months = (
        np.arange("2021-01-01", "2023-07-01", dtype="datetime64[D]").astype("datetime64[M]").astype(int) % 12
    )
    return stored(
        {"hall": {"site": "North"}, "sold": {"site": "South"}},
        hall=(hourly("2021-01-01", len(months), np.where((months < 3) | (months > 8), 20, 10), DAY), {}),
        sold=(hourly("2021-01-01", 500, 5, DAY), {}),
    )


def test_the_forecast_keeps_the_seasons_and_drops_who_has_left(site):
    this_year, next_year = (usage.forecast(now(), "use").outturn(year) for year in (0, 1))
    assert [this_year.so_far, this_year.expected, next_year.expected] == pytest.approx([2710, 5470, 5490])
    assert this_year.so_far < this_year.low < this_year.expected < this_year.high
    assert next_year.high - next_year.low > this_year.high - this_year.low


def test_the_budget_is_at_the_latest_prices(site):
    for name, rate, first in (("Old", 0.1, None), ("New", 0.3, date(2023, 6, 1))):
        tariffs.add("site", flat(name, rate, standing_per_day=1))
        tariffs.assign("site", name, first=first)
    assert usage.forecast(now(), "cost").outturn(1).expected == pytest.approx(5490 * 0.3 + 366)


def put_on(tariff, prices=None, **whom):
    tariffs.add("site", tariff, prices)
    tariffs.assign("site", tariff.name, **whom)


def expected(measure="cost", **chosen):
    found = usage.forecast(now(selection=usage.Selection(**chosen)), measure)
    return [found.outturn(year).expected for year in (0, 1)]


def test_tariffs_that_are_still_to_start_are_foreseen(site):
    put_on(flat("Old", 0.1, standing_per_day=1))
    put_on(flat("Next", 0.3, standing_per_day=2), first=date(2023, 12, 17))
    put_on(flat("Brief", 0.5, tax=0.2), meter="hall", first=date(2024, 6, 1), last=date(2024, 6, 30))
    this_year = 5170 * 0.1 + 350 + 300 * 0.3 + 15 * 2
    assert expected() == pytest.approx([this_year, 5190 * 0.3 + 336 * 2 + 300 * 0.6])


def test_a_coming_tariff_prices_only_its_own_meter_by_its_hours_and_peaks():
    by_day = np.tile([1] * 12 + [3] * 12, 730)
    stored(
        a=(hourly("2022-01-01", 730, by_day), {"building": "hall"}),
        b=(hourly("2022-01-01", 730, 1), {"building": "hall"}),
        sub=(hourly("2022-01-01", 730, 0.5), {"building": "hall", "parent": "a"}),
    )
    put_on(flat("Old", 0.1))
    bands = [{"name": "Night", "rate": 0.2, "times": [{"end": "12:00"}]}, {"rate": 0.4}]
    put_on(flat("New", 0, energy=bands, demand=[{"rate": 10}]), meter="a", first=date(2024, 1, 1))
    assert expected()[1] == pytest.approx(366 * (12 * 0.2 + 36 * 0.4 + 24 * 0.1) + 12 * 30)
    assert expected(meter="sub")[1] == pytest.approx(366 * 6 * (0.2 + 0.4))


def test_coming_hourly_prices_count_as_far_as_they_reach(site):
    put_on(flat("Old", 0.1))
    put_on(flat("Spot", 0), hourly("2024-01-01", 31, 0.4), first=date(2024, 1, 1))
    assert expected()[1] == pytest.approx(620 * 0.4 + 4870 * 0.1)


def test_carbon_is_forecast_at_each_years_own_factor(site):
    for year, kg in ((2022, 0.4), (2023, 0.2), (2024, 0.1)):
        tariffs.set_factor("site", "electricity", kg, year)
    assert expected("kg_co2") == pytest.approx([5470 * 0.2, 5490 * 0.1])


def test_a_target_stays_listed_when_its_group_has_emptied(site):
    set_target("site", Target.of({"measure": "cost", "year": 2023, "limit": 1, "group": "North"}))
    describe_building("site", "hall", {"site": "East"})
    assert progress_table(now())["status"].tolist() == ["No buildings"]


def test_a_forecast_as_of_a_day_knows_nothing_later(site):
    before = usage.forecast(now(until=date(2022, 3, 31)), "use").outturn()
    stored(hall=(hourly("2022-04-01", 400, 999, DAY), {}))
    assert usage.forecast(now(until=date(2022, 3, 31)), "use").outturn() == before
    with pytest.raises(InputError, match="twelve months"):
        usage.forecast(now(until=date(2021, 9, 30)), "use")


def test_targets_are_judged_by_the_band(site):
    power = {"fuel": "Electricity", "group": "north"}
    for stated in (
        {"year": 2022, "limit": 5000},
        {"year": 2023, "limit": 5480},
        {"year": 2024, "limit": 9000},
        {"year": 2031, "cut": 0.5, "base_year": 2021},
        {"year": 2032, "cut": 0.5, "base_year": 2019},
    ):
        last = set_target("site", Target.of(power | stated))
    found = progress_table(now())
    assert found["status"].tolist() == [
        "Missed",
        "Too close to call",
        "On track",
        "Off track",
        "Too few readings",
    ]
    assert found["allowed"][3] == pytest.approx(5470 * 0.9)
    remove_target("site", last.id)
    assert len(targets(store.dataset("site"))) == 4


def test_a_group_sees_only_targets_of_its_own(site):
    for whom in ({}, {"group": "North"}, {"group": "South"}, {"building": "hall"}, {"building": "sold"}):
        set_target("site", Target.of({"measure": "cost", "year": 2023, "limit": 1, **whom}))
    seen = targets(meters.limited_to(store.dataset("site"), ("North",)))
    assert {each.group or each.building for each in seen} == {"North", "hall"}


def test_on_the_estate_the_outturn_beats_last_years_total_and_the_band_holds(estate):
    rows = backtest(estate).query("building != ''")
    for _, own in rows.groupby("year"):
        found = scores(own)
        assert found["error"] < 2 / 3 * found["last year's"]
        assert 0.7 <= found["in the band"] <= 0.9
