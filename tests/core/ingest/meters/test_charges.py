"""The columns and lines that make up a bill's cost."""

import pytest

from core.ingest.options import Question
from tests.core.ingest.meters.billing import JUNE, MONTHS, USE, bills, table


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
    assert likely.likely
    assert likely.label == f"Add them (1,382 {'GBP ' * ('£' in headings)}in all)"
    assert bills(load(lines, **likely.options)) == [(use, 345.5) for use in USE]
    assert bills(load(lines, "other", **first.options)) == [(use, 300) for use in USE]


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("Supply charges,Delivery charges,Total cost", "200,90,300"),
        ("Supply charges,Current charges,Delivery charges", "200,300,100"),
        ("Energy (£),Standing (£),Net (£),VAT (£),Gross (£)", "200,50,250,50,300"),
        ("Total cost excl. VAT,Total cost incl. VAT", "250,300"),
        ("Energy charge,Total VAT (£),Total (£)", "200,50,300"),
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


@pytest.mark.parametrize("sewer", [100, 80])
@pytest.mark.parametrize(
    "headings", ["Water cost,Sewer cost", "Total water cost,Sewer cost", "Total water cost,Total sewer cost"]
)
def test_a_charge_that_follows_another_is_no_copy_and_no_tax(load, headings, sewer):
    with pytest.raises(Question, match="none is their sum"):
        load(table(f"Water (m3),{headings},Late charge", f"{{use}},100,{sewer},0"))


def test_a_blank_charge_adds_nothing(load):
    lines = [*table("kWh,Supply charges,Delivery charges", "{use},300,45"), f"Hall,{JUNE},700,80,"]
    assert bills(load(lines, answer=("charges with delivery charges=add",)))[3:] == [(900, 345), (700, 80)]


@pytest.mark.parametrize("headings", ["Cost (EUR),Cost (SEK)", "Electricity cost,Gas cost"])
def test_charges_in_two_currencies_or_for_two_fuels_are_not_added(load, headings):
    with pytest.raises(Question) as asked:
        load(table(f"kWh,{headings}", "{use},30,345"))
    assert [choice.label[:4] for choice in asked.value.choices] == ["Only", "Only"]
