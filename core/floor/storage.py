"""An occupancy dataset's tables: the document "floor", the list "days", and a frame "day/<name>" each.

The floor's "prices" and "picture" are documents of their own, so that changing them retrains nothing.
A frame's columns are named by sensor and area, so that a floor can gain either and keep its days.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from core.errors import InputError
from core.floor.day import NOWHERE, Day, date_of
from core.floor.model import Floor
from core.store import Dataset, Draft

RECORDS = ("floor", "day")
"""The prefixes of the tables that models learn from."""
_APART = ("prices", "picture")


def load_floor(dataset: Dataset) -> Floor:
    """The floor; from a snapshot of the `RECORDS` alone, without its prices and picture."""
    apart = {table: dataset.document(table) for table in _APART if table in dataset.parts}
    return Floor.model_validate(dataset.document("floor") | apart)


def save_floor(draft: Draft, floor: Floor) -> None:
    document = floor.model_dump(mode="json")
    for table in _APART:
        draft.put_document(table, document.pop(table))
    draft.put_document("floor", document)
    draft.dataset = replace(draft.dataset, simulated=draft.dataset.simulated or floor.simulated)


def day_names(dataset: Dataset) -> list[str]:
    """Days without a date in the order of their import, then the others by date."""
    return dataset.document("days") or []


def is_date(name: str) -> bool:
    """Whether a day is named by its date rather than after a file."""
    return date_of(name) is not None


def steps_of(dataset: Dataset, name: str) -> int:
    return len(_frame(dataset, name))


def _frame(dataset: Dataset, name: str) -> pd.DataFrame:
    frame = dataset.frame(f"day/{name}")
    if frame is None:
        raise InputError(
            f"“{dataset.name}” has no day called “{name}”", f"Its last is “{day_names(dataset)[-1]}”"
        )
    return frame


def load_day(dataset: Dataset, floor: Floor, name: str) -> Day:
    return from_frame(floor, name, _frame(dataset, name))


def save(draft: Draft, floor: Floor, days: Sequence[Day]) -> None:
    """Store the floor and add the days. On a date stored already, new readings fill in and win."""
    names = day_names(draft.dataset)
    for day in days:
        if day.name in names and is_date(day.name):
            day = merged(floor, [load_day(draft.dataset, floor, day.name), day])
        draft.put_frame(f"day/{day.name}", to_frame(floor, day))
    names = list(dict.fromkeys([*names, *(day.name for day in days)]))
    draft.put_document("days", sorted(names, key=lambda name: name if is_date(name) else ""))
    save_floor(draft, floor)


def merged(floor: Floor, pieces: Sequence[Day]) -> Day:
    """One day from pieces of it, with silent steps in any gap; where pieces overlap, the later wins."""
    step = floor.step_seconds
    clock = np.arange(min(p.clock[0] for p in pieces), max(p.clock[-1] for p in pieces) + 1, step)
    day = silent_day(floor, pieces[0].name, clock)
    for piece in pieces:
        rows = (piece.clock - clock[0]) // step
        heard = ~np.isnan(piece.readings)
        day.readings[rows] = np.where(heard, piece.readings, day.readings[rows])
        day.places[rows] = np.where(heard, piece.places, day.places[rows])
        day.counts[rows] = np.where(np.isnan(piece.counts), day.counts[rows], piece.counts)
        day.price[rows] = np.where(np.isnan(piece.price), day.price[rows], piece.price)
    return replace(day, price=pd.Series(day.price).ffill().bfill().to_numpy())


def silent_day(floor: Floor, name: str, clock: np.ndarray) -> Day:
    """Steps of which nothing is known yet, but a fixed price."""
    shape = (len(clock), len(floor.sensors))
    price = floor.cost.light_cents_per_step
    return Day(
        name,
        clock,
        np.full(shape, np.nan, np.float32),
        np.full(shape, NOWHERE, np.int16),
        np.full(len(clock), np.nan if isinstance(price, str) else float(price)),
        np.full((len(clock), len(floor.areas)), np.nan, np.float32),
    )


def to_frame(floor: Floor, day: Day) -> pd.DataFrame:
    ids = np.array([*floor.index, None], dtype=object)
    columns: dict[str, np.ndarray] = {"clock": day.clock, "price": day.price}
    columns |= {f"reading {sensor.id}": day.readings[:, i] for i, sensor in enumerate(floor.sensors)}
    columns |= {f"place {floor.sensors[i].id}": ids[day.places[:, i]] for i in floor.sensors_of("robot")}
    if day.has_counts:
        columns |= {f"count {area}": day.counts[:, i] for area, i in floor.index.items()}
    return pd.DataFrame(columns)


def from_frame(floor: Floor, name: str, frame: pd.DataFrame) -> Day:
    day = silent_day(floor, name, frame["clock"].to_numpy())
    day.readings[:] = frame.reindex(columns=[f"reading {sensor.id}" for sensor in floor.sensors])
    day.counts[:] = frame.reindex(columns=[f"count {area}" for area in floor.index])
    for i in floor.sensors_of("robot"):
        if (places := frame.get(f"place {floor.sensors[i].id}")) is not None:
            day.places[:, i] = places.map(floor.index).fillna(NOWHERE)
            day.readings[day.places[:, i] == NOWHERE, i] = np.nan  # in a room that has been removed
    if floor.cost.price_column:
        day.price[:] = frame["price"]
    return day
