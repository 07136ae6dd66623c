"""The table of buildings: reading one, and keeping it with the meters that add up to each building."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from core.errors import InputError
from core.ingest import clock
from core.ingest.dates import is_stamp
from core.ingest.numbers import cell_units, has_cell_units, read_numbers
from core.ingest.options import Question, WrongTable
from core.ingest.table import MISSING, Column, Table
from core.ingest.vocabulary import plain, vocabulary, words
from core.store import Dataset, Draft

WORDS = vocabulary("buildings")
FIELDS = ("name", "industry", "use", "area_m2", "timezone", "climate", "country", "weather")
_TEXT_FIELDS = [name for name in FIELDS if name != "area_m2"]
_TOTALS = words("meters")["lists"]["total"]
_FILE_ENDING = re.compile(r"\.(csv|tsv|txt|xlsx?|parquet)(\.gz)?$", re.IGNORECASE)


@dataclass
class Sites:
    """Buildings by id with what is known of each, each meter's building, and each meter's own zone."""

    buildings: dict[str, dict[str, str | float]] = field(default_factory=dict)
    owners: dict[str, str] = field(default_factory=dict)
    zones: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, dataset: Dataset | None) -> "Sites":
        sites = cls()
        if dataset and (table := dataset.frame("buildings")) is not None:
            for row in table.to_dict("records"):
                sites.buildings[row["id"]] = {
                    k: row[k] for k in FIELDS if pd.notna(row.get(k)) and row[k] != ""
                }
        if dataset and (table := dataset.frame("meters")) is not None:
            sites.owners = dict(table.dropna(subset="building")[["meter", "building"]].to_numpy())
            sites.zones = dict(table.dropna(subset="timezone")[["meter", "timezone"]].to_numpy())
        return sites

    def updated(self, newer: "Sites") -> "Sites":
        """What `newer` states replaces what stood; what it leaves empty stays."""
        buildings = {key: self.buildings.get(key, {}) | row for key, row in newer.buildings.items()}
        return Sites(self.buildings | buildings, self.owners | newer.owners, self.zones | newer.zones)

    def building_of(self, meter: str) -> str:
        return self.owners.get(meter, meter)

    def stated_zone(self, meter: str) -> str | None:
        zone = self.buildings.get(self.building_of(meter), {}).get("timezone")
        return str(zone) if zone else None

    def table(self) -> pd.DataFrame:
        """A row for every building, with or without readings, and its `meters` in one cell."""
        owned = defaultdict(list)
        for meter in sorted({*self.owners, *self.zones}):
            owned[self.building_of(meter)].append(meter)
        rows = [
            {
                "id": key,
                "timezone": next(filter(None, map(self.zones.get, owned[key])), None),
                **self.buildings.get(key, {}),
                "meters": "; ".join(owned[key]),
            }
            for key in sorted({*self.buildings, *owned})
        ]
        return pd.DataFrame(rows, columns=["id", *FIELDS, "meters"])

    def save(self, draft: Draft) -> None:
        meters = sorted({*self.owners, *self.zones})
        owners, zones = map(self.building_of, meters), map(self.zones.get, meters)
        columns = {"meter": meters, "building": list(owners), "timezone": list(zones)}
        draft.put_frame("meters", pd.DataFrame(columns, dtype="str"))
        rows = [{"id": key, **row} for key, row in sorted(self.buildings.items())]
        table = pd.DataFrame(rows, columns=["id", *FIELDS])
        draft.put_frame(
            "buildings", table.astype(dict.fromkeys(["id", *_TEXT_FIELDS], "str") | {"area_m2": float})
        )


def is_building_list(table: Table) -> bool:
    """Whether each row describes another building, as opposed to another time."""
    if len(table) > 200_000 or not (key := _key_column(table)):
        return False
    described = any(table.find(role, WORDS) for role in ("area", "industry", "timezone", "climate"))
    if not described and not (table.find("use", WORDS) and len(table.columns) < 12 and not _has_times(table)):
        return False
    return len(key.labels[1]) * 12 > len(table) and (
        len(key.labels[1]) * 2 > len(table) or not _has_times(table)
    )


def read_buildings(table: Table, area_unit: str | None) -> Sites:
    key = _key_column(table)
    if key is None:
        remedy = "Head that column “id” or “building”; its values are the meters' names."
        raise WrongTable("No column names the buildings.", remedy, file=table.name)
    table.use(key, "id")
    columns = {role: _texts(table, role) for role in _TEXT_FIELDS}
    columns["timezone"] = _zones(table, columns["timezone"])
    columns["weather"] = [_FILE_ENDING.sub("", text) for text in columns["weather"]]
    areas, meters = _areas(table, area_unit), _texts(table, "meters")
    sites = Sites()
    for row, building in enumerate(key.text()):
        stated: dict[str, str | float] = {role: texts[row] for role, texts in columns.items() if texts[row]}
        if areas[row] > 0:
            stated["area_m2"] = float(areas[row])
        if plain(building) in _TOTALS or building == key.heading or not table.usable[row]:
            continue
        if building:
            sites.buildings.setdefault(building, {}).update(stated)
            sites.owners |= dict.fromkeys(_meters_in(meters[row], building), building)
        elif stated:
            table.set_aside(np.array([row]), "It names no building")
    return sites


def _meters_in(text: str, building: str) -> list[str]:
    if text == building:
        return [text]
    return [
        name.strip()
        for name in re.split(r"[;|]" if ";" in text or "|" in text else ",", text)
        if name.strip()
    ]


def _has_times(table: Table) -> bool:
    return any(column.sample and is_stamp(column.sample[0]) for column in table.columns)


def _key_column(table: Table) -> Column | None:
    found = (column for role in ("id", "name", "meters") for column in table.find(role, WORDS))
    return next((column for column in found if column.sample), None)


def _texts(table: Table, role: str) -> list[str]:
    column = next((column for column in table.find(role, WORDS) if column.sample), None)
    if column is None:
        return [""] * len(table)
    table.layout.roles.setdefault(column.heading, role)
    # NA is also Namibia, but far more often a gap.
    return ["" if text.lower() in MISSING or text == column.heading else text for text in column.text()]


def _zones(table: Table, texts: list[str]) -> list[str]:
    zones = {"": ""}
    for row, text in enumerate(texts):
        try:
            zones[text] = zones[text] if text in zones else clock.zone_named(text)
        except InputError as error:
            raise InputError(error.cause, error.remedy, **table.where(row)) from error
    return [zones[text] for text in texts]


def _areas(table: Table, given_unit: str | None) -> np.ndarray:
    """m², from the best column that has a value in each row."""
    areas = np.full(len(table), np.nan)
    columns = [column for column in table.find("area", WORDS) if column.sample]
    for column in [c for c in columns if WORDS.unit_in(c.heading)][:2] or columns[:1]:
        table.use(column, "area")
        unit = WORDS.unit(given_unit or "") or WORDS.unit_in(column.heading)
        if unit:
            factor: float | np.ndarray = unit.factor
        elif has_cell_units(column):
            codes, texts = cell_units(column)
            factor = np.array([found.factor if (found := WORDS.unit(t)) else np.nan for t in texts])[codes]
        else:
            cause = f"“{column.heading}” does not say whether it is in m² or ft²."
            raise Question(cause, "area_unit", "m2 or --area-unit ft2", file=table.name)
        if WORDS.mentions(column.heading, "parking"):
            table.report.note("The floor areas include parking, which lowers the energy use per area.")
        areas = np.where(np.isnan(areas), read_numbers(table, column, large=True) * factor, areas)
    return areas
