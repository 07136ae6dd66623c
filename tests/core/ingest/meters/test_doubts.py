"""Invented files that look plain, and whose likeliest reading is wrong."""

import numpy as np
import pandas as pd
import pytest

from core.ingest.options import Question

TIMES = pd.date_range("2024-06-14", periods=48, freq="30min", name="time")
USE, OTHER, THIRD, FOURTH = np.random.default_rng(8).integers(100, 900, (4, len(TIMES)))
DAYLIGHT = TIMES[12:40]
BELL = (np.sin(np.linspace(0, np.pi, len(DAYLIGHT))) ** 2 * 3).round(3)


def csv(columns, times=TIMES):
    return pd.DataFrame(columns, times).to_csv()


def test_a_heading_that_holds_an_id_heads_readings(load):
    charging = np.where(USE > 700, OTHER, 0)
    found = load(csv({"Charger (ID 1)": charging, "Charger (ID 2)": THIRD}), unit="kWh")
    assert found.meters == ["Charger (ID 1)", "Charger (ID 2)"]
    assert found.total == charging.sum() + THIRD.sum()


def test_a_compound_word_for_production_is_generation(load):
    found = load(csv({"Netzbezug": USE, "Solarproduktion": OTHER}), unit="kWh")
    assert found.totals == {"electricity": USE.sum(), "generated": OTHER.sum()}


@pytest.mark.parametrize("values", [BELL, 5000 + BELL.cumsum().round(3)], ids=["intervals", "register"])
def test_an_inverter_that_sleeps_at_night_is_asked_about(load, values):
    with pytest.raises(Question, match="highest around noon"):
        load(csv({"kWh": values}, DAYLIGHT))


def test_a_load_that_is_logged_by_day_is_consumption(load):
    assert load(csv({"kWh": USE[12:40]}, DAYLIGHT)).total == USE[12:40].sum()


def test_one_of_many_unknown_columns_can_be_taken_alone(load):
    rows = csv({"Site": "A", "Summa": USE, "Menga": OTHER, "Razlika": THIRD, "Lani": FOURTH})
    with pytest.raises(Question) as asked:
        load(rows, unit="kWh")
    assert "Take only “Razlika”" in [choice.label for choice in asked.value.choices]
    assert load(rows, unit="kWh", answer=("use of Menga=only Razlika",)).total == THIRD.sum()


def test_a_few_rising_readings_days_apart_may_be_a_register(load):
    rows = ["date,kWh", "2024-01-03,0", "2024-01-20,35", "2024-01-29,90", "2024-02-17,210"]
    with pytest.raises(Question, match="running total"):
        load(rows)
    assert load(rows, register=True).total == 210


@pytest.mark.parametrize("days", [[300, 40, 12, 150, 65], [30, 8, 3, 15, 9]])
def test_use_between_uneven_dates_lasts_from_one_to_the_next(load, days):
    dates = pd.Timestamp("2021-03-09") + pd.to_timedelta(np.cumsum([0, *days]), "D")
    use = np.array([0, *days]) * [0, 5, 7, 4, 6, 3]
    found = load(csv({"kWh": use, "kWh/d": [None, 5, 7, 4, 6, 3]}, dates.rename("date")))
    assert found.kwh() == use[1:].tolist()
    assert found.starts(form="%F")[0] == "2021-03-09"
    assert found.minutes() == [count * 1440 for count in days]


def test_a_bill_that_is_missing_among_regular_ones_stays_a_gap(load):
    rows = [f"2023-{month:02}-14,{use}" for month, use in zip((1, 2, 3, 5, 6, 7), USE, strict=False)]
    assert max(load(["date,kWh", *rows]).minutes()) <= 31 * 1440


def test_a_meter_named_with_each_rows_tariff_is_one(load):
    names = np.where((TIMES.hour >= 15) & (TIMES.hour < 19), "No 71 - On-Peak", "No 71 - Off-Peak")
    found = load(csv({"Meter": names, "kWh": USE}))
    assert found.meters == ["No 71"]
    assert found.kwh() == USE.tolist()


@pytest.mark.parametrize(
    "beside", [{"kW": USE * 2}, {"Demand (kW)": USE * 2 + OTHER}, {"Wh": USE * 1000}], ids=" ".join
)
def test_each_tariffs_rows_count_once(load, beside):
    tariffs = np.where((TIMES.hour >= 15) & (TIMES.hour < 19), "Peak", "Off-Peak")
    assert load(csv({"Tariff": tariffs, "kWh": USE, **beside})).total == USE.sum()


def test_two_questions_about_one_column_each_keep_their_answer(load):
    rows = csv({"Import": USE, "Consumption": OTHER, "Sauna": THIRD})
    answers = ("use of Consumption=instead", "role of Consumption=meter")
    assert load(rows, unit="kWh", answer=answers).total == OTHER.sum() + THIRD.sum()


def test_a_daily_volume_is_no_average_of_the_energy_beside_it(load):
    days = pd.date_range("2024-06-14", periods=len(USE), name="date")
    found = load(csv({"kWh": USE, "m3/d": OTHER}, days), answer=("fuel of m3/d=water",))
    assert found.totals == {"electricity": USE.sum(), "water": OTHER.sum()}
