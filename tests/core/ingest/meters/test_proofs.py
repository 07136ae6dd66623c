"""Columns whose headings mislead or say nothing, in small invented files of kinds that exports have."""

import json

import numpy as np
import pandas as pd
import pytest

from core.ingest.options import Question

TIMES = pd.date_range("2024-06-14", periods=96, freq="30min", name="time")
USE, OTHER, THIRD = np.random.default_rng(5).integers(100, 900, (3, len(TIMES))) / 1000
SUN = (np.sin((TIMES.hour + TIMES.minute / 60 - 6) * np.pi / 12).to_numpy().clip(0) * (1 + OTHER)).round(3)
TOTAL = USE.sum()


def csv(columns, times=TIMES):
    return pd.DataFrame(columns, times).round(6).to_csv()


@pytest.mark.parametrize(
    "columns",
    [
        {"Energy / kWh": USE, "Price (p/kWh)": OTHER, "Intensity (kWh/m²)": THIRD},
        {"Leto": 2024, "Mesec": 6, "Energija A+": USE, "Energija R+": OTHER, "P+ moč": USE * 2, "Blok": 5},
        {"Usage (kWh)": USE, "Demand (kW)": USE * 2 + OTHER},
        {
            "Hall-Mains_A (kWh)": USE - 0.05 * OTHER,
            "Hall-Mains_B (kWh)": 0.05 * OTHER,
            "Hall-Oven (kWh)": USE - 0.1,
        },
        {"Site total (kWh)": USE, "Lights (kWh)": USE - 0.1 * OTHER},
        {"Avg kW": USE * 2, "Max kW": USE * 2 + OTHER, "Min kW": USE},
        {"Hall (kWh)": USE - OTHER / 9, "Gym (kWh)": OTHER / 9, "Average (kWh)": USE / 2},
        {"Block (kWh)": USE, "Sub-meter 1 (kWh)": USE - OTHER / 9},
        {"Usage (kWh)": USE, "Community share (kWh)": USE * OTHER},
        {
            "Consumed (kWh)": USE + SUN + OTHER - THIRD,
            "Produced (kWh)": SUN,
            "Imported (kWh)": USE,
            "Stored in batteries (kWh)": THIRD,
            "Discharged from batteries (kWh)": OTHER,
        },
    ],
    ids=lambda columns: next(iter(columns)),
)
def test_the_numbers_leave_only_what_was_drawn(load, columns):
    assert load(csv(columns), unit=None if "kW" in "".join(columns) else "kWh").total == TOTAL


@pytest.mark.parametrize(
    ("columns", "cause", "drawn"),
    [
        ({"Quantity (kWh)": SUN}, "zero at night", 0),
        ({"Ostu (kWh)": USE, "Müük (kWh)": SUN}, "zero at night", TOTAL),
        ({"Home (kWh)": USE + SUN, "From Grid (kWh)": USE, "Solar (kWh)": SUN}, "may already include", TOTAL),
        ({"Total (kWh)": USE + 1, "Oven (kWh)": OTHER}, "may already include", TOTAL + len(USE)),
        ({"Energi": USE, "Moč": USE * 2}, "same readings", TOTAL),
        ({"Actual (kWh)": USE, "Forecast (kWh)": OTHER}, "not have been metered", TOTAL),
        ({"Mill (kWh)": USE, "Feeder (kW)": USE + OTHER}, "same readings", TOTAL),
        ({"Mill": USE, "Blok": 5}, "hardly change", TOTAL),
    ],
)
def test_what_the_numbers_leave_open_is_asked_with_the_likely_answer_first(load, columns, cause, drawn):
    with pytest.raises(Question, match=cause) as asked:
        load(csv(columns), unit="kWh")
    got = load(csv(columns), unit="kWh", **asked.value.choices[0].options)
    assert sum(
        row["quantity"] for row in got.summary["totals"] if row["direction"] == "drawn"
    ) == pytest.approx(drawn)


def test_meters_that_are_multiples_or_twins_of_each_other_all_stay(load):
    got = load(
        csv({"A": USE, "B": USE * 2.5, "C": USE * 3.5, "D": OTHER, "E": OTHER, "F": THIRD / 1000}), unit="kWh"
    )
    assert got.meters == list("ABCDEF")


@pytest.mark.parametrize("beside", [{"Volume (m³)": USE / 11.2}, {"Calorific value": 39.2}])
def test_energy_that_comes_from_a_volume_is_gas_and_counts_once(load, beside):
    assert load(csv({"Energy (kWh)": USE, **beside})).totals == {"gas": TOTAL}


