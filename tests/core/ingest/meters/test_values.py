"""Units, intervals, registers, duplicates and faulty rows."""

import pandas as pd
import pytest

from core import store
from core.errors import InputError
from core.ingest.options import Question

USE = [3, 1, 4, 1, 5, 9, 2, 6]


def hourly(values, heading="kWh", start="2024-01-15", step="h"):
    times = pd.date_range(start, periods=len(values), freq=step)
    return [f"time,{heading}", *(f"{time},{value}" for time, value in zip(times, values, strict=True))]


def test_24_00_ends_its_own_day(load):
    got = load(["date,time,kWh", "2024-01-15,22:00,2", "2024-01-15,23:00,1", "2024-01-15,24:00,3"])
    assert got.starts(form="%d %H") == ["15 21", "15 22", "15 23"]


def test_hours_numbered_from_1_and_from_0_start_at_midnight(load):
    for first in (0, 1):
        rows = [f"2024-01-15,{first + hour},{hour % 5}" for hour in range(24)]
        starts = load(["date,hour,kWh", *rows], name=f"from {first}").starts(form="%d %H")
        assert (starts[0], starts[-1]) == ("15 00", "15 23")


@pytest.mark.parametrize(("heading", "options"), [("Interval end", {}), ("time", {"stamps": "end"})])
def test_end_stamps_are_stored_by_their_start(load, heading, options):
    got = load([f"{heading},kWh", "2024-01-15 00:00,1", "2024-01-15 00:30,2"], **options)
    assert got.starts(form="%d %H:%M") == ["14 23:30", "15 00:00"]


def test_whole_days_that_close_at_midnight_show_end_stamps(load):
    got = load(hourly(USE * 3, start="2024-01-15 01:00"))
    assert got.summary["first_start"] == "2024-01-15T00:00:00+00:00"
    assert got.report.understood["Stamps mark"] == "The interval's end"


@pytest.mark.parametrize(
    ("heading", "total"),
    [
        ("Energy (kW)", 7.75),
        ("Leistung [W]", 0.00775),
        ("usage_MWh", 31_000),
        ("EnergykWh", 31),
        ("Usage K Wh", 31),
        ("kWh/h", 7.75),
    ],
)
def test_the_unit_in_the_heading_decides(load, heading, total):
    assert load(hourly(USE, heading, step="15min")).total == total


def test_power_takes_each_interval_s_own_length_and_the_report_says_so(load):
    got = load(hourly([4] * 4, "kW") + hourly([4] * 4, start="2024-01-15 04:00", step="15min")[1:])
    assert got.kwh() == [4] * 4 + [1] * 4
    assert "Power in kW was converted" in got.report.sentences[0]


def test_a_gap_does_not_stretch_the_power_before_it(load):
    rows = hourly([2] * 20, "kW")
    assert load(rows[:6] + rows[12:]).kwh() == [2] * 14


def test_months_and_billing_periods_keep_their_lengths(load):
    months = load(hourly([310, 290, 305], start="2024-01-01", step="MS"), name="months")
    assert months.minutes()[:2] == [31 * 1440, 29 * 1440]
    bills = load(["start date,end date,kWh", "2024-01-01,2024-01-31,310", "2024-02-01,2024-02-29,290"])
    assert bills.minutes()[0] == 31 * 1440


@pytest.mark.parametrize(
    ("readings", "used"),
    [
        ([99_994, 99_997, 99_998, 2, 3], [3, 1, 4, 1]),
        ([500, 503, 120, 508, 509], [3, 5, 1]),
        ([500, 503, 0, 0, 0, 511, 513], [3, 8, 2]),
        ([500, 503, 90_000, 508, 509], [3, 5, 1]),
        ([0, 0, 84_000, 84_003, 84_004, 84_006], [0, 3, 1, 2]),
        ([84_000, 84_003, 84_004, 7000, 7002], [3, 1, 2]),
    ],
    ids=["rollover", "dip", "outage", "spike", "wakes up", "new meter"],
)
def test_a_register_gives_differences(load, readings, used):
    assert load(hourly(readings), register=True).kwh() == used


