"""Files that a general stage once misread, each with its right result."""

import pandas as pd
import pytest

from core import store


@pytest.fixture
def run(wattloom, shared_data, monkeypatch):
    monkeypatch.chdir(shared_data / "misread")
    return lambda words, *more: wattloom("import", *words.split(), *more, "--name", "site", "--json")


NEW_YEAR = {"total_kwh": 2350, "first_start": "2024-01-01T00:00:00+00:00"}


@pytest.mark.parametrize(
    ("words", "right"),
    [
        ("meters utf16_no_bom.csv --timezone Europe/Vienna", {"total_kwh": 8.4}),
        ("meters colon_before_am_pm.csv --timezone America/New_York --unit kWh", {"total_kwh": 8.4}),
        ("meters month_year_dates.csv --timezone America/New_York", {"readings": 12, "total_kwh": 1200}),
        ("meters dotted_date_one_day.csv --timezone UTC", {"first_start": "2024-06-03T00:00:00+00:00"}),
        ("meters niagara_trend.csv --timezone America/New_York", {"total_kwh": 8.4}),
        ("meters xl_2400.xlsx --timezone UTC", NEW_YEAR),
        ("meters xl_dayrows_2400.xlsx --timezone UTC --unit kWh", NEW_YEAR),
        ("meters xl_merged_date.xlsx --timezone UTC", NEW_YEAR),
        ("meters xl_merged_meter.xlsx --timezone UTC", {"meters": 2, "total_kwh": 4940}),
        ("meters one_row_ten_years_ahead.csv --timezone UTC", {"total_kwh": 475, "set_aside": 1}),
        ("meters one_building.csv --buildings buildings_nbsp.csv", {"meters": 2}),
        ("meters polish_cp1250.csv --timezone UTC --encoding cp1250", {"meters": 2, "total_kwh": 1388}),
        ("regions rte_usual_cells.xls rte_extra_cells.xls", {"days": 4, "set_aside": 0}),
        ("air hobo_unit_then_suffix.csv --timezone UTC", {"readings": 12}),
        ("air r_row_names.csv --timezone UTC", {"readings": 18}),
        ("air co2_slope_column.csv --timezone UTC", {"readings": 6, "set_aside": 0}),
        ("air three_decimals_semicolon.csv --timezone UTC", {"readings": 12, "set_aside": 0}),
    ],
)
def test_the_right_figures(run, words, right):
    found = run(words).json
    assert {key: found[key] for key in right} == pytest.approx(right)


@pytest.mark.parametrize(
    ("words", "room", "first", "last"),
    [
        ("hobo_year_first.csv", "hobo_year_first", "2023-05-09 21:00", "2023-05-09 23:30"),
        ("hobo_czech_am_pm.csv", "hobo_czech_am_pm", "2024-06-14 07:00", "2024-06-14 12:00"),
        (
            "air_side_by_side_times.csv --pollutant temperature",
            "Study",
            "2024-09-21 22:00",
            "2024-09-22 03:00",
        ),
    ],
)
def test_the_right_times(run, words, room, first, last):
    run(f"air {words} --timezone Europe/Berlin")
    times = pd.to_datetime(store.dataset("site").series("air/temperature", room).start, unit="s")
    assert (len(times), times[0], times[-1]) == (6, pd.Timestamp(first), pd.Timestamp(last))


def test_half_a_file_is_not_dropped_without_a_question(run):
    assert "line 50" in run("meters second_half_semicolons.csv --timezone UTC").err
    asked = run("meters second_half_errors.csv --timezone UTC").err
    assert all(text in asked for text in ("line 46", "--this-time 'faulty rows=skip'", "219"))
    assert not store.datasets()
    found = run("meters second_half_errors.csv --timezone UTC", "--this-time", "faulty rows=skip").json
    assert (found["total_kwh"], found["set_aside"]) == (219, 52)
