"""What the cells of a sensor or of a true count mean."""

import re
from functools import cache

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats
from core.errors import InputError
from core.floor import NOWHERE, NUMERIC_TYPES, SENSOR_LABELS, Floor
from core.floor.parse import suggestion
from core.ingest.numbers import is_number, is_numeric, read_numbers
from core.ingest.table import MISSING, Column, Table
from core.ingest.vocabulary import plain, words

MOST_PEOPLE = 100_000
_LISTS = words("occupancy")["lists"]
_STATES = {plain(word): 1.0 for word in _LISTS["people_in"] + _LISTS["on"]}
_STATES |= {plain(word): 0.0 for word in _LISTS["people_out"] + _LISTS["off"]}
SILENT = MISSING | set(_LISTS["silent"])
_ROBOT = re.compile(r"[(\[]?\s*['\"]?(.+?)['\"]?\s*[,;:]\s*(\d{1,5}|None)(?:\.0)?\s*[)\]]?")


def state_of(text: str) -> float:
    """1 or 0 for words such as “on” and “no motion”, and NaN for anything else."""
    return np.nan if is_number(text) and text not in ("0", "1") else _STATES.get(plain(text), np.nan)


def could_be_sensor(column: Column) -> bool:
    """Whether a column holds any number, state or robot's report, as remarks do not."""
    return any(
        is_number(text) or np.isfinite(state_of(text)) or _ROBOT.fullmatch(text[:200])
        for text in column.sample
    )


class Cells:
    """A table's columns as numbers, each read once however many files share the table."""

    def __init__(self, table: Table, floor: Floor) -> None:
        self.table = table
        self.floor = floor
        self.areas = {area.casefold(): i for area, i in floor.index.items()}
        self.sensor, self.count = cache(self._sensor), cache(self._count)

    def _sensor(self, column: Column, kind: str) -> tuple[Floats, NDArray[np.int16]]:
        """Readings, and the areas that a robot gave them from."""
        self.table.use(column, "sensor")
        self.table.account(column, f"Sensor: {SENSOR_LABELS[kind].lower()}", "The floor names it.")
        if kind == "robot":
            return self._robot(column)
        if kind == "motion":
            readings = self._motion(column)
        else:
            readings = read_numbers(self.table, column) if kind in NUMERIC_TYPES else self._people(column)
        return readings, np.full(len(readings), NOWHERE, np.int16)

    def _count(self, column: Column) -> Floats:
        self.table.use(column, "count")
        self.table.account(column, "True head count", "The floor has an area of this name.")
        return self._people(column)

    def _people(self, column: Column) -> Floats:
        values = read_numbers(self.table, column)
        wrong = (values < 0) | (values > MOST_PEOPLE)
        self.table.lose(np.flatnonzero(wrong), f"“{column.heading}” is no number of people", column)
        return np.where(wrong, np.nan, np.rint(values))

    def _motion(self, column: Column) -> Floats:
        if is_numeric(column):
            return np.minimum(self._people(column), 1)
        codes, texts = column.labels
        values = np.array([state_of(text) for text in texts])
        self._unreadable(column, values, "“motion” or “no motion”, or 1 or 0")
        return values[codes]

    def _robot(self, column: Column) -> tuple[Floats, NDArray[np.int16]]:
        codes, texts = column.labels
        counts = np.full(len(texts), np.nan)
        places = np.full(len(texts), NOWHERE, np.int16)
        for k, found in enumerate(map(_ROBOT.fullmatch, (text[:200] for text in texts))):
            if not found or found[2] == "None":
                continue
            if found[1].casefold() not in self.areas:
                raise InputError(
                    f"“{column.heading}” reports from “{found[1]}”, which is not an area of this floor",
                    suggestion(found[1], self.floor.index, "Correct it, or add the area to the floor file"),
                    **self.table.where(int(np.argmax(codes == k))),
                )
            counts[k] = int(found[2])
            places[k] = self.areas[found[1].casefold()]
        self._unreadable(column, counts, "an area and a count, such as r12:3")
        return counts[codes], places[codes]

    def _unreadable(self, column: Column, values: Floats, expected: str) -> None:
        """A few cells that make no sense count as silence; a column of them is a mistake."""
        codes, texts = column.labels
        filled = np.array([text.lower() not in SILENT and "None" not in text for text in texts])
        filled = filled[codes] & self.table.usable
        rows = np.flatnonzero(filled & np.isnan(values)[codes])
        if len(rows) > max(filled.sum() / 20, 1):
            cause = f"“{column.heading}” holds “{texts[codes[rows[0]]][:60]}”"
            raise InputError(cause, f"Write {expected}", **self.table.where(rows[0]))
        self.table.set_aside(rows, f"“{column.heading}” cannot be read")
