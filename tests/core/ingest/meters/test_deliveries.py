"""Portfolio Manager's rows that have a delivery date and no period."""

from datetime import datetime

import openpyxl
import pytest

HEADER = (
    "Property Name,Portfolio Manager ID,Portfolio Manager Meter ID,Meter Name,Meter Type,"
    "Meter Consumption ID,Start Date,End Date,Delivery Date,Usage/Quantity,Usage Units,Cost ($)"
)
NONE = "Not Available"


def delivery(id, date, kwh):
    return f"Mill,5766973,71,Tank,Fuel Oil (No. 2),{id},{NONE},{NONE},{date},{kwh},kWh,{kwh / 10}"


@pytest.mark.parametrize("with_electricity", [False, True])
def test_deliveries_are_bills_of_their_months(load, with_electricity):
    rows = [
        delivery(801, "1/20/2024", 3000),
        delivery(802, "4/15/2024", 1000),
        delivery(803, "4/15/2024", 1000),
        delivery(803, "4/15/2024", 1000),
        delivery(804, "11/30/2024", 2500),
    ]
    power = [f"Mill,5766973,70,Grid,Electric - Grid,800,1/15/2024,2/15/2024,{NONE},400,kWh,80"]
    got = load([HEADER, *power * with_electricity, *rows])
    assert got.totals == {"oil": 7500} | ({"electricity": 400} if with_electricity else {})
    [tank] = got.table.index[got.table["fuel"] == "oil"]
    assert got.starts(tank, "%m-%d") == ["01-01", "04-01", "04-16", "11-01"]
    assert [minutes / 1440 for minutes in got.minutes(tank)] == [31, 15, 15, 30]
    assert got.stored(tank).bills.cost.tolist() == [300, 100, 100, 250]


def test_a_delivery_in_a_real_workbook_leaves_its_other_bills_alone(load, shared_data, tmp_path):
    path = shared_data / "bills/PM Meter Data.xlsx"
    book = openpyxl.load_workbook(path)
    meter = ["Campus Building 1", 5766973, "5766973-9", "Tank", "Fuel Oil (No. 2)", 809588999]
    book["Meter Entries"].append([*meter, NONE, NONE, datetime(2016, 1, 5), 900, "kWh (thousand Watt-hours)"])
    book.save(tmp_path / "with oil.xlsx")
    before = {row["fuel"]: row["quantity"] for row in load(path, "before").summary["totals"]}
    got = load(tmp_path / "with oil.xlsx")
    assert got.totals == before | {"oil": 900}
    assert got.table["building"].nunique() == load(path, "before").table["building"].nunique()
