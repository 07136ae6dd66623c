"""Stamps are read whole and in the order that they prove, and rows go missing only with a word."""

import openpyxl
import pandas as pd
import pytest

from core.errors import InputError
from core.ingest.files import gather
from core.ingest.numbers import read_numbers
from core.ingest.options import Options, Question
from core.ingest.reading import read_tables
from core.ingest.report import Report
from core.ingest.stamps import read_stamps
from core.ingest.vocabulary import vocabulary


@pytest.fixture
def read(tmp_path):
    """Each table's stamps in UTC or as written, with its last column's numbers in `read.values`."""

    def times(table):
        stamps = read_stamps(table)[table.usable]
        run.values.append(read_numbers(table, table.columns[-1])[table.usable].tolist())
        wall = stamps.wall - (0 if stamps.offset is None else stamps.offset)
        return pd.to_datetime(wall, unit="s").strftime("%Y-%m-%d %H:%M").tolist()

    def run(content, **options):
        run.values, run.report = [], Report()
        if isinstance(content, str):
            (tmp_path / "table.csv").write_text(content.replace(" / ", "\n"), encoding="utf-8")
            content = tmp_path / "table.csv"
        tables = read_tables(gather([content]), Options(**options), run.report, times)
        return tables[0] if len(tables) == 1 else tables

    return run


def hours(count, start="2024-01-15"):
    return [f"{time:%Y-%m-%d %H:%M},1" for time in pd.date_range(start, periods=count, freq="h")]


@pytest.mark.parametrize(
    "text",
    [
        "date,hour,minute,v / 2024-01-15,13,5,1",
        "year,month,day,hour,minute,v / 2024,1,15,13,5,1",
        "Year,Month,Day,Time,v / 2024,Jan,15,13:05,1",
        "year,doy,time,v / 2024,15,13:05,1",
        "date,time,half,v / 2024-01-15,1:05,PM,1",
        "time,zone,v / 2024-01-15 14:05,+01:00,1",
        "time,v / 2024-01-15 01:05:pm,1",
        "time,v / Mon Jan 15 14:05:00 CET 2024,1",
        "time,v / 2024-01-15T08:05:00-05:00 New_York,1",
        "time,v / 20240115T130500Z,1",
        "time,v / 2024_01_15_13_05_00,1",
        "time,v / 2024年1月15日 13時05分,1",
        "time,v / 15JAN2024:13:05:00,1",
        "date,time,v / 2024-01-15,1899-12-30 13:05:00,1",
        "time,v / 2024/1/15 下午 01:05:00,1",
        "time,v / 15/1/2024 1:05:00 p. m.,1",
        "date,time,v / 2024-01-15,0.545139,1 / 2024-01-15,0.6,1 / 2024-01-15,0.7,1",
    ],
)
def test_every_part_of_a_stamp_is_used(read, text):
    assert read(text)[0] == "2024-01-15 13:05"


@pytest.mark.parametrize(
    "text",
    [
        "Month,v / Jan-22,1 / Feb-22,1",
        "Period,v / 2022-01,1 / 2022-02,1",
        "Month,v / 01/2022,1 / 02/2022,1",
        "Month,v / 202201,1 / 202202,1",
        "Year,Month,v / 2022,January,1 / 2022,February,1",
    ],
)
def test_months(read, text):
    assert read(text) == ["2022-01-01 00:00", "2022-02-01 00:00"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Date,v / Jan-22,1 / Jan-23,1", "No column holds dates"),
        ("Date,Time,v / 2024-01-15,9:00 du.,1 / 2024-01-15,10:00 du.,1 / 2024-01-15,9:00 de.,1", "“Time”"),
        ("time,v / " + " / ".join(f"2024-01-15 {hour % 12 or 12}:00,1" for hour in range(24)), "AM or PM"),
        ("time,v / 2090-01-15 00:00,1", "future"),
    ],
)
def test_stamps_that_cannot_be_believed_are_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_date_written_once_holds_for_the_times_below(read):
    found = read("date,time,v / 2024-01-15,00:00,1 / ,12:00,1 / 2024-01-16,00:00,1 / ,12:00,1")
    assert found[1::2] == ["2024-01-15 12:00", "2024-01-16 12:00"]


