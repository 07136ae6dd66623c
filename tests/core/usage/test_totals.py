from datetime import date

import numpy as np
import pandas as pd
import pytest

from core import store, tariffs, usage
from core.errors import InputError
from core.meters.storage import Quantities
from core.usage import Period, Selection
from core.usage.bill_check import UNCHECKED
from core.usage.summary import caveats, over_time
from tests.core.usage.site import flat, hourly, monthly_bills, stored


def rows(by="month", period=None, **chosen):
    return usage.statement(store.dataset("site"), Selection(**chosen), period).rows(by)


def priced(tariff, **whom):
    tariffs.add("site", tariff)
    tariffs.assign("site", tariff.name, **whom)


def test_metered_totals_equal_pandas_on_the_raw_estate_files(estate, shared_data):
    import zipfile

    found = usage.statement(estate).rows().set_index(["building", "fuel", "period"])["metered"].sort_index()
    with zipfile.ZipFile(shared_data / "estate/cambridge_2018_2022.zip") as archive:
        for name in archive.namelist():
            folder, fuel, _ = name.split("/")
            raw = pd.read_csv(archive.open(name), index_col=0).iloc[:, 0]
            local = pd.to_datetime(raw.index, utc=True).tz_convert("Europe/London").tz_localize(None)
            wanted = raw.groupby(local.to_period("M")).sum()
            own = found[folder.rpartition("_")[2], fuel]
            assert own[wanted.index.astype(str)].to_numpy() == pytest.approx(wanted.to_numpy(), abs=1e-3), (
                name
            )


def test_months_and_any_dates_follow_the_buildings_clock():
    stored(hall=(hourly("2024-03-01", 245, 1, zone="Europe/Paris"), {"timezone": "Europe/Paris"}))
    assert rows().set_index("period")["metered"][["2024-03", "2024-04", "2024-10"]].tolist() == [
        743,
        720,
        745,
    ]
    assert rows(period=Period(date(2024, 3, 30), date(2024, 4, 2)))["metered"].tolist() == [47, 48]


def test_a_year_may_start_in_any_month():
    stored(hall=(hourly("2024-03-01", 61, 1), {}))
    tariffs.set_accounts("site", year_starts=4)
    assert rows("year")[["period", "metered"]].to_numpy().tolist() == [["2023/24", 744], ["2024/25", 720]]


def test_nothing_counts_twice_and_fuels_stay_apart():
    month = "2024-06-01", 30
    own = {"building": "hall"}
    stored(
        {"hall": {"area_m2": 100}},
        main=(hourly(*month, 10), own),
        kitchen=(hourly(*month, 4), own | {"parent": "main"}),
        export=(hourly(*month, 1), own | {"direction": "fed_in"}),
        solar=(hourly(*month, 3), own | {"direction": "generated"}),
        tap=(hourly(*month, 0.5), own | {"fuel": "water", "stated_unit": "m3"}),
    )
    priced(flat("Power", 0.2, standing_per_day=1, feed_in=0.05), meter="main")
    power, water = rows().to_dict("records")
    wanted = {
        "metered": 7200,
        "cost": 1470,
        "fed_in": 720,
        "generated": 2160,
        "feed_in_income": 36,
        "use_per_m2": 72,
    }
    assert {field: power[field] for field in wanted} == pytest.approx(wanted)
    assert (water["unit"], water["metered"], water["cost"]) == ("m3", 360, water["example_cost"])
    assert rows(meter="kitchen")["cost"].tolist() == pytest.approx([576])
    bill = usage.bill(store.dataset("site"), "hall", tariffs.book(store.dataset("site")).tariffs[0])
    assert bill.months["total"].tolist() == pytest.approx([1470 - 36])


@pytest.mark.parametrize("lost", ["rows", "zeros"])
def test_a_gap_is_estimated_from_the_kind_of_day_and_hour(lost):
    hours = pd.date_range("2024-01-01", periods=24 * 120, freq="h")
    kwh = np.where((hours.day_of_week < 5) & (hours.hour >= 8) & (hours.hour < 18), 30.0, 5.0)
    gap = (hours >= "2024-02-06 12:00") & (hours < "2024-02-16")
    readings = hourly("2024-01-01", 120, kwh * ~gap)
    stored(hall=(readings[~gap] if lost == "rows" else readings, {}))
    february = rows().iloc[1]
    assert february["metered"] == pytest.approx(kwh[(hours.month == 2) & ~gap].sum())
    assert february["estimated"] == pytest.approx(kwh[gap].sum(), rel=1e-6)