def test_a_register_that_resets_daily_is_recognised(load):
    day = pd.Series(USE * 3).cumsum().tolist()
    assert load(hourly(day * 3)).kwh() == (USE * 9)[1:]


def test_a_load_that_ramps_up_each_day_is_no_register(load):
    day = (100 + pd.Series(USE * 3).cumsum() / 10).tolist()
    assert load(hourly(day * 3)).kwh() == day * 3


def test_an_idle_register_follows_its_neighbour(load):
    running = (7000 + pd.Series(USE * 4).cumsum()).tolist()
    got = load(hourly([f"{total},5200" for total in running], "Shop (kWh),Store (kWh)"))
    assert got.kwh("Store") == [0] * 31


def test_a_few_rising_values_raise_a_question(load):
    with pytest.raises(Question, match="running total"):
        load(hourly([7000, 7003, 7004, 7008]))
    assert load(hourly([7000, 7003, 7004, 7008]), per_interval=True).total == 28_015


def test_duplicates_count_once_and_conflicts_are_listed(load):
    rows = hourly(USE)
    got = load([*rows, rows[2], "2024-01-15 02:00:00,7"])
    assert got.kwh() == [3, 1, 7, 1, 5, 9, 2, 6]
    assert got.report.counts["Duplicate readings counted once"] == 1
    assert got.lines == [4]


def test_a_corrected_file_wins_and_the_report_counts_the_changes(load):
    load(hourly(USE))
    got = load(hourly([2, 8, 1], start="2024-01-15 06:00"))
    assert got.kwh() == [3, 1, 4, 1, 5, 9, 2, 8, 1]
    assert got.report.counts["Earlier readings changed by this import"] == 1


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        ("2024-02-25 16:00:00,err0r", "not a number"),
        ("2024-02-31 16:00:00,1", "date or time"),
        ("2024-02-25 16:00:00,1,5", "more cells"),
        ("2024-02-25 16:00:00,-9999", "negative"),
        ("2024-02-25 16:00:00,inf", "not a number"),
        ("1972-02-25 16:00:00,1", "years away"),
        ('"the logger restarted', "date or time"),
    ],
)
def test_one_bad_row_among_thousands_is_listed(load, bad, reason):
    rows = hourly(USE * 250)
    rows[1001] = bad
    got = load(rows)
    assert (got.summary["readings"], got.total) == (1999, 31 * 250 - 3)
    assert got.lines == [1002]
    assert reason in got.report.rows[0].reason


@pytest.mark.parametrize(
    ("rows", "options", "asked"),
    [
        (["time,kWh", "01/02/2024 00:00,1", "01/02/2024 01:00,2"], {}, "--dates"),
        (hourly(USE, "value"), {}, "--unit"),
        (hourly(USE), {"timezone": None}, "--timezone"),
        (["time;W", "2024-01-15 00:00;987", "2024-01-15 01:00;1.234"], {}, "--decimal"),
        (hourly([1]), {}, "--interval"),
    ],
)
def test_what_the_file_leaves_unsaid_is_asked(load, rows, options, asked):
    with pytest.raises(Question, match=asked):
        load(rows, **options)
    assert not store.datasets()


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        (["kWh,cost", "1,2", "3,4"], {}, "No column holds dates"),
        (["time,kWh"], {}, "no rows"),
        ("", {}, "no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", {}, "not a text table"),
        (hourly(USE), {"timezone": "Europe/Pariss"}, "Did you mean Europe/Paris"),
        (hourly(USE, "kvarh"), {}, "No column holds readings"),
        (hourly(["0,5", "1,25"]), {}, "decimal commas"),
        (hourly(USE), {"channel": "export"}, "no feed-in"),
        (hourly(USE * 3) + hourly(USE[::-1] * 3)[1:], {}, "more than once"),
        (hourly(USE * 10, start="1975-01-01", step="YS"), {}, "50 years"),
    ],
)
def test_bad_input_names_its_cause_and_leaves_the_store(load, rows, options, cause):
    load(hourly(USE))
    before = store.dataset("site")
    with pytest.raises(InputError, match=cause):
        load(rows, **options)
    assert store.dataset("site") == before
