"""Paris goes back from 03:00 to 02:00 on 27 October 2024, and on from 02:00 to 03:00 on 31 March."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core import store

PARIS = {"timezone": "Europe/Paris"}
IN_ORDER = ["01:30,5", "02:00,1", "02:30,2", "02:00,3", "02:30,4", "03:00,6"]
INTERLEAVED = ["01:30,5", "02:00,1", "02:00,3", "02:30,2", "02:30,4", "03:00,6"]


def autumn(rows):
    return ["time,kWh", *(f"2024-10-27 {row}" for row in rows)]


def spring(rows):
    return ["time,kWh", *(f"2024-03-31 {row}" for row in rows)]


@pytest.mark.parametrize(
    "rows", [IN_ORDER, INTERLEAVED, IN_ORDER[::-1], IN_ORDER * 2, [row for row in IN_ORDER for _ in "12"]]
)
def test_the_repeated_hour_is_placed_by_the_order_of_the_file(load, rows):
    got = load(autumn(rows), **PARIS)
    assert got.starts() == ["23:30", "00:00", "00:30", "01:00", "01:30", "02:00"]
    assert got.kwh() == [5, 1, 2, 3, 4, 6]


def test_a_repeated_hour_that_is_there_once_leaves_a_gap(load):
    got = load(autumn(["00:00,4", "01:00,1", "02:00,2", "03:00,3", "04:00,1"]), **PARIS)
    assert got.starts() == ["22:00", "23:00", "00:00", "02:00", "03:00"]
    assert got.minutes() == [60] * 5


def test_two_equal_readings_in_the_repeated_hour_are_no_duplicates(load):
    assert load(autumn(["01:00,1", "02:00,2", "02:00,2", "03:00,1"]), **PARIS).total == 6


def test_energy_in_the_skipped_hour_is_kept(load):
    got = load(spring(["00:00,3", "01:00,1", "02:00,2", "03:00,4", "04:00,1"]), **PARIS)
    assert got.starts() == ["23:00", "00:00", "01:00", "02:00"]
    assert got.kwh() == [3, 1, 6, 1]
    assert "as their clock" in got.report.notes[0]


@pytest.mark.parametrize("padding", ["0", ""])
def test_padding_in_the_skipped_hour_is_no_reading(load, padding):
    got = load(spring(["00:00,3", "01:00,1", f"02:00,{padding}", "03:00,4"]), **PARIS)
    assert got.kwh() == [3, 1, 4]
    assert got.report.set_aside == 0


@pytest.mark.parametrize(
    ("date", "hours", "first"), [("31/03/2024", 23, "30 23"), ("27/10/2024", 25, "26 22")]
)
def test_numbered_hours_count_from_midnight_through_a_change(load, date, hours, first):
    values = [hour % 3 for hour in range(1, hours + 1)]
    got = load(["Fecha;Hora;kWh", *(f"{date};{n};{kwh}" for n, kwh in enumerate(values, 1))], **PARIS)
    assert got.kwh() == values
    assert got.starts(form="%d %H")[0] == first
    assert set(np.diff(got.series().start)) == {3600}


def test_the_25th_column_counts_only_on_the_long_day(load):
    header = "Date,Unit," + ",".join(f"H{hour}" for hour in range(1, 26))
    got = load([header, "2024-10-26,kWh," + "2," * 24 + "0", "2024-10-27,kWh," + "1," * 24 + "7"], **PARIS)
    assert got.kwh() == [2] * 24 + [1] * 24 + [7]
    assert set(np.diff(got.series().start)) == {3600}


def test_stamps_on_another_clock(load):
    got = load(spring(["01:00,1", "02:00,2", "03:00,1"]), **PARIS, clock="UTC+1")
    assert got.starts() == ["00:00", "01:00", "02:00"]
    assert got.summary["first_start"] == "2024-03-31T01:00:00+01:00"


CHANGES = [
    *(("Europe/Paris", "2024-03-30"), ("Europe/London", "2024-10-26"), ("America/Chicago", "2023-11-04")),
    *(
        ("America/Los_Angeles", "2023-03-11"),
        ("Australia/Adelaide", "2024-04-06"),
        ("Asia/Kathmandu", "2024-01-01"),
    ),
    *(
        ("America/Santiago", "2023-09-02"),
        ("America/Santiago", "2024-04-05"),
        ("America/Havana", "2023-11-04"),
    ),
]


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    change=st.sampled_from(CHANGES),
    minutes=st.sampled_from([5, 15, 30, 60]),
    values=st.sampled_from(["kWh", "kW", "register"]),
    stamps=st.sampled_from(["start", "end"]),
    form=st.sampled_from(["%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S%z", "%d %b %Y %I:%M %p"]),
    newest_first=st.booleans(),
    seed=st.integers(0, 9),
)
def test_energy_is_conserved_and_stays_in_its_interval(
    load, change, minutes, values, stamps, form, newest_first, seed
):
    zone, date = change
    edges = pd.date_range(date, periods=3 * 1440 // minutes + 1, freq=f"{minutes}min", tz=zone)
    kwh = np.random.default_rng(seed).integers(0, 40, len(edges) - 1) / 8
    times = edges if values == "register" else edges[:-1] if stamps == "start" else edges[1:]
    written = {"kWh": kwh, "kW": kwh * 60 / minutes, "register": 5000 + np.append(0, kwh.cumsum())}[values]
    rows = [f"{time},{value}" for time, value in zip(times.strftime(form), written, strict=True)]
    header = "time,kW" if values == "kW" else "time,kWh"
    got = load([header, *(rows[::-1] if newest_first else rows)], timezone=zone, stamps=stamps)
    series = got.series()
    store.delete("site")
    assert series.start.tolist() == edges[:-1].as_unit("s").asi8.tolist()
    assert series.value == pytest.approx(kwh)
    assert set(series.seconds) == {minutes * 60}
