"""Demand, currencies, credit notes and stated days on bills."""

import numpy as np
import pytest

from core.ingest.options import Question

MONTHS = ["2025-01-01,2025-01-31", "2025-02-01,2025-02-28", "2025-03-01,2025-03-31", "2025-04-01,2025-04-30"]
USE = [1000, 1100, 5000, 900]
MARCH = MONTHS[2]
JUNE = "2025-06-01,2025-06-30"
HEAD = "meter,start,end,usage (kWh),cost (GBP)"
BILLS = [f"Hall,{month},{use},{use / 10}" for month, use in zip(MONTHS, USE, strict=True)]


def table(headings, cells):
    rows = (f"Hall,{month},{cells.format(use=use)}" for month, use in zip(MONTHS, USE, strict=True))
    return [f"meter,start,end,{headings}", *rows]


def bills(imported, meter=None):
    held = imported.stored(meter).bills
    return [tuple(row) for row in np.column_stack([held.quantity, held.cost]).round(6).tolist()]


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
    ("headings", "cells", "currency", "cost"),
    [
        ("cost,currency", "250,JPY", "JPY", 250),
        ("cost,currency", "250,EUR", "EUR", 250),
        ("cost,Währung", "250,chf", "CHF", 250),
        ("cost,currency", "$250,CAD", "CAD", 250),
        ("cost (cents),currency", "250,EUR", "EUR", 2.5),
        ("cost (CHF)", "250", "CHF", 250),
        ("cost_sek", "250", "SEK", 250),
        ("Amount (PLN)", "250", "PLN", 250),
        ("cost (TRY)", "250", "TRY", 250),
        ("COST ALL IN", "250", "", 250),
        ("COST THIS TIME (GBP)", "250", "GBP", 250),
        ("cost (kEUR)", "250", "EUR", 250_000),
        ("Rate (p),CT,amount,currency", "25,40,250,SEK", "SEK", 250),
        ("cost (pence)", "250", "GBP", 2.5),
        ("cost (p)", "250", "GBP", 2.5),
        ("cost (ct)", "250", "", 2.5),
        ("cost (øre)", "250", "kr", 2.5),
        ("cost (£000)", "250", "GBP", 250_000),
        ("cost", "¥250", "¥", 250),
        ("cost", "CHF 1'250.50", "CHF", 1250.5),
        ("cost", "Fr. 250", "CHF", 250),
        ("cost", "250 zł", "PLN", 250),
        ("cost", "250p", "GBP", 2.5),
        ("cost", "£-250", "GBP", -250),
        ("cost", "(£250)", "GBP", -250),
        ("cost", "£250 CR", "GBP", -250),
        ("Paid out", "R$ 250", "BRL", 250),
    ],
)
def test_a_currency_reaches_the_meter(load, headings, cells, currency, cost):
    imported = load(table(f"kWh,{headings}", "{use}," + cells))
    assert bills(imported) == [(use, cost) for use in USE]
    assert imported.table["currency"].tolist() == [currency]


def test_each_meter_has_its_own_currency(load):
    tokyo = [row.replace("Hall", "Tokyo") for row in table("", "7{use},30,JPY")[1:]]
    imported = load(table("kWh,cost,currency", "{use},25,GBP") + tokyo)
    assert imported.table["currency"].to_dict() == {"Hall": "GBP", "Tokyo": "JPY"}


def test_buildings_named_like_currencies_are_read(load):
    rows = [f"2025-01-01 0{hour}:00,{hour % 3 + 1},{hour % 2 + 5},{hour % 4}" for hour in range(6)]
    assert len(load(["time,CAD,Science (SCR),Gym", *rows], unit="kWh").meters) == 3


@pytest.mark.parametrize("is_later", [False, True])
def test_one_meter_in_two_currencies_is_a_question(load, is_later):
    lines = table("kWh,cost,currency", "{use},25,GBP")
    if is_later:
        load(lines)
    lines = [*lines[: 1 if is_later else None], f"Hall,{JUNE},700,3000,JPY"]
    with pytest.raises(Question, match="GBP and JPY"):
        load(lines)
    held = load(lines, this_time=("currency among GBP and JPY=GBP",)).stored().bills
    assert (held.quantity.sum(), np.nansum(held.cost)) == (8700, 100)


CREDITS = [
    (["0,-50"], (5000, 450)),
    (["-3800,-380"], (1200, 120)),
    (["0,-50", "-1000,-100"], (4000, 350)),
    (["-5000,-500"], (0, 0)),
    (["-5000,-500", "1200,120"], (1200, 120)),
    (["-5000,-500", "6000,600"], (6000, 600)),
    (["-5000,-500", "5000,450"], (5000, 450)),
    (["-5000,-500", "5000,500"], (5000, 500)),
]