def test_an_export_that_starts_one_step_past_midnight_has_end_stamps(load):
    assert load(csv({"kWh": USE[:20]}, TIMES[1:21])).starts()[0] == "00:00"
    assert load(csv({"kWh": [np.nan, *USE[:20]]}, TIMES[:21]), name="blank").starts()[0] == "00:30"


def test_dates_on_lines_of_their_own_above_their_times(load):
    rows = ["Date et heure;Puissance (W)"]
    for day in (15, 14):
        rows += [
            "",
            f"{day}/06/2024;",
            *(f"{hour % 24:02}:00:00;{day * 100 + hour % 2}" for hour in range(24, 0, -1)),
        ]
    got = load(rows)
    assert (got.total, got.summary["first_start"]) == (24 * 2.9 + 0.024, "2024-06-14T00:00:00+00:00")


def test_a_row_for_each_day_without_a_header(load):
    rows = [
        f"2292056799106,E04M,{day}/06/2024," + ",".join(map(str, own))
        for day, own in zip((14, 15), USE.reshape(2, 48), strict=True)
    ]
    assert load(rows, unit="kWh").kwh() == USE.tolist()


def test_a_portal_s_json(load, write):
    readings = [
        {"interval": {"start": time.isoformat()}, "consumption": kwh}
        for time, kwh in zip(TIMES, USE, strict=True)
    ]
    got = load(
        write(json.dumps({"meter": "M7", "unit": "kWh", "count": 96, "results": readings}), "usage.json")
    )
    assert (got.meters, got.kwh()) == (["M7"], USE.tolist())


BILLS = [
    "Read Date,Meter Read,KWH,Number of Days,Bill Amount,Mean KWH",
    *("1/17/2024,1620,620,31,99.5,20", "2/17/2024,2550,930,31,150,30", "3/17/2024,2840,290,29,51,10"),
]


def test_a_bill_s_days_and_daily_mean_are_no_use(load):
    got = load(BILLS)
    assert (got.kwh(), got.stored().bills.cost.tolist()) == ([620, 930, 290], [99.5, 150, 51])


def test_not_even_one_bill_is_lost_without_a_question(load):
    with pytest.raises(Question, match="1 of its 4 rows"):
        load([*BILLS, "17-Apr,3000,160,31,30,5"])


def test_a_year_of_monthly_readings_that_never_fall_is_asked_about(load):
    with pytest.raises(Question, match="running total"):
        load(csv({"kWh": USE[:12].cumsum()}, pd.date_range("2023-01-01", periods=12, freq="MS", name="date")))


def test_a_file_s_name_gives_a_direction_only_with_the_sun_or_an_answer(load, write):
    assert load(write(csv({"kWh": USE}), "Mill export.csv"), name="download").totals == {"electricity": TOTAL}
    load(write(csv({"kWh": USE}), "Mill.csv"))
    got = load(write(csv({"kWh": SUN}), "Mill solar.csv"))
    assert got.table.loc["Mill solar", ["building", "direction"]].tolist() == ["Mill", "generated"]
    with pytest.raises(Question, match="Mill export"):
        load(write(csv({"kWh": OTHER}), "Mill export.csv"))


def test_the_case_of_a_label_does_not_count(load):
    rows = [
        f"{time},{'M1,Consumption' if kwh > 0.2 else 'm1,CONSUMPTION'},{kwh}"
        for time, kwh in zip(TIMES, USE, strict=True)
    ]
    got = load(["time,meter,Type,kWh", *rows])
    assert (got.meters, got.kwh()) == (["M1"], USE.tolist())


def test_bills_with_serial_dates_are_no_list_of_buildings(load):
    rows = [
        "meter,building,start,end,usage,unit",
        "M1,Mill,45304,45334,130,kWh",
        "M1,Mill,45335,45365,121,kWh",
    ]
    assert load(rows).total == 251


@pytest.mark.parametrize("name", ["Watt Building", "James Watt", "Charge Point 2", "Days Inn"])
def test_a_name_that_resembles_a_unit_or_a_cost_is_kept_or_asked_about(load, name):
    columns = {"Library": USE, name: OTHER}
    answers = (f"role of {name}=meter", f"unit of {name}=kWh")
    got = load(csv(columns), unit="kWh", answer=answers)
    assert (set(got.meters), got.total) == (set(columns), TOTAL + OTHER.sum())
    long = pd.DataFrame(columns, TIMES).melt(var_name="meter", value_name="kWh", ignore_index=False)
    assert load(long.to_csv(), name="long").total == TOTAL + OTHER.sum()
