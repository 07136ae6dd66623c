"""What has been stated about each building and meter, by a file or by hand. `table.py` adds the defaults."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from core.meters.fuels import ELECTRICITY, UNITS, quantity_per, unit_of
from core.store import Dataset, Draft

Row = dict[str, Any]

GROUP_FIELDS = ("site", "department", "group")
BUILDING_FIELDS = {
    **dict.fromkeys(("name", "industry", "use"), "str"),
    "area_m2": "float",
    **dict.fromkeys(("timezone", "climate", "country", "region", "weather", *GROUP_FIELDS), "str"),
    **dict.fromkeys(("latitude", "longitude"), "float"),
}
METER_FIELDS = {
    **dict.fromkeys(("building", "timezone", "fuel", "direction", "parent"), "str"),
    **dict.fromkeys(("in_service_from", "in_service_to"), "str"),  # ISO dates, both included
    "stated_unit": "str",  # what its files say, as a key of `UNITS`
    "unit": "str",  # what it really counts, where its files are wrong
    "kwh_per_m3": "float",
    "capacity_kw": "float",
    "currency": "str",  # of its bills
}


@dataclass
class Estate:
    """Buildings and meters by id. A row holds only the fields that have been stated."""

    buildings: dict[str, Row] = field(default_factory=dict)
    meters: dict[str, Row] = field(default_factory=dict)

    @classmethod
    def of(cls, dataset: Dataset | None) -> "Estate":
        if dataset is None:
            return cls()
        return cls(_rows(dataset.frame("buildings"), "id"), _rows(dataset.frame("meters"), "meter"))

    def updated(self, newer: "Estate") -> "Estate":
        """What `newer` states replaces what stood; what it leaves out stays."""
        return Estate(_merged(self.buildings, newer.buildings), _merged(self.meters, newer.meters))

    def building_of(self, meter: str) -> str:
        """A meter on its own is a building."""
        return str(self.meters.get(meter, {}).get("building", meter))

    def save(self, draft: Draft) -> None:
        draft.put_frame("meters", _frame(self.meters, "meter", METER_FIELDS))
        draft.put_frame("buildings", _frame(self.buildings, "id", BUILDING_FIELDS))


def stated_unit(meter: Row) -> str:
    return str(meter.get("stated_unit") or "kWh")


def scale(meter: Row) -> float:
    """The kWh (for water, the m³) in each stored unit of a meter.

    Values are stored as their files stated them, in kWh or m³, so that a fuel, a unit or a calorific value
    can be put right afterwards.
    """
    fuel = meter.get("fuel", ELECTRICITY)
    unit = meter.get("unit") or meter.get("stated_unit") or unit_of(fuel)
    return quantity_per(unit, fuel, meter.get("kwh_per_m3")) / UNITS[stated_unit(meter)].factor


def _rows(frame: pd.DataFrame | None, key: str) -> dict[str, Row]:
    if frame is None:
        return {}
    ids = frame[key].to_numpy(object)
    rows: dict[str, Row] = {id: {} for id in ids}
    for name, column in frame.drop(columns=key).items():
        stated = (column.notna() & (column != "")).to_numpy()
        for id, value in zip(ids[stated], column[stated].tolist(), strict=True):
            rows[id][str(name)] = value
    return rows


def _merged(older: dict[str, Row], newer: dict[str, Row]) -> dict[str, Row]:
    return older | {id: older.get(id, {}) | row for id, row in newer.items()}


def _frame(rows: dict[str, Row], key: str, fields: dict[str, str]) -> pd.DataFrame:
    ids = sorted(rows)
    columns = {name: pd.array([rows[id].get(name) for id in ids], kind) for name, kind in fields.items()}
    return pd.DataFrame({key: pd.array(ids, "str"), **columns})
