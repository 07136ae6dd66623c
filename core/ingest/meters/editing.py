"""Changing buildings and meters by hand. Values come as they were typed; an empty one clears its field."""

from collections.abc import Mapping, Sequence
from typing import Any

from core import store, typed
from core.errors import InputError
from core.ingest import clock
from core.ingest.meters.renaming import follow_meters
from core.meters import storage, weather
from core.meters.calendar import country_code
from core.meters.estate import BUILDING_FIELDS, Estate, Row, scale
from core.meters.fuels import DIRECTIONS, DRAWN, ELECTRICITY, UNITS, WATER, fuel_named, unit_of
from core.store import Dataset

METER_FIELDS = (
    *("building", "fuel", "direction", "parent", "unit", "kwh_per_m3"),
    *("in_service_from", "in_service_to", "capacity_kw"),
)
RANGES = {
    "area_m2": (0.1, 1e8),
    "latitude": (-90, 90),
    "longitude": (-180, 180),
    "kwh_per_m3": (1, 20_000),
    "capacity_kw": (0.1, 1e7),
}


def describe_building(name: str, building: str, values: Mapping[str, str | float | None]) -> None:
    """Set some of `BUILDING_FIELDS`. Areas are in m²."""
    for field in values.keys() - BUILDING_FIELDS.keys():
        raise InputError(f"A building has no “{field}”", f"Choose from: {', '.join(BUILDING_FIELDS)}")
    with store.edit(store.dataset(name).name, "meters", f"Edited the building “{building}”") as draft:
        estate = Estate.of(draft.dataset)
        if building not in {*estate.buildings, *map(estate.building_of, storage.meter_ids(draft.dataset))}:
            raise InputError(f"“{name}” has no building “{building}”", "Reload the page")
        for field, value in values.items():
            checked = read_field(field, value)
            if field == "weather":
                _check_station(draft.dataset, checked)
            _set(estate.buildings.setdefault(building, {}), field, checked)
        estate.save(draft)


def describe_meters(name: str, meters: Sequence[str], values: Mapping[str, str | float | None]) -> None:
    """Set some of `METER_FIELDS` on each of these meters. Their readings stay as they are stored."""
    for field in values.keys() - set(METER_FIELDS):
        raise InputError(f"A meter has no “{field}”", f"Choose from: {', '.join(METER_FIELDS)}")
    checked = {field: read_field(field, value) for field, value in values.items()}
    which = f"the meter “{meters[0]}”" if len(meters) == 1 else f"{len(meters):,} meters"
    with store.edit(store.dataset(name).name, "meters", f"Edited {which}") as draft:
        estate = Estate.of(draft.dataset)
        rows = {meter: estate.meters.setdefault(meter, {}) for meter in storage.meter_ids(draft.dataset)}
        for meter in meters:
            if meter not in rows:
                raise InputError(f"“{name}” has no meter “{meter}”", "Choose one from its list of meters")
            _change(meter, rows[meter], checked)
        _check_parents(rows)
        estate.meters = {meter: row for meter, row in estate.meters.items() if row}
        earlier = draft.dataset
        estate.save(draft)
        follow_meters(draft, earlier)


def read_field(field: str, value: str | float | None) -> Any:
    """The value to store for a field of a building or a meter, or None."""
    if value is None or not (text := str(value).strip()):
        return None
    if field in RANGES:
        low, high = RANGES[field]
        number = typed.number(value) if isinstance(value, str) else float(value)
        if not low <= number <= high:
            raise InputError(f"{text} cannot be right", f"Give a number from {low:,g} to {high:,.0f}")
        return number
    match field:
        case "timezone":
            return clock.zone_named(text)
        case "fuel":
            return fuel_named(text)
        case "direction":
            return _one_of(text.replace(" ", "_").replace("-", "_"), DIRECTIONS, "direction")
        case "unit":
            return _one_of(text.replace("³", "3"), list(UNITS), "unit")
        case "in_service_from" | "in_service_to":
            return typed.day(text).isoformat()
        case "country" if not country_code(text, ""):
            raise InputError(
                f"The country “{text}” is unknown", "Give its English name, or a code such as DE-BY"
            )
    return text


def _change(meter: str, row: Row, checked: Row) -> None:
    was_water = row.get("fuel") == WATER
    for field, value in checked.items():
        _set(row, field, value)
    fuel = row.get("fuel", ELECTRICITY)
    if "unit" not in checked and was_water != (fuel == WATER):  # its numbers stay, in the new fuel's unit
        stated = row.get("stated_unit", "kWh")
        _set(row, "unit", None if UNITS[stated].base == unit_of(fuel) else unit_of(fuel))
    scale(row)  # refuses a unit that cannot measure this fuel
    if row.get("in_service_from", "") > row.get("in_service_to", "9"):
        raise InputError(f"“{meter}” would leave service before it entered it", "Swap the two dates")


def _check_parents(rows: dict[str, Row]) -> None:
    for meter, row in rows.items():
        if (parent := row.get("parent")) is None:
            continue
        if parent not in rows:
            raise InputError(f"There is no meter “{parent}”", f"Name the meter that includes “{meter}”")
        if _kind(rows[parent]) != _kind(row):
            cause = f"“{meter}” cannot be part of “{parent}”, whose fuel or direction differs"
            raise InputError(cause, "Change them together, or clear “Part of” first")
        seen = {meter}
        while parent in rows:
            if parent in seen:
                raise InputError(f"“{parent}” would be part of itself", "Choose another meter")
            seen.add(parent)
            parent = rows[parent].get("parent")


def _check_station(dataset: Dataset, station: str | None) -> None:
    known = dataset.series_names(weather.TABLE)
    if station and station not in known:
        remedy = f"Choose from: {', '.join(known[:20])}" if known else "Import its weather first"
        raise InputError(f"There is no weather station “{station}”", remedy)


def _kind(meter: Row) -> tuple[str, str]:
    return meter.get("fuel", ELECTRICITY), meter.get("direction", DRAWN)


def _one_of(text: str, known: Sequence[str], noun: str) -> str:
    for name in known:
        if name.casefold() == text.casefold():
            return name
    raise InputError(f"“{text}” is not a {noun}", f"Use one of: {', '.join(known)}")


def _set(row: Row, field: str, value: Any) -> None:
    if value is None:
        row.pop(field, None)
    else:
        row[field] = value
