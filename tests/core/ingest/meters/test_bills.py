"""A bill's use, demand and period."""

import pytest

from core.ingest.options import Question
from tests.core.ingest.meters.billing import BILLS, HEAD, MARCH, MONTHS, USE, bills, table


@pytest.mark.parametrize(
    "demand", ["demand (kW)", "Demand kW", "Max demand (kW)", "kW", "Billed demand", "demand"]
)
@pytest.mark.parametrize("unit", ["column", "option"])
def test_a_bills_demand_is_not_its_use(load, demand, unit):
    if unit == "column":
        imported = load(table(f"usage,unit,cost,{demand}", "{use},kWh,70,8{use}"))
    else:
        imported = load(table(f"usage,cost,{demand}", "{use},70,8{use}"), unit="kWh")
    assert bills(imported) == [(use, 70) for use in USE]
    assert imported.stored().bills.demand_kw.tolist() == [81000, 81100, 85000, 8900]


def test_a_unit_column_is_not_about_a_column_headed_with_another_unit(load):
    rows = [f"Hall,gas,{month},{use},m3,{use * 11}" for month, use in zip(MONTHS, USE, strict=True)]
    assert load(["meter,fuel,start,end,usage,unit,energy (kWh)", *rows]).totals == {"gas": 88_000}


@pytest.mark.parametrize(
    ("headings", "cells", "m3"),
    [
        ("water (kL)", "{use}", 8000),
        ("Water (ML)", "{use}", 8e6),
        ("fuel,usage,unit", "water,{use},KL", 8000),
        ("fuel,usage,unit", "water,{use},ML", 8e6),
    ],
)
def test_kilolitres_and_megalitres(load, headings, cells, m3):
    assert load(table(headings, cells)).totals == {"water": m3}


def test_millilitres_are_no_megalitres(load):
    with pytest.raises(Question):
        load(table("fuel,usage,unit", "water,{use},mL"))


@pytest.mark.parametrize(
    ("days", "first", "lengths"),
    [
        ([30, 31, 28, 61, 31, 30], "12-16", [30, 31, 28, 61, 31, 30]),
        ([31, 28, 61, 31, 30, 33], "01-15", [31, 28, 61, 31, 30, 33]),
        ([30, 31, 28, 30, 31, 30], "12-16", [30, 31, 28, 30, 31, 30]),
    ],
)
def test_a_column_of_days_gives_each_bills_length(load, days, first, lengths):
    dates = ["01-15", "02-15", "03-15", "05-15", "06-15", "07-15"]
    rows = (
        f"2025-{date},{count},{500 + 90 * (at % 3)}"
        for at, (date, count) in enumerate(zip(dates, days, strict=True))
    )
    imported = load(["date,days,kWh", *rows])
    assert imported.starts(form="%m-%d")[0] == first
    assert imported.minutes() == [1440 * count for count in lengths]


def test_a_peak_alone_gives_no_use(load):
    with pytest.raises(Question, match="does not follow from a peak"):
        load(table("Max demand (kW)", "{use}"))


@pytest.mark.parametrize("period", ["From,Thru", "period_from,period_to", "start,end"])
def test_a_period_is_not_counted_from_its_invoice_date(load, period):
    rows = (f"2025-0{at + 2}-09,{month},{USE[at]}" for at, month in enumerate(MONTHS))
    imported = load([f"Bill Date,{period},kWh", *rows])
    assert imported.starts(form="%m-%d") == ["01-01", "02-01", "03-01", "04-01"]
    assert imported.summary["last_end"].startswith("2025-05-01")


def test_days_show_that_an_end_date_is_included(load):
    assert load(["meter,start,end,days,kWh", "Hall,2025-01-10,2025-02-08,30,700"]).minutes() == [30 * 1440]


def test_an_invoices_total_on_each_of_its_rows_counts_once(load):
    rows = [f"71,Hall,{MONTHS[0]},590,59", f"71,Hall,{MONTHS[1]},590,59", f"72,Hall,{MARCH},400,40"]
    lines = [f"invoice number,{HEAD}", *rows]
    with pytest.raises(Question, match="one invoice"):
        load(lines)
    assert bills(load(lines, answer=("repeated amounts=once",))) == [(310, 31), (280, 28), (400, 40)]


@pytest.mark.parametrize(
    ("answer", "march", "april"),
    [("add", [(5310, 531)], [(1200, 120)]), ("later", [(610, 61)], [])],
)
def test_overlapping_bills_are_a_question(load, answer, march, april):
    lines = [HEAD, *BILLS, "Hall,2025-03-01,2025-04-30,610,61"]
    with pytest.raises(Question, match="overlap in time"):
        load(lines)
    assert bills(load(lines, this_time=(f"overlapping bills={answer}",)))[2:] == march + april
