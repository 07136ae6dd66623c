import numpy as np
import pandas as pd
import pytest

from core import store, tariffs, usage
from core.meters.storage import Quantities
from core.tariffs.examples import day_and_night
from core.usage import peaks, what_if
from tests.core.usage.site import flat, hourly, monthly_bills, stored


def now():
    return usage.statement(store.dataset("site"))


def test_peaks_at_each_meters_own_interval_and_together():
    zone = "Europe/London"
    hall, shed = hourly("2024-06-01", 30, 5, 900, zone), hourly("2024-06-01", 30, 10, zone=zone)
    hall.value[4 * 10 + 1] = 30  # 120 kW at 10:15 on the 1st
    hall.value[4 * 36 : 4 * 37] = 15  # 60 kW at noon on the 2nd
    shed.value[[5, 36]] = 70, 50
    stored(hall=(hall, {"timezone": zone, "capacity_kw": 100}), shed=(shed, {"timezone": zone}))
    own = peaks.meter_peaks(now())
    assert own.loc[0, ["kw", "at", "share", "months_over"]].tolist() == [
        120,
        pd.Timestamp("2024-06-01 10:15"),
        1.2,
        1,
    ]
    together = peaks.coincident_peaks(now()).iloc[0]
    assert together[["kw", "at", "minutes"]].tolist() == [110, pd.Timestamp("2024-06-02 12:00"), 60]
    assert peaks.contributions(now())[["building", "kw"]].to_numpy().tolist() == [["hall", 60], ["shed", 50]]


def test_what_a_lower_capacity_and_shaving_would_save():
    load = hourly("2023-01-01", 365, 100)
    load.value[[100, 101, 1000]] = 200, 150, 130  # two in January, one in February
    stored(hall=(load, {"capacity_kw": 500}))
    tariffs.add("site", flat("T", 0.2, demand=[{"rate": 10}], capacity_per_kw_day=0.1, tax=0.2))
    tariffs.assign("site", "T")
    found = what_if.lower_peaks(now(), 10).iloc[0]
    assert found[["shaved_kw", "needed_kw"]].tolist() == [100, 220]
    assert found["shaving_saves"] == pytest.approx((100 + 30) * 10 * 1.2)
    assert found["capacity_saves"] == pytest.approx(280 * 0.1 * 365 * 1.2)


def test_switching_is_ranked_on_each_buildings_own_year():
    at_night = np.tile(np.arange(24) < 6, 365)
    stored(
        bakery=(hourly("2023-01-01", 365, 1 + 9 * at_night), {}),
        office=(hourly("2023-01-01", 365, 10 - 9 * at_night), {}),
        new=(hourly("2023-12-01", 31, 1), {}),
    )
    tariffs.add("site", flat("Flat", 0.2))
    tariffs.add("site", day_and_night("Nights", 0.3, 0.1, 0, 6))
    tariffs.assign("site", "Flat")
    found = what_if.switching(now())
    assert found[["building", "tariff"]].to_numpy().tolist() == [["bakery", "Nights"], ["office", "Flat"]]
    assert found["saving"].tolist() == pytest.approx([365 * (60 * 0.1 - 18 * 0.1), 0])
    assert what_if.totals(now()).set_index("tariff")["cost"]["As now"] == pytest.approx(365 * 264 * 0.2)


def test_a_meter_without_hourly_readings_is_offered_no_tariff_that_turns_on_time():
    stored(hall=(monthly_bills("2023-01", [100] * 12, [np.nan] * 12), {}))
    tariffs.add("site", flat("Flat", 0.2))
    tariffs.add("site", day_and_night("Nights", 0.2, 0.1, 0, 6))
    assert what_if.offers(now())["tariff"].tolist() == ["Flat"]


def test_each_bill_is_held_against_the_meter_and_the_tariff():
    bills = monthly_bills("2023-01", [744, 900, 744, 720, 100], [179.8, 208, 250, np.nan, 51])
    stored(hall=(Quantities(hourly("2023-01-01", 120, 1), bills=bills), {}))
    assert now().bills.sort_values("first")["verdict"].iloc[-1] == "Nothing to check it against"
    tariffs.add("site", flat("T", 0.2, standing_per_day=1))
    tariffs.assign("site", "T")
    found = now().bills.sort_values("first")
    verdicts = ["Agrees", "Bills more than was metered", "Costs more than the tariff", "Agrees", "Agrees"]
    assert found["verdict"].tolist() == verdicts
    assert found["overcharge"].iloc[1:3].tolist() == pytest.approx([228 * 0.2, 70.2])
