"""A whole estate as it is published, and Portfolio Manager's workbooks, against independent totals."""

import json
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from core import meters, store
from core.ingest.options import Question

KBTU = 0.29307107017
IN_KWH_OR_M3 = {"kBtu": KBTU, "kWh": 1, "therms": 100 * KBTU, "Therms": 100 * KBTU, "kGal": 3.785411784}
FUELS = {"Elec": "electricity", "Natu": "gas", "Dist": "steam", "Pota": "water"}
WORKBOOKS = [
    *("Add_Bills_to_Meters", "ESPM_BPS_Sample_Meter_Readings", "Has_Meters_two_buildings", "PM Meter Data"),
    *(
        "better_portfolio",
        "example-pm-monthly-meter-usage-2-cost-meters",
        "portfolio-manager-single-22482007",
    ),
]
UNKNOWN = "example-pm-monthly-meter-usage-with-unknown-types-and-units.xlsx"


def test_every_meter_year_of_the_estate_equals_its_checksum(estate, shared_data):
    right = pd.read_csv(shared_data / "estate" / "checksums.csv").set_index(["building", "fuel", "year"])
    table, found = meters.all_meters(estate), {}
    for record in meters.iter_records(estate, table.index):
        years = pd.Series(record.readings.value).groupby(pd.to_datetime(record.readings.start, unit="s").year)
        for year, values in years:
            key = (*table.loc[record.meter, ["building", "fuel"]], year)
            found[key] = len(values), values.sum(), values.max(), (values == 0).sum()
    assert found.keys() == set(right.index)
    assert np.array([found[key] for key in right.index]) == pytest.approx(right.to_numpy(), abs=0.051)
    assert set(meters.all_buildings(estate)["weather"]) <= {"", *estate.series_names("weather/temperature")}
    assert estate.series_names("weather/temperature") == ["bedford"]
    assert meters.all_buildings(estate).at["b0", "area_m2"] == 3296.5


@pytest.mark.parametrize("workbook", WORKBOOKS)
def test_a_workbook_gives_its_totals_and_costs(load, shared_data, workbook):
    answers = json.loads((shared_data / "bills" / "answers.json").read_bytes())
    quantities, costs, rows = Counter(), Counter(), 0
    for total in (
        row for sheet, found in answers.items() if sheet.startswith(workbook) for row in found["totals"]
    ):
        quantities[FUELS[total["type"][:4]]] += total["quantity"] * IN_KWH_OR_M3[total["unit"].split()[0]]
        costs[FUELS[total["type"][:4]]] += total["cost"]
        rows += total["rows"]
    got = load(shared_data / "bills" / f"{workbook}.xlsx", timezone="America/New_York")
    assert (got.totals, got.summary["bills"]) == (dict(quantities), rows)
    stored = Counter()
    for meter, fuel in got.table["fuel"].items():
        stored[fuel] += np.nansum(got.stored(meter).bills.cost)
    assert dict(stored) == pytest.approx(dict(costs))


def test_a_workbook_s_properties_describe_its_buildings(load, shared_data):
    load(shared_data / "bills" / "Has_Meters_two_buildings.xlsx")
    row = meters.all_buildings(store.dataset("site")).loc["1508802"]
    assert (row["name"], row["use"], row["region"]) == (
        "Moreno and Sons",
        "Supermarket/Grocery Store",
        "California",
    )
    assert (row["area_m2"], row["latitude"]) == pytest.approx((53_674 * 0.3048**2, 38.2904))


def test_a_monthly_report_is_read_beside_its_list_of_properties(load, shared_data):
    got = load(shared_data / "bills" / "example-pm-data-request-with-meters-new-format.xlsx")
    assert (got.meters, got.total) == (["4544232"], (85_887.1 + 175_697.3) * KBTU)


def test_unknown_types_and_units_are_asked_about(load, shared_data):
    path, answers = shared_data / "bills" / UNKNOWN, ()
    for unknown, answer in (
        ("Type", "fuel of Some Unknown Type=gas"),
        ("Unit", "unit of electricity in Some Unknown Unit=kBtu"),
        ("Unit", "unit of gas in Some Unknown Unit=ignore"),
    ):
        with pytest.raises(Question, match=f"Some Unknown {unknown}"):
            load(path, answer=answers)
        answers += (answer,)
    got = load(path, answer=answers)
    assert got.totals == {"electricity": 1_442_092.3 * KBTU, "gas": (496_310.9 + 787_915.1) * KBTU}
