"""Reading a floor file, with a message that names the place of any mistake."""

import json
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import Any

from pydantic import ValidationError

from core.errors import InputError
from core.floor import picture
from core.floor.model import Floor, Sensor

MAX_BYTES = 10 * 2**20
MAX_DOORS = 100
_SEE = "docs/formats/occupancy.md describes the file"
Mistake = tuple[str, str, str]
"""Place, cause and remedy."""


def parse_floor(data: bytes, file: str) -> Floor:
    """The floor in a JSON file."""
    if len(data) > MAX_BYTES:
        raise InputError(f"A floor file may hold {MAX_BYTES >> 20} MB at most", "Choose another", file=file)
    try:
        floor = Floor.model_validate(json.loads(data))
    except json.JSONDecodeError as error:
        raise InputError(
            f"It is not JSON: {error.msg}", _SEE, file=file, place=f"line {error.lineno}"
        ) from None
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(first["msg"], _SEE, file=file, place=_path(first["loc"])) from None
    except (ValueError, RecursionError):
        raise InputError("It is not JSON text", "Save it as UTF-8", file=file) from None
    for place, cause, remedy in mistakes(floor):
        raise InputError(cause, remedy, file=file, place=place)
    if floor.picture:
        return floor.model_copy(update={"picture": picture.checked(floor.picture, file)})
    return floor


def suggestion(name: str, known: Iterable[str], otherwise: str) -> str:
    """A remedy for an unknown name."""
    close = get_close_matches(name, list(known), n=1, cutoff=0.75)
    return f"Did you mean “{close[0]}”? {otherwise}" if close else otherwise


def _path(location: tuple[Any, ...]) -> str:
    """`("doors", 3, "between")` as `doors[3].between`, without pydantic's names of types."""
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in location)
    return "".join(step for step in steps if "-" not in step).lstrip(".")


def mistakes(floor: Floor) -> Iterator[Mistake]:
    """Whatever makes a well-formed floor unusable."""
    seen: set[str] = set()
    ids = {"areas": [area.id for area in floor.areas], "sensors": [sensor.id for sensor in floor.sensors]}
    for group, names in ids.items():
        for i, name in enumerate(names):
            if name.casefold() in seen:
                yield (
                    f"{group}[{i}]",
                    f"The id “{name}” is used twice",
                    "Give each area and sensor its own",
                )
            seen.add(name.casefold())
    if not len(floor.lit):
        yield "areas", "No area has a light", 'Give each room to be switched a "light"'
    for i in floor.lit[~floor.inside[floor.lit]]:
        yield f"areas[{i}]", "The outside cannot have a light", 'Set its "light" to null'
    yield from _unknown(floor, floor.prices.room_watts, "prices.room_watts", "Watts are given for")
    for i, door in enumerate(floor.doors):
        yield from _unknown(floor, door.between, f"doors[{i}]", "The door leads to")
        if door.between[0] == door.between[1]:
            yield f"doors[{i}]", f"The door leads from “{door.between[0]}” to itself", "Name two areas"
    for i, near in enumerate(floor.neighbours):
        if len(near) > MAX_DOORS and floor.inside[i]:
            yield f"areas[{i}]", f"It has more than the limit of {MAX_DOORS} doors", "Split it into parts"
    for i, sensor in enumerate(floor.sensors):
        yield from _misplaced(floor, sensor, f"sensors[{i}]")


def _misplaced(floor: Floor, sensor: Sensor, place: str) -> Iterator[Mistake]:
    if sensor.type == "robot":
        return
    field = "between" if sensor.type == "door_counter" else "area"
    if not getattr(sensor, field):
        yield place, f"“{sensor.id}” stands nowhere", f'Give it "{field}"'
    names = [name for name in (sensor.area, *(sensor.between or ())) if name]
    yield from _unknown(floor, names, place, f"“{sensor.id}” stands at")
    areas = floor.watched_by(sensor)
    if len(areas) == 2 and areas[1] not in floor.neighbours[areas[0]]:
        yield place, f"No door joins the areas that “{sensor.id}” stands between", 'Add it to "doors"'


def _unknown(floor: Floor, names: Iterable[str], place: str, subject: str) -> Iterator[Mistake]:
    for name in names:
        if name not in floor.index:
            remedy = suggestion(name, floor.index, 'Correct it, or add it to "areas"')
            yield place, f"{subject} “{name}”, which is not an area of this floor", remedy
