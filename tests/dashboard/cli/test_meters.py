import numpy as np
import pandas as pd
import pytest

from core import meters, store
from core.store import Series


@pytest.fixture(autouse=True)
def site():
    """As the first release stored it: nothing is said of fuels."""
    hours = pd.date_range("2023-01-01", "2024-01-01", freq="h", inclusive="left", unit="s")
    loads = {
        "Main": np.full(8760, 10.0),
        "Kitchen": np.full(8760, 3.0),
        "M7": np.where(hours.month.isin([6, 7, 8]), 0.0, 1.0),
        "Gas_2": np.ones(8760),
    }
    starts = hours.astype("int64").to_numpy()
    with store.edit("site", "meters", "Imported") as draft:
        draft.add_series(
            "readings", {name: Series(starts, np.full(8760, 3600), kw) for name, kw in loads.items()}
        )
        draft.put_frame("meters", pd.DataFrame({"meter": list(loads), "building": "Hall", "timezone": "UTC"}))


@pytest.fixture
def change(wattloom):
    def run(meter, *changes):
        return wattloom("meters", "site", "--meter", meter, *(f"--set={each}" for each in changes), "--json")

    return run


def listed(wattloom):
    return {row["id"]: row for row in wattloom("meters", "site", "--json").json["meters"]}


def test_meters_are_electricity_until_told_otherwise_and_likely_gas_is_pointed_out(wattloom, change):
    rows = listed(wattloom)
    expected = {"building": "Hall", "fuel": "electricity", "direction": "drawn", "parent": None}
    assert (
        rows["Main"].items()
        >= (expected | {"first": "2023-01-01", "last": "2023-12-31", "total": 87600}).items()
    )
    doubts = {meter: row["like_gas"] for meter, row in rows.items()}
    assert doubts == {"Main": None, "Kitchen": None, "M7": "its seasons", "Gas_2": "its name"}
    assert change("M7", "fuel=electricity").json["meters"][0]["like_gas"] is None


def test_a_sub_meter_stops_counting_and_its_parent_shows_the_rest(wattloom, change):
    change("Kitchen", "parent=Main")
    change("M7", "fuel=gas")
    change("Gas_2", "direction=fed in")
    assert listed(wattloom)["Main"]["unexplained"] == 7 * 8760
    assert meters.building_days(store.dataset("site"), "Hall").total.sum() == 87600


def test_a_wrong_unit_is_put_right_and_back_without_importing_again(change):
    def total(*changes):
        return change("Gas_2", *changes).json["meters"][0]["total"]

    assert total("fuel=gas", "unit=m³", "kwh_per_m3=11,2") == pytest.approx(8760 * 11.2)
    assert total("fuel=water") == 8760
    assert total("fuel=electricity", "unit=Wh") == pytest.approx(8.76)
    assert total("unit=") == 8760


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (["parent=Kitchen"], "part of itself"),
        (["parent=Nobody"], "no meter “Nobody”"),
        (["fuel=gas"], "fuel or direction differs"),
        (["unit=m3"], "measured as energy"),
        (["in_service_from=2024-02-01", "in_service_to=2024-01-01"], "Swap"),
        (["capacity_kw=1,250"], "could be"),
        (["colour=red"], "no “colour”"),
    ],
)
def test_what_cannot_be_is_refused_and_changes_nothing(change, changes, cause):
    change("Kitchen", "parent=Main")
    before = store.dataset("site")
    outcome = change("Main", *changes)
    assert (outcome.code, store.dataset("site").fingerprint) == (2, before.fingerprint)
    assert cause in outcome.err