def test_zeros_are_true_for_gas_under_solar_panels_and_for_a_meter_that_is_off_every_day():
    by_night = np.tile(np.arange(24) < 8, 60)
    stored(
        boiler=(hourly("2024-01-01", 60, np.arange(1440) < 700), {"fuel": "gas"}),
        hall=(hourly("2024-01-01", 60, np.arange(1440) // 8 != 100), {}),
        solar=(hourly("2024-01-01", 60, 1), {"building": "hall", "direction": "generated"}),
        floodlights=(hourly("2024-01-01", 60, by_night), {}),
    )
    assert not rows()["estimated"].any()


def test_a_meter_of_nothing_but_zeros_is_named():
    site = stored(hall=(hourly("2024-01-01", 60, 0), {}))
    assert any("Only zeros" in line for line in caveats(usage.statement(site)))


def test_a_late_meter_is_estimated_but_one_that_left_or_was_replaced_is_not():
    steady = {name: (hourly("2024-01-01", 182, 1), {}) for name in "abc"}
    stored(
        **steady,
        late=(hourly("2024-01-01", 172, 1), {}),
        gone=(hourly("2024-01-01", 60, 1), {}),
        old=(hourly("2024-01-01", 172, 1), {"building": "hall"}),
        new=(hourly("2024-06-21", 10, 1), {"building": "hall"}),
    )
    found = rows("year").set_index("building")
    assert found["estimated"][["late", "gone", "hall"]].tolist() == pytest.approx([240, 0, 0])
    assert found.at["hall", "metered"] == 182 * 24


def test_a_day_costs_its_bill_or_else_its_tariff_or_else_an_example_that_says_so():
    held = Quantities(hourly("2023-01-01", 90, 1), bills=monthly_bills("2023-01", [744], [500]))
    stored(boiler=(held, {"fuel": "gas"}))
    priced(flat("Gas", 0.1, fuel="gas"), last=date(2023, 2, 28))
    found = rows()
    assert found["metered"].tolist() == [744, 672, 744]
    assert found["cost"].tolist() == pytest.approx([500, 67.2, 744 * 0.07])
    assert found["example_cost"].tolist() == pytest.approx([0, 0, 744 * 0.07])
    assert any("example prices" in line for line in caveats(usage.statement(store.dataset("site"))))


def test_a_change_of_tariff_within_a_month():
    stored(hall=(hourly("2024-06-01", 30, 1), {}))
    priced(flat("Old", 0.1, standing_per_month=30))
    priced(flat("New", 0.2, standing_per_month=60), first=date(2024, 6, 11))
    assert rows()["cost"].tolist() == pytest.approx([240 * 0.1 + 10 + 480 * 0.2 + 40])


def test_bills_in_a_second_currency_are_named_and_not_added():
    stored(hall=(monthly_bills("2024-01", [1000], [999]), {"currency": "USD", "fuel": "gas"}))
    tariffs.set_accounts("site", "GBP")
    found = usage.statement(store.dataset("site"))
    assert found.total("cost") == found.total("example_cost") == pytest.approx(70)
    assert any("USD, a second currency" in line for line in caveats(found))


def test_hourly_emission_factors_give_way_to_yearly_ones_where_they_end():
    stored(hall=(hourly("2024-06-01", 30, np.tile([0, 2], 360) + 1), {}))
    tariffs.set_factor("site", "electricity", 0.5)
    tariffs.add_hourly_factors("site", "electricity", hourly("2024-06-01", 10, np.tile([0.4, 0.2], 120)))
    assert rows().loc[0, ["kg_co2", "example_kg_co2"]].tolist() == pytest.approx(
        [120 * (0.4 + 0.6) + 960 * 0.5, 0]
    )


def test_per_floor_area_leaves_out_buildings_without_one():
    site = stored(
        {"hall": {"area_m2": 100}},
        hall=(hourly("2024-06-01", 30, 1), {}),
        shed=(hourly("2024-06-01", 30, 9), {}),
    )
    found = usage.statement(site)
    assert over_time(found, found.period, "use", "month", per_m2=True)["total"].tolist() == [7.2]


@pytest.mark.parametrize(
    ("chosen", "period", "message"),
    [
        ({"building": "hal"}, None, "no building called “hal”"),
        ({"fuel": "gas"}, None, "meter for gas"),
        ({}, Period.year(2020), "2024-06-01 to 2024-06-30"),
    ],
)
def test_what_the_dataset_lacks_is_named(chosen, period, message):
    stored(hall=(hourly("2024-06-01", 30, 1), {}))
    with pytest.raises(InputError, match=message):
        rows(period=period, **chosen)


def test_zeros_that_come_back_every_winter_are_true_but_an_outage_is_not():
    hours = pd.date_range("2022-01-01", periods=730 * 24, freq="h")
    summer = (hours.month >= 5) & (hours.month <= 9)
    outage = (hours >= "2023-07-01") & (hours < "2023-07-11")
    stored(lido=(hourly("2022-01-01", 730, 40 * (summer & ~outage)), {}))
    estimated = rows().set_index("period")["estimated"]
    assert list(estimated.index[estimated > 0]) == ["2023-07"]


@pytest.mark.parametrize(("billed", "month"), [(15_120, 15_120), (93_000, 3600 + 48_000)])
def test_a_gap_gets_what_the_readings_leave_of_a_bill_that_they_can_belong_to(billed, month):
    stored(hall=(Quantities(hourly("2023-03-01", 15, 10), bills=monthly_bills("2023-03", [billed], [1])), {}))
    assert rows()["metered"].tolist() == pytest.approx([month])


@pytest.mark.parametrize(
    ("demand_kw", "verdicts"),
    [([80, 60], {"Agrees"}), ([80, 20], {"Agrees", "Costs more than the tariff"}), (np.nan, {UNCHECKED})],
)
def test_a_bill_s_demand_charge_is_checked_by_its_stated_demand_or_not_at_all(demand_kw, verdicts):
    site = stored(shop=(monthly_bills("2023-01", [9000, 8000], [1700, 1400], demand_kw=demand_kw), {}))
    priced(flat("Contract", 0.1, demand=[{"rate": 10}]))
    assert set(usage.statement(store.dataset(site.name)).bills["verdict"]) == verdicts
