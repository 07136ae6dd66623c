"""Reading a table of buildings, or of meters with their buildings."""

import re
from collections.abc import Container
from dataclasses import dataclass, field

import numpy as np

from core.errors import InputError
from core.ingest import clock
from core.ingest.meters.claims import claim_of_label
from core.ingest.meters.labels import with_one_spelling
from core.ingest.numbers import cell_units, has_cell_units, is_numeric, read_numbers
from core.ingest.options import Question, WrongTable
from core.ingest.table import MISSING, Column, Table
from core.ingest.time_columns import DATED, kind_of
from core.ingest.vocabulary import plain, vocabulary, words
from core.ingest.wording import listed
from core.meters.calendar import country_code
from core.meters.estate import BUILDING_FIELDS, Estate, Row
from core.meters.fuels import DIRECTIONS, DRAWN

WORDS = vocabulary("buildings")
_TEXT_FIELDS = [name for name, kind in BUILDING_FIELDS.items() if kind == "str"]
_DEGREES = {"latitude": 90, "longitude": 180}
_TOTALS = words("meters")["lists"]["total"]
_FILE_ENDING = re.compile(r"\.(csv|tsv|txt|xlsx?|parquet|epw)(\.gz)?$", re.IGNORECASE)


@dataclass
class Listing:
    """Buildings by id, and what is said of meters by the cell that names one or several."""

    buildings: dict[str, Row] = field(default_factory=dict)
    meters: dict[str, Row] = field(default_factory=dict)

    def updated(self, newer: "Listing") -> "Listing":
        both = Estate(self.buildings, self.meters).updated(Estate(newer.buildings, newer.meters))
        return Listing(both.buildings, both.meters)

    def as_estate(self, known: Container[str]) -> Estate:
        """`Hall, east` is one meter if it is `known` as one, and may else be one or two."""
        meters: dict[str, Row] = {}
        for text, row in self.meters.items():
            names = [] if text in known else re.split(r"[;|]" if ";" in text or "|" in text else ",", text)
            for name in filter(None, map(str.strip, names)):
                if name not in self.meters and (name not in self.buildings or "," not in text):
                    meters[name] = dict(row)
            if text in known or not (re.search("[;|]", text) or any(name.strip() in known for name in names)):
                meters[text] = dict(row)
        return Estate(dict(self.buildings), meters)


def is_building_list(table: Table) -> bool:
    """Whether each row describes another building or meter, as opposed to another time or a person."""
    if len(table) > 200_000 or not (key := _key_column(table)):
        return False
    has_area = any(column.sample and is_numeric(column) for column in table.find("area", WORDS))
    if not has_area and any(WORDS.mentions(column.heading, "people") for column in table.columns):
        return False
    described = has_area or any(table.find(role, WORDS) for role in ("industry", "timezone", "climate"))
    sorting = ("use", "weather", "site", "department", "group", "latitude", "parent", "fuel", "meters")
    is_sorted = any(column is not key for role in sorting for column in table.find(role, WORDS))
    is_of_places = (
        WORDS.role(key.heading) != "name" or plain(key.heading) != "name" or bool(table.find("use", WORDS))
    )
    if not described and not (
        is_sorted and is_of_places and len(table.columns) < 12 and not _has_times(table)
    ):
        return False
    ids = len(key.labels[1])
    if _has_times(table):
        return ids * 2 > len(table)
    return ids * 12 > len(table) or bool(table.find("meters", WORDS))


