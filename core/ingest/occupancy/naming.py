"""What a sensor is and where it stands. Its name proposes the type, and its values must confirm it."""

import re

import numpy as np

from core.floor.model import SensorType
from core.ingest.occupancy.logs import TYPE_LISTS, Log
from core.ingest.report import Layout
from core.ingest.vocabulary import plain, words

_LISTS = {name: {plain(word) for word in listed} for name, listed in words("occupancy")["lists"].items()}
_TYPE_OF = {word: kind for kind in TYPE_LISTS for word in _LISTS[kind]}
_OF_PEOPLE = _LISTS["people_in"] | _LISTS["people_out"]
_VACANT = ("unoccupied", "vacant")
_ENTITY = re.compile(r"([a-z_]+)\.(\w+)")
"""Home Assistant's `domain.name`."""
_OTHER_DOMAINS = (
    "light",
    "switch",
    "automation",
    "script",
    "input_boolean",
    "number",
    "select",
    "update",
    "fan",
)
USUAL_LEVELS = {"co2": (250, 5000), "sound": (15, 120)}
MOST_PEOPLE = 1000


def named_type(name: str) -> str | None:
    """The type that a name's last telling word suggests; "other" is one that does not tell of people."""
    if (entity := _ENTITY.fullmatch(name)) and entity[1] in _OTHER_DOMAINS:
        return "other"
    return next((_TYPE_OF[word] for word in reversed(_words(name)) if word in _TYPE_OF), None)


def is_binary(log: Log) -> bool:
    """Whether it reports on and off, and next to nothing else."""
    known = log.values[np.isfinite(log.values)]
    return len(known) > log.unreadable and bool(np.isin(known, (0, 1)).all())


def proven_type(log: Log) -> tuple[SensorType | None, str]:
    """The sensor's type, or None if it is of no use or its name says nothing, and the evidence."""
    named = named_type(log.name)
    known = log.values[np.isfinite(log.values)]
    if named == "other":
        return None, "Its name says that it senses something other than people."
    if len(known) <= log.unreadable:
        return None, "It reports no states or numbers."
    if is_binary(log) and named == "motion":
        return "motion", "Its name says so, and it reports on and off."
    if is_binary(log) and _OF_PEOPLE & set(map(plain, log.states)):
        return "motion", "Its states tell of people."
    are_counts = not (known % 1).any() and known.min() >= 0 and known.max() <= MOST_PEOPLE
    if are_counts and named == "motion" and not {"occupancy", "occ"} & set(_words(log.name)):
        return "motion", "Its name says so, and it counts movements."
    if are_counts and named in ("motion", "camera", "wifi"):
        return "wifi" if named == "wifi" else "camera", "Its name says so, and it reports whole numbers."
    if named in USUAL_LEVELS and USUAL_LEVELS[named][0] <= np.median(known) <= USUAL_LEVELS[named][1]:
        return "co2" if named == "co2" else "sound", "Its name says so, and its level is usual for that."
    return None, "Its values do not fit its name." if named else "Its name does not say what it senses."


def room_words(log: Log) -> list[str]:
    """The words that name its room: those before its type, or else those after."""
    if log.room:
        return plain(log.room).split() or [log.room]
    found = _words(log.name)
    typed = [i for i, word in enumerate(found) if _TYPE_OF.get(word, "other") != "other"]
    for side in (found[: typed[0]], found[typed[0] :]) if typed else (found,):
        if kept := [
            word for word in side if _TYPE_OF.get(word, "other") == "other" and word not in _LISTS["filler"]
        ]:
            return ["room", *kept] if kept[0].isdigit() else kept
    return ["room"]


def looks_like_occupancy(layout: Layout) -> bool:
    """Whether the top of a table shows motion sensors, by their names or their states."""
    cells = [cell for row in layout.rows for cell in row]
    says_motion = any(named_type(text) == "motion" for text in (*layout.headings, *cells))
    return says_motion or any(cell.startswith("binary_sensor.") or plain(cell) in _VACANT for cell in cells)


def _words(name: str) -> list[str]:
    """`binary_sensor.hall_pir2` gives hall, pir, 2."""
    entity = _ENTITY.fullmatch(name)
    text = plain(entity[2] if entity and "sensor" in entity[1] else name)
    return re.sub(r"\b(pir|motion|occ|sensor)(?=\d)", r"\1 ", text).split()
