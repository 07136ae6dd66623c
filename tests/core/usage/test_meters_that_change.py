"""Meters that are late, die, arrive or are replaced, on estates whose load never changes."""

from datetime import date

import numpy as np
import pytest

from core import changes, meters, store, tariffs, usage
from core.buildings.assessment import appraise
from core.buildings.circumstances import Circumstances
from core.buildings.sites import iter_sites
from core.buildings.verification import compare
from core.errors import InputError
from core.meters.inventory import inventory
from core.meters.storage import Quantities
from core.store import Series
from core.usage import Period, Selection, what_if
from core.usage.summary import caveats
from tests.core.usage.site import flat, hourly, monthly_bills, stored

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
    assert usage.forecast(statement(fuel="gas"), "cost").outturn(1).expected == pytest.approx(
        36_500, rel=1e-3
    )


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


@pytest.mark.parametrize(("kw", "days"), [(30, 122), (0.2, 365)])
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


def test_a_new_meter_keeps_its_building_s_tariff_and_ratchet():
    stored(old=(hourly("2023-01-01", 166, np.where(np.arange(166 * 24) == 300, 200, 50)), HALL))
    contract = flat("Contract", 0.1, demand=[{"rate": 10}], ratchet={"share": 0.8})
    for tariff, whom in ((flat("Default", 0.4), {}), (contract, HALL)):
        tariffs.add("site", tariff)
        tariffs.assign("site", tariff.name, **whom)
    site = stored(new=(hourly("2023-06-16", 199, 50), HALL))
    july = 744 * 50 * 0.1 + 160 * 10
    assert statement(Period.month(2023, 7)).total("cost") == pytest.approx(july)
    assert usage.bill(site, "hall", contract).months["demand"].tolist() == pytest.approx([2000] + [1600] * 11)
    kwh = 8760 * 50 + 150
    offers = what_if.offers(statement()).set_index("tariff")["cost"].to_dict()
    assert offers == pytest.approx({"Contract": kwh * 0.1 + 19_600, "Default": kwh * 0.4})


@pytest.mark.parametrize(("main_kw", "estimated"), [(75, 75 * 8760), (700, 0)])
def test_sub_meters_that_explain_a_newer_parent_stand_in_for_its_earlier_years(main_kw, estimated):
    part = HALL | {"parent": "main"}
    site = stored(
        east=(hourly("2022-01-01", 730, 40), part),
        west=(hourly("2022-01-01", 730, 30), part),
        main=(hourly("2023-01-01", 365, main_kw), HALL),
    )
    assert (statement().total("metered"), statement().total("estimated")) == pytest.approx(
        (main_kw * 8760, estimated)
    )
    assert meters.building_days(site, "hall").metered.sum() == pytest.approx(main_kw * 8760 + estimated)
    listed = inventory(site).loc["main"]
    assert (listed["total"], listed["unexplained"]) == pytest.approx((main_kw * 8760, (main_kw - 70) * 8760))


@pytest.mark.parametrize("parent", ["old", "new"])
def test_sub_meters_do_not_stand_in_during_another_main_s_time(parent):
    stored(
        old=(hourly("2022-01-01", 365, 10), HALL),
        new=(hourly("2023-01-01", 365, 10), HALL),
        part=(hourly("2022-01-01", 730, 9), HALL | {"parent": parent}),
    )
    assert (statement().total("metered"), statement().total("estimated")) == pytest.approx((175_200, 0))


def test_sub_meters_stand_in_although_one_was_replaced_and_a_small_one_came_later():
    part = HALL | {"parent": "main"}
    stored(
        main=(hourly("2023-01-01", 365, 10), HALL),
        old=(hourly("2022-01-01", 181, 9), part),
        new=(hourly("2022-07-01", 549, 9), part),
        kettle=(hourly("2023-06-01", 214, 0.2), part),
    )
    assert statement(Period.year(2022)).total("estimated") == pytest.approx(87_600)


@pytest.mark.parametrize(("new_kw", "estimated"), [(1, 20 * 24 * 50), (50, 0)])
def test_only_a_meter_that_takes_up_the_load_replaces_a_silent_one(new_kw, estimated):
    site = stored(
        main=(steady("2023-01-01", 365, 50), HALL),
        old=(steady("2023-01-01", 345, 50), HALL),
        new=(steady("2023-12-12", 20, new_kw), HALL),
    )
    assert statement().total("estimated") == pytest.approx(estimated, rel=0.01)
    assert [change.kind for change in changes.week(site).changes] == ["silent"] * bool(estimated)


def test_a_replaced_meter_that_goes_on_sending_zeros_is_not_estimated():
    stored(
        old=(hourly("2023-01-01", 365, 10 * (np.arange(8760) < 345 * 24)), HALL),
        new=(hourly("2023-12-12", 20, 10), HALL),
    )
    assert statement().total("use") == pytest.approx(87_600)