def test_the_first_of_each_month_for_many_meters_is_not_taken_for_three_days(read):
    rows = [f"01/0{month}/2024,m{meter},1" for month in (1, 2, 3) for meter in range(30)]
    with pytest.raises(Question, match="day first or month first"):
        read(" / ".join(["date,meter,v", *rows]))


def test_days_and_months_that_a_spreadsheet_swapped_are_swapped_back(read):
    found = read("date,v / 2024-11-03,1 / 2024-12-03,1 / 13/03/2024,1 / 14/03/2024,1")
    assert found == [f"2024-03-{day} 00:00" for day in (11, 12, 13, 14)]


def test_a_clock_that_was_reset_is_set_aside_but_an_old_bill_is_kept(read):
    assert len(read(" / ".join(["time,v", "2015-01-01 00:00,1", *hours(48)]))) == 48
    bills = [f"{day:%Y-%m-%d},1" for day in pd.date_range("2022-01-01", periods=24, freq="MS")]
    assert len(read(" / ".join(["time,v", "2019-01-01,1", *bills]))) == 25


@pytest.mark.parametrize(
    "faulty", ["soon,1", "2024-03-01 00:00,broken", "2024-03-01 00:00;1", "2090-01-01,1"]
)
def test_over_a_twentieth_of_the_rows_is_a_question(read, faulty):
    lines = ["time,v", *hours(95)]
    read(" / ".join([*lines[:90], *[faulty] * 5, *lines[90:]]))
    assert read.report.set_aside == 5
    with pytest.raises(Question, match="line 91: 6 of its 101 rows"):
        read(" / ".join([*lines[:90], *[faulty] * 6, *lines[90:]]))


def test_a_footer_is_short(read):
    read(" / ".join(["time,v", *hours(12), "Total,12", "Mean,1", "Printed by the utility"]))
    assert read.report.set_aside == 2
    with pytest.raises(Question):
        read(" / ".join(["time,v", *hours(100), *["no data from the logger"] * 30]))


def test_one_bad_file_among_many_is_asked_about(read, tmp_path):
    for number in range(30):
        lines = [line.replace(",1", ",x") if number == 7 else line for line in hours(4)]
        (tmp_path / f"{number}.csv").write_text("\n".join(["time,v", *lines]))
    with pytest.raises(Question, match=r"7\.csv"):
        read(tmp_path)


@pytest.mark.parametrize("header", ["time,a,time,b", "Time A,a,Time B,b", "Time 1,v,Time 2,v"])
def test_tables_side_by_side_keep_their_own_times(read, header):
    text = f"{header} / 2024-01-15 01:00,1,2024-05-20 03:00,5 / 2024-01-15 02:00,2,,"
    assert read(text) == [["2024-01-15 01:00", "2024-01-15 02:00"], ["2024-05-20 03:00"]]
    assert read.values == [[1, 2], [5]]


@pytest.mark.parametrize("other", ["Peak time", "End", "Time (local)"])
def test_the_time_of_something_else_starts_no_table(read, other):
    assert read(f"time,kWh,{other},kW / 2024-01-15 01:00,1,2024-01-15 03:00,5") == ["2024-01-15 01:00"]


def test_a_merged_date_is_repeated_and_a_merged_quantity_is_not(read, tmp_path):
    book = openpyxl.Workbook()
    for row in (["Date", "Time", "Total"], ["2024-01-15", "01:00", 7], [None, "02:00", None]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.active.merge_cells("C2:C3")
    book.save(tmp_path / "merged.xlsx")
    assert read(tmp_path / "merged.xlsx") == ["2024-01-15 01:00", "2024-01-15 02:00"]
    assert pd.Series(read.values[0]).sum() == 7


@pytest.mark.parametrize(
    ("heading", "unit"),
    [
        *((text, "kWh") for text in ("Value (kW-hr)", "kW·h", "KW HRS", "Site/Main/kWh", "kWh per interval")),
        *(
            (text, None)
            for text in ("kWh/m²", "Rate (p/kWh)", "$/kWh", "W/m2", "kWh x 100", "Use (1000 kWh)")
        ),
    ],
)
def test_a_unit_counts_only_when_it_is_whole(heading, unit):
    found = vocabulary("meters").unit_in(heading)
    assert (found.name if found and found.quantity != "other" else None) == unit
