"""The currency of a meter's bills."""

import numpy as np
import pytest

from core.ingest.options import Question
from tests.core.ingest.meters.billing import JUNE, USE, bills, table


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