def test_a_small_silent_meter_hides_no_rise_and_a_large_one_is_never_a_fall():
    main = steady("2023-01-01", 365, 20 + 8 * (np.arange(8760) >= 243 * 24))
    site = stored(main=(main, HALL), hut=(steady("2023-01-01", 151, 0.3), HALL))
    found = {change.kind: change.since for change in changes.week(site, date(2023, 9, 20)).changes}
    assert found == {"rise": date(2023, 9, 1), "silent": date(2023, 6, 1)}
    barn = {"building": "barn"}
    site = stored(rest=(steady("2023-01-01", 365, 10), barn), gone=(steady("2023-01-01", 90, 50), barn))
    assert [change.building for change in changes.week(site, date(2023, 11, 1)).changes] == ["hall"] * 2


def test_a_chiller_rests_in_winter_without_being_estimated_or_called_silent_again():
    month = (np.datetime64("2022-01-01T00") + np.arange(730 * 24)).astype("datetime64[M]").astype(int) % 12
    chiller = steady("2022-01-01", 730, 20 * ((month >= 4) & (month < 9)))
    stored(main=(steady("2022-01-01", 730, 10), HALL), chiller=(chiller[: 365 * 24], HALL))
    assert statement(Period.year(2022)).total("estimated") == 0
    site = stored(chiller=(chiller, HALL))
    assert "silent" not in {change.kind for change in changes.week(site, date(2023, 10, 12)).changes}


def test_summer_readings_leave_a_year_s_gas_bill_whole():
    stored(
        boiler=(
            Quantities(hourly("2023-06-01", 122, 1), bills=monthly_bills("2023-01", [500_000], [1], 12)),
            GAS,
        )
    )
    assert statement().total("metered") == pytest.approx(500_000)


def test_a_year_of_heating_is_filled_by_the_weather_of_the_days_that_it_lacks():
    celsius = 10 - 10 * np.cos(np.arange(8760) // 24 * 2 * np.pi / 365)
    kwh = 1 + 5 * (15.5 - celsius).clip(0)
    year = hourly("2023-01-01", 365, kwh)
    site = stored(boiler=(year[90 * 24 :], GAS), celsius=Series(year.start + 1800, 0 * year.seconds, celsius))
    assert meters.annual_use(meters.building_days(site, "boiler"), 1).kwh == pytest.approx(
        kwh.sum(), rel=0.01
    )


def test_a_net_meter_s_sunny_hours_rise_every_autumn_and_that_is_no_change():
    hours = np.arange(730 * 24)
    sun = np.sin((hours % 24 - 6) / 12 * np.pi).clip(0) * (1 - 0.8 * np.cos(hours * 2 * np.pi / 8760))
    net = steady("2022-01-01", 730, 10).value - 5 * sun
    site = stored(
        main=(hourly("2022-01-01", 730, net), HALL),
        roof=(
            hourly("2022-01-01", 730, 5 * sun * np.random.default_rng(1).normal(1, 0.01, len(sun))),
            HALL | {"direction": "generated"},
        ),
    )
    assert not changes.week(site).changes


@pytest.mark.parametrize("seed", range(12))
def test_any_mix_of_meters_counts_each_main_s_readings_once(seed):
    random = np.random.default_rng(seed)
    described = {}
    for number in range(6):
        first = np.datetime64("2022-01-01") + int(random.choice([0, 0, 200, 365, 380, 700]))
        days = int(random.choice([1, 15, 200, 365, 400]))
        kwh = random.choice([0, 1, 9, 10]) * (np.arange(days * 24) < random.choice([100, 10_000]))
        parent = {"parent": f"m{random.integers(number)}"} if number and random.random() < 0.4 else {}
        described[f"m{number}"] = hourly(first, days, kwh), HALL | parent
    site = stored(**described)
    found = statement()
    assert found.total("metered") == pytest.approx(
        sum(held.value.sum() for held, row in described.values() if "parent" not in row)
    )
    assert 0 <= found.total("estimated") < np.inf
    assert found.total("days") <= (found.period.last - found.period.first).days + 1 + 1e-6
    assert np.isfinite(list(usage.bridge(found, "cost").total.values())).all()
    assert len(meters.building_days(site, "hall").metering) > 0


def test_a_building_with_only_sub_meters_is_told_where_its_use_is_counted():
    stored(
        main=(hourly("2024-01-01", 31, 10), HALL),
        annex=(hourly("2024-01-01", 31, 2), {"building": "annex", "parent": "main"}),
    )
    with pytest.raises(InputError, match=r"only sub-meters.*“main”"):
        statement(building="annex")
    assert statement(meter="annex").total("use") == pytest.approx(31 * 24 * 2)