def read_buildings(table: Table, area_unit: str | None) -> Listing:
    key = _key_column(table)
    if key is None:
        remedy = "Head that column “id” or “building”; its values are the meters' names."
        raise WrongTable("No column names the buildings.", remedy, file=table.name)
    table.use(key, "id")
    texts = {role: _texts(table, role, key) for role in _TEXT_FIELDS}
    texts["timezone"] = _zones(table, texts["timezone"])
    texts["weather"] = [_FILE_ENDING.sub("", text) for text in texts["weather"]]
    numbers = {"area_m2": _areas(table, area_unit)} | {role: _degrees(table, role) for role in _DEGREES}
    meters = _meters(table)
    listing = Listing()
    for row, building in enumerate(key.text()):
        stated: Row = {role: own[row] for role, own in texts.items() if own[row]}
        stated |= {role: float(own[row]) for role, own in numbers.items() if np.isfinite(own[row])}
        if plain(building) in _TOTALS or building == key.heading or not table.usable[row]:
            continue
        if not plain(building):
            table.set_aside(np.array([row] if stated else [], np.intp), "It names no building")
            continue
        name, said = meters[row]
        if name != building or stated or not said:
            listing.buildings.setdefault(building, {}).update(stated)
            said = said | {"building": building}
        if name:
            listing.meters[name] = said
    if unknown := sorted({text for text in texts["country"] if text and not country_code(text, "")}):
        table.report.note(
            f"No holidays are known for {listed(unknown)}. Use a country's English name or its code."
        )
    return listing


def _meters(table: Table) -> list[tuple[str, Row]]:
    """Each row's meters, and what it says of them."""
    names, parents, fuels, ways = (_texts(table, role) for role in ("meters", "parent", "fuel", "direction"))
    found = []
    for row, (name, parent, fuel, way) in enumerate(zip(names, parents, fuels, ways, strict=True)):
        if name and fuel and not claim_of_label(fuel).fuel:
            raise InputError(
                f"“{fuel}” is no fuel that is known.", "Write one such as gas.", **table.where(row)
            )
        direction = claim_of_label(way).direction
        said = {
            "parent": parent,
            "fuel": claim_of_label(fuel).fuel,
            "direction": way and (direction if direction in DIRECTIONS else DRAWN),
        }
        found.append((name, {key: value for key, value in said.items() if value}))
    return found


def _has_times(table: Table) -> bool:
    return any(kind_of(table, column) in DATED for column in table.columns)


def _key_column(table: Table) -> Column | None:
    found = (column for role in ("id", "name", "site", "meters") for column in table.find(role, WORDS))
    return next((column for column in found if column.sample), None)


def _texts(table: Table, role: str, key: Column | None = None) -> list[str]:
    columns = (c for c in table.find(role, WORDS) if c.sample and (c is not key or role == "name"))
    if (column := next(columns, None)) is None:
        return [""] * len(table)
    table.layout.roles.setdefault(column.heading, role)
    column = column if role in ("name", "meters") else with_one_spelling(column)
    # NA is also Namibia, but far more often a gap.
    return ["" if text.lower() in MISSING or text == column.heading else text for text in column.text()]


def _degrees(table: Table, role: str) -> np.ndarray:
    column = next((column for column in table.find(role, WORDS) if column.sample), None)
    if column is None:
        return np.full(len(table), np.nan)
    table.use(column, role)
    degrees = read_numbers(table, column)
    beyond = np.abs(degrees) > _DEGREES[role]
    table.set_aside(np.flatnonzero(beyond), f"Its {role} is beyond {_DEGREES[role]}°")
    return np.where(beyond, np.nan, degrees)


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
    columns = [column for column in table.find("area", WORDS) if column.sample and is_numeric(column)]
    for column in [c for c in columns if WORDS.unit_in(c.heading)][:2] or columns[:1]:
        table.use(column, "area")
        unit = WORDS.unit(given_unit or "") or WORDS.unit_in(column.heading)
        if unit:
            factor: float | np.ndarray = unit.factor
        elif any(units := [WORDS.unit(text) for text in _texts(table, "area_unit")]):
            factor = np.array([found.factor if found else np.nan for found in units])
        elif has_cell_units(column):
            codes, texts = cell_units(column)
            factor = np.array([found.factor if (found := WORDS.unit(t)) else np.nan for t in texts])[codes]
        else:
            cause = f"“{column.heading}” does not say whether it is in m² or ft²."
            raise Question(cause, "area_unit", "m2", file=table.name)
        if WORDS.mentions(column.heading, "parking"):
            table.report.note("The floor areas include parking, which lowers the energy use per area.")
        areas = np.where(np.isnan(areas), read_numbers(table, column, large=True) * factor, areas)
    return np.where(areas > 0, areas, np.nan)
