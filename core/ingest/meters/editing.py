"""Changing the table of buildings by hand."""

import math

from core import store
from core.errors import InputError
from core.ingest import clock
from core.ingest.meters.buildings import FIELDS, Sites


def describe_building(name: str, building: str, field: str, value: str | float | None) -> None:
    """Set one field of a building; an empty value clears it. Areas are in m²."""
    if field not in FIELDS:
        raise InputError(f"A building has no “{field}”.", f"Choose from: {', '.join(FIELDS)}.")
    with store.edit(
        store.dataset(name).name, "meters", f"Edited the building “{building}” in “{name}”"
    ) as draft:
        sites = Sites.of(draft.dataset)
        row = sites.buildings.setdefault(building, {})
        row.pop(field, None)
        if text := "" if value is None else str(value).strip():
            row[field] = _checked(field, text)
        sites.save(draft)


def assign_meter(name: str, meter: str, building: str) -> None:
    """Make a meter add up to a building, which may be new; without one it is its own again."""
    with store.edit(store.dataset(name).name, "meters", f"Moved the meter “{meter}” in “{name}”") as draft:
        sites = Sites.of(draft.dataset)
        if meter not in sites.zones:
            raise InputError(f"“{name}” has no meter “{meter}”.", "Reload the page.")
        before, after = sites.building_of(meter), building.strip() or meter
        sites.owners[meter] = after
        if (
            after not in sites.buildings
            and before in sites.buildings
            and before not in map(sites.building_of, sites.zones)
        ):
            sites.buildings[after] = sites.buildings.pop(before)  # Its only meter left: it was renamed.
        sites.save(draft)


def _checked(field: str, text: str) -> str | float:
    if field == "timezone":
        return clock.zone_named(text)
    if field != "area_m2":
        return text
    try:
        area = float(text)
    except ValueError:
        area = math.nan
    if not 0 < area < 1e8:
        raise InputError("A floor area must be a number above zero.", "Type one such as 1250.")
    return area