@pytest.mark.parametrize(
    ("cells", "march"), [*CREDITS, ([",-50"], (5000, 450)), (["0,20", ",5"], (5000, 525))]
)
def test_a_credit_is_netted_with_its_bill(load, cells, march):
    lines = [HEAD, *BILLS, *(f"Hall,{MARCH},{cell}" for cell in cells)]
    for _ in range(2):
        assert bills(load(lines)) == [(1000, 100), (1100, 110), march, (900, 90)]


@pytest.mark.parametrize(("cells", "march"), CREDITS)
@pytest.mark.parametrize("further", [[], [f"Hall,{JUNE},700,70"]])
def test_a_later_files_credit_counts_once(load, cells, march, further):
    load([HEAD, *BILLS])
    for _ in range(2):
        imported = load([HEAD, *(f"Hall,{MARCH},{cell}" for cell in cells), *further])
        assert bills(imported)[:4] == [(1000, 100), (1100, 110), march, (900, 90)]
        assert len(imported.table) == 1


@pytest.mark.parametrize("names", [("a.csv", "b.csv"), ("b.csv", "a.csv")])
def test_a_credit_among_several_files(load, write, names):
    write([HEAD, *BILLS], names[0])
    folder = write([HEAD, f"Hall,{MARCH},-3800,-380"], names[1]).parent
    for _ in range(2):
        assert bills(load(folder))[2] == (1200, 120)


def test_the_first_file_again_keeps_the_credit(load):
    load([HEAD, *BILLS])
    load([HEAD, f"Hall,{MARCH},0,-50"])
    assert bills(load([HEAD, *BILLS]))[2] == (5000, 450)


def test_a_second_credit_is_a_question(load):
    load([HEAD, *BILLS, f"Hall,{MARCH},0,-50"])
    second = [HEAD, f"Hall,{MARCH},0,-80"]
    with pytest.raises(Question, match="credited before"):
        load(second)
    assert bills(load(second, this_time=("second credit=further",)))[2] == (5000, 370)


@pytest.mark.parametrize("is_later", [False, True])
def test_a_credit_for_several_bills_is_shared_by_their_use(load, is_later):
    credit = "Hall,2025-01-01,2025-02-28,-210,-21"
    if is_later:
        load([HEAD, *BILLS])
    for _ in range(2):
        imported = load([HEAD, credit] if is_later else [HEAD, *BILLS, credit])
        assert bills(imported) == [(900, 90), (990, 99), (5000, 500), (900, 90)]


@pytest.mark.parametrize("is_later", [False, True])
def test_one_rebill_for_two_reversed_bills(load, is_later):
    rows = ["Hall,2025-02-01,2025-03-31,-6100,-610", "Hall,2025-02-01,2025-03-31,2000,200"]
    if is_later:
        load([HEAD, *BILLS])
    for _ in range(2):
        imported = load([HEAD, *rows] if is_later else [HEAD, *BILLS, *rows])
        assert bills(imported) == [(1000, 100), (2000, 200), (900, 90)]


def test_a_rebill_whose_first_bill_was_never_imported(load):
    for _ in range(2):
        imported = load([HEAD, *BILLS[:2], f"Hall,{MARCH},-5000,-500", f"Hall,{MARCH},1200,120"])
        assert bills(imported)[2] == (1200, 120)


def test_a_credit_dated_one_day_goes_to_that_days_bill(load):
    assert bills(load([HEAD, *BILLS, "Hall,2025-03-20,2025-03-20,0,-50"]))[2:] == [(5000, 450), (900, 90)]


def test_a_later_credit_on_two_tariffs(load):
    load(table("Day (kWh),Night (kWh),cost", "{use},300,100"))
    for _ in range(2):
        imported = load(["meter,start,end,Day (kWh),Night (kWh),cost", f"Hall,{MARCH},-1000,-100,-30"])
        assert bills(imported)[2] == (4200, 70)


def test_a_credit_in_cubic_metres(load):
    head = "meter,start,end,gas (m3),cost"
    load([head, *BILLS])
    for _ in range(2):
        assert bills(load([head, f"Hall,{MARCH},-4000,-400"]))[2] == (10_600, 100)


@pytest.mark.parametrize("fuel", ["electricity", "gas"])
def test_a_catch_up_bill_is_kept(load, fuel):
    for _ in range(2):
        imported = load([HEAD, *BILLS, f"Hall,{JUNE},-3000,-300"], fuel=fuel)
        assert bills(imported)[4] == (-3000, -300)
        assert imported.totals == {fuel: 5000}


def test_many_negative_electricity_bills_may_be_feed_in(load):
    lines = [
        HEAD,
        *(f"Hall,{month},-{use},-9" for month, use in zip(MONTHS, USE, strict=True)),
        f"Hall,{JUNE},70,7",
    ]
    with pytest.raises(Question, match="negative use and cost"):
        load(lines)
    assert load(lines, this_time=("negative bills=other",)).totals == {"electricity": 70, "fed_in": 8000}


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


