"""Changing a stored floor: its prices and hours, its drawing, and the picture under that."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from pydantic import ValidationError

from core import store
from core.errors import InputError
from core.floor import picture, storage
from core.floor.model import Area, Door, Floor, Sensor
from core.floor.parse import mistakes
from core.floor.part import Part
from core.floor.prices import MOST_WATTS, Hours, Prices

BLANK_WIDTH = 1000.0


class Drawing(Part):
    """What the floor editor changes."""

    areas: tuple[Area, ...]
    doors: tuple[Door, ...]
    sensors: tuple[Sensor, ...]


@contextmanager
def _changing(name: str, what: str) -> Iterator[tuple[Floor, dict[str, Any]]]:
    """Gives the stored floor, and a dict to put the fields to change in."""
    store.dataset(name)
    with store.edit(name, "occupancy", f"Changed the {what} of “{name}”") as draft:
        floor = storage.load_floor(draft.dataset)
        changes: dict[str, Any] = {}
        yield floor, changes
        try:
            floor = floor.changed(**changes)
        except ValidationError as error:
            raise InputError(f"The floor cannot be stored: {error.errors()[0]['msg']}") from None
        for _, cause, _ in mistakes(floor):
            raise InputError(cause)
        storage.save_floor(draft, floor)


def set_prices(name: str, **prices: Any) -> None:
    """Change some fields of the floor's `Prices`."""
    with _changing(name, "prices") as (floor, changes):
        changes["prices"] = floor.prices.model_dump() | prices


def set_watts(name: str, area: str, watts: float | None) -> None:
    """What one room's lights draw; None is the floor's usual figure."""
    if watts is not None and not 0 < watts <= MOST_WATTS:
        raise InputError(f"Give a number of watts above 0, up to {MOST_WATTS:,}")
    with _changing(name, "watts") as (floor, changes):
        others = {room: its for room, its in floor.prices.room_watts.items() if room != area}
        changes["prices"] = _with_watts(floor, others if watts is None else others | {area: watts})


def set_hours(name: str, hours: Hours | None) -> None:
    """When always-on lights are on; None is all the time."""
    with _changing(name, "lighting hours") as (_, changes):
        changes["hours"] = hours


def set_picture(name: str, source: str | None, file: str = "") -> None:
    """Put a picture, given as a `data:` address, under the drawing so that it covers it; None removes it."""
    found = picture.checked(picture.Picture(source=source, width=1, height=1), file) if source else None
    with _changing(name, "picture") as (floor, changes):
        changes["picture"] = None
        if found:
            corners = np.array([point for area in floor.areas for point in area.polygon or ()] or [(0, 0)])
            covering = float((corners / (1, found.height)).max())
            width = floor.picture.width if floor.picture else covering if covering > 0 else BLANK_WIDTH
            changes["picture"] = found.model_copy(update={"width": width, "height": width * found.height})


def set_drawing(name: str, drawing: str) -> None:
    """Replace the areas and doors, and where the sensors stand, by those in the JSON of a `Drawing`."""
    try:
        drawn = Drawing.model_validate_json(drawing)
    except ValidationError as error:
        raise InputError(f"The drawing cannot be read: {error.errors()[0]['msg']}") from None
    _check_names(drawn)
    with _changing(name, "floor plan") as (floor, changes):
        if [(s.id, s.type) for s in drawn.sensors] != [(s.id, s.type) for s in floor.sensors]:
            raise InputError("An import has changed the floor's sensors meanwhile", "Discard, and draw again")
        kept = {area.id for area in drawn.areas}
        watts = {room: its for room, its in floor.prices.room_watts.items() if room in kept}
        changes |= dict(drawn) | {"prices": _with_watts(floor, watts)}


def _with_watts(floor: Floor, watts: Mapping[str, float]) -> Prices:
    return floor.prices.model_copy(update={"room_watts": dict(watts)})


def _check_names(drawn: Drawing) -> None:
    seen = set()
    for area in drawn.areas:
        if area.label.casefold() in seen:
            raise InputError(f"Two rooms are called “{area.label}”", "Rename one")
        seen.add(area.label.casefold())
