"""Every input in misread/ against the right result that its answers.json gives."""

import json
import shlex
from pathlib import Path

import pandas as pd
import pytest

from core import meters, store

FOLDER = Path(__file__).with_name("misread")
CASES = json.loads((FOLDER / "answers.json").read_bytes())

# Where the right result is a question: what it must name, and the answer that then gives the figures.
ASKS = {
    "gas_column_no_unit.csv": ("“Gas”", "--answer 'unit of Gas=m3'"),
    "short_flat_register.csv": ("running total", "--register"),
    "second_half_errors.csv": ("line 46", "--this-time 'faulty rows=skip'"),
}
REFUSED = {"second_half_semicolons.csv": "line 50", "weather_all_blank.csv": "no temperatures"}

# What answers.json says in words, by the file that it is about.
FIGURES = {
    "second_half_errors.csv": {"total_kwh": 219, "set_aside": 52},
    "dotted_date_one_day.csv": {"first_start": "2024-06-03T00:00:00+02:00"},
    "buildings_nbsp.csv": {"meters": 2},
    "electric_and_gas_bills.csv": {"last_end": "2024-06-20T00:00:00-04:00"},
    "co2_slope_column.csv": {"readings": 6, "set_aside": 0},
    "three_decimals_semicolon.csv": {"readings": 12},
    "hobo_czech_am_pm.csv": {"readings": 6},
    "floor.json": {"steps": 17},
    "floor30.json": {"set_aside": 0, "steps": 19},
}
OTHER_TOTALS = {
    "two_row_header_gas_taken.csv": {("gas", "drawn"): 15 * 10.6},
    "gas_column_no_unit.csv": {("gas", "drawn"): 4.2 * 10.6},
    "electric_and_gas_bills.csv": {("gas", "drawn"): 66 * 29.307107},
    "obis_2_9_0_columns.csv": {("electricity", "fed_in"): 24, ("electricity", "generated"): 24},
    "return_service.csv": {("electricity", "fed_in"): 12},
    "unlabelled_blocks.csv": {("electricity", "fed_in"): 2.4},
    "gb_gas_and_power.xml": {("gas", "drawn"): 29.088 * 29.307107},
    "gb_gas_m3.xml": {("gas", "drawn"): 29.088 * 10.6},
    "gb_gas_btu.xml": {("gas", "drawn"): 29_088 * 0.29307107},
}
FIRST_READINGS = {
    "hobo_year_first.csv": ("air/temperature", "2023-05-09 21:00", 20.2),
    "hobo_czech_am_pm.csv": ("air/temperature", "2024-06-14 07:00", None),
    "air_side_by_side_times.csv": ("air/temperature", "2024-09-22 04:00", None),
    "open_meteo_gmt.csv": ("weather/temperature", "2024-06-14 00:00", 15),
    "noaa_lcd_winter.csv": ("weather/temperature", "2024-01-15 05:53", 0),
    "noaa_lcd_summer.csv": ("weather/temperature", "2024-07-15 05:53", 25),
    "noaa_isd.csv": ("weather/temperature", "2024-06-14 00:00", 15),
    "dwd_hourly.txt": ("weather/temperature", "2024-06-14 00:00", 15),
    "site.epw": ("weather/temperature", None, 15),
}


def subject(case):
    return [word for word in case["args"] if (FOLDER / word).is_file()][-1]


@pytest.fixture
def run(wattloom, monkeypatch):
    monkeypatch.chdir(FOLDER)
    return lambda *words: wattloom(*words, "--name", "site", "--json")


@pytest.mark.parametrize("case", CASES, ids=subject)
def test_an_input_gives_its_right_result(run, case):
    file, got = subject(case), run(*case["args"])
    if file in REFUSED or file in ASKS:
        assert got.code == 2
        assert REFUSED.get(file, ASKS.get(file, "?")[0]) in got.err
        assert not store.datasets()
        if file in REFUSED:
            return
        assert ASKS[file][1] in got.err
        got = run(*case["args"], *shlex.split(ASKS[file][1]))
    right = (case["right"] if isinstance(case["right"], dict) else {}) | FIGURES.get(file, {})
    right.pop("behaviour", None)
    assert right or file in OTHER_TOTALS or file in FIRST_READINGS
    assert {key: got.json[key] for key in right} == pytest.approx(right)
    if others := OTHER_TOTALS.get(file):
        totals = {(row["fuel"], row["direction"]): row["quantity"] for row in got.json["totals"]}
        assert {key: totals[key] for key in others} == pytest.approx(others)
    if file in FIRST_READINGS:
        table, time, value = FIRST_READINGS[file]
        *_, (_, series) = store.dataset("site").iter_series(table)
        assert time is None or pd.Timestamp(series.start[0], unit="s") == pd.Timestamp(time)
        assert value is None or series.value[0] == pytest.approx(value)


def test_circuits_are_sub_meters_of_their_mains(run):
    run("import", "meters", "mains_beside_circuits.csv", "--timezone", "UTC")
    table = meters.all_meters(store.dataset("site"))
    assert table["parent"].tolist() == ["mains_beside_circuits"] * 2 + [""]
    assert set(table["building"]) == {"mains_beside_circuits"}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("in_turn", [False, True])
def test_nem12_s_actual_readings_beat_its_estimates_in_any_order(run, order, in_turn):
    files = ["nem_a_actual.csv", "nem_b_estimate.csv"][::order]
    for some in [[file] for file in files] if in_turn else [files]:
        assert run("import", "meters", *some, "--timezone", "Australia/Brisbane").code == 0
    [record] = meters.iter_records(store.dataset("site"), ["NEM1234567"])
    assert record.filled.series.value.sum() == pytest.approx(1344)
    assert len(record.estimates) == (1344 if in_turn else 0)


def test_the_names_of_another_code_page_are_right_with_its_option(run):
    run("import", "meters", "polish_cp1250.csv", "--timezone", "UTC", "--encoding", "cp1250")
    assert store.dataset("site").series_names("readings") == ["Szkoła Łódź", "Żłobek"]