def test_lines_without_use_are_charges_on_their_bill(load):
    lines = table("item,usage,unit,cost", "Gas usage,{use},kWh,70") + table("", "Standing charge,,,5")[1:]
    assert bills(load(lines)) == [(use, 75) for use in USE]


def test_a_part_of_the_bill_is_not_its_cost(load):
    imported = load(table("kWh,service_charge,delivery_rate,amount_due", "{use},21.5,0.0{use},300"))
    assert bills(imported) == [(use, 300) for use in USE]


def test_sewage_and_account_numbers_are_no_use(load):
    rows = (f"4400123,{month},{use},{use - 7},$90,$400" for month, use in zip(MONTHS, USE, strict=True))
    lines = ["account_no,start,end,water_usage,sewer_usage,water_charges,sewer_charges", *rows]
    imported = load(lines, unit="m3", answer=("charges with sewer charges=add",))
    assert imported.meters == ["4400123"]
    assert bills(imported) == [(use, 490) for use in USE]


@pytest.mark.parametrize(
    "headings",
    [
        "Supply charges,Delivery charges",
        "Energy charge (£),Standing charge (£)",
        "Electricity cost,Demand cost",
        "Cost,Standing charge",
        "Total supply cost,Total delivery cost",
    ],
)
def test_several_charges_without_their_sum_are_a_question(load, headings):
    lines = table(f"kWh,{headings}", "{use},300,45.5")
    with pytest.raises(Question, match="none is their sum") as asked:
        load(lines)
    likely, first, _ = asked.value.choices
    assert (likely.likely, likely.label) == (True, "Add them (1,382 in all)")
    assert bills(load(lines, **likely.options)) == [(use, 345.5) for use in USE]
    assert bills(load(lines, "other", **first.options)) == [(use, 300) for use in USE]


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("Supply charges,Delivery charges,Total cost", "200,90,300"),
        ("Supply charges,Current charges,Delivery charges", "200,300,100"),
        ("Energy (£),Standing (£),Net (£),VAT (£),Gross (£)", "200,50,250,50,300"),
        ("Total cost excl. VAT,Total cost incl. VAT", "250,300"),
        ("Cost ($),Demand Cost ($)", "300,40"),
        ("Electricity cost,Gas cost", "300,400"),
        ("Energy charge,Late charge", "300,0"),
        ("Energy charge,Standing charge (p/day),Unit cost", "300,45,0.3"),
    ],
)
def test_a_heading_or_the_numbers_show_the_whole_bill(load, headings, cells):
    assert bills(load(table(f"Electricity (kWh),{headings}", "{use}," + cells))) == [
        (use, 300) for use in USE
    ]


def test_each_meter_of_a_wide_table_has_its_own_charges(load):
    headings = "Water (m3),Gas (kWh),Water cost,Sewer cost,Gas supply cost,Gas delivery cost"
    answers = ("charges with sewer cost=add", "charges with gas delivery cost=Gas supply cost")
    imported = load(table(headings, "{use},7{use},90,40,300,20"), answer=answers)
    assert {row["fuel"]: row["cost"] for row in imported.summary["totals"]} == {"gas": 1200, "water": 520}


def test_a_blank_charge_adds_nothing(load):
    lines = [*table("kWh,Supply charges,Delivery charges", "{use},300,45"), f"Hall,{JUNE},700,80,"]
    assert bills(load(lines, answer=("charges with delivery charges=add",)))[3:] == [(900, 345), (700, 80)]


@pytest.mark.parametrize("headings", ["Cost (EUR),Cost (SEK)", "Electricity cost,Gas cost"])
def test_charges_in_two_currencies_or_for_two_fuels_are_not_added(load, headings):
    with pytest.raises(Question) as asked:
        load(table(f"kWh,{headings}", "{use},30,345"))
    assert [choice.label[:4] for choice in asked.value.choices] == ["Only", "Only"]


@pytest.mark.parametrize(("amount", "once", "each"), [(-50, 450, 400), (20, 520, 540)])
def test_equal_lines_on_one_bill(load, amount, once, each):
    line = f"Hall,{MARCH},0,{amount}"
    lines = [HEAD, *BILLS, line, line]
    with pytest.raises(Question, match="same amount"):
        load(lines)
    for answer, cost in (("once", once), ("each", each)):
        for _ in range(2):
            assert bills(load(lines, answer, this_time=(f"equal lines={answer}",)))[2] == (5000, cost)
    assert bills(load([HEAD, *BILLS, line, *BILLS, line], "pasted twice"))[2] == (5000, once)
    numbered = [f"{row},{f'N{at}' if at else 'invoice number'}" for at, row in enumerate(lines)]
    assert bills(load(numbered, "numbered"))[2] == (5000, each)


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


def test_credit_notes_under_their_own_dates_do_not_pass_for_readings(load):
    with pytest.raises(Question, match="credit notes"):
        load([HEAD, "Hall,2025-03-04,2025-03-05,0,-50", "Hall,2025-03-09,2025-03-10,0,-20"])
