"""Event logs: a row whenever a sensor reports, as Home Assistant and building systems export them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
import pyarrow as pa

from core.arrays import Floats, Ints
from core.ingest.clock import is_newest_first
from core.ingest.dates import NO_OFFSET
from core.ingest.numbers import is_number, read_numbers
from core.ingest.occupancy.cells import SILENT, state_of
from core.ingest.options import WrongTable
from core.ingest.stamps import Stamps
from core.ingest.table import Column, Table
from core.ingest.vocabulary import vocabulary

WORDS = vocabulary("occupancy")
TYPE_LISTS = ("other", "motion", "camera", "co2", "sound", "wifi")
KEY_ROLES = ("room", "sensor_name", "measure")
_TRAILER = re.compile(r"\s*\{.*|(?<=\d)\s*(?:ppm|dba?|%|°[cf]|lx|lux)$", re.IGNORECASE)
"""A building system's `{ok}` after a state, or a unit after a number."""


@dataclass(frozen=True)
class Log:
    """One sensor's reports, in the order in which they were made.

    Attributes:
        names: What the file calls it, the fullest form first.
        room: Where the file says that it is, if it does.
        offsets: Seconds by which `wall` is ahead of UTC, or `NO_OFFSET`.
        values: On is 1 and off is 0. NaN is a report that the sensor is unavailable, or is unreadable.
        states: The different texts that it reported.
        unreadable: How many reports are neither a state nor a number nor a mark for none.
        is_column: Whether it is a whole column of its table, rather than some of the rows.
    """

    file: str
    names: tuple[str, ...]
    room: str
    wall: Ints
    offsets: Ints
    values: Floats
    states: frozenset[str]
    unreadable: int
    is_column: bool

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def in_utc(self) -> bool:
        return not self.offsets.any()


def is_polled(times: Ints) -> bool:
    """Whether reports come at a steady pace, rather than when something changes."""
    if len(times) < 10:
        return False
    short, long = np.quantile(np.abs(np.diff(times)), [0.25, 0.75])
    return bool(0 < long <= 1.5 * short)


def read_logs(table: Table, stamps: Stamps) -> list[Log]:
    """A log for each column of values, and within it for each sensor or room that the rows name."""
    keys, columns = _roles(table, stamps)
    offsets = np.full(len(table), NO_OFFSET) if stamps.offset is None else stamps.offset
    logs = []
    for column in columns:
        is_state = table.role(column, WORDS) == "state" or (
            len(columns) == 1
            and "sensor_name" in keys
            and not any(WORDS.mentions(column.heading, kind) for kind in TYPE_LISTS)
        )
        table.use(column, "state" if is_state else "sensor")
        codes, texts = column.labels
        texts = [_TRAILER.sub("", text) for text in texts]
        values = _values(table, column, texts)
        unreadable = np.isnan(values) & np.array([text.lower() not in SILENT for text in texts])[codes]
        is_written = np.array([bool(text) for text in texts])[codes]
        for part, labels, rows in table.groups(*keys.values()):
            rows = rows[is_written[rows]]
            rows = rows[::-1] if is_newest_first(stamps.wall[rows]) else rows
            named = dict(zip(keys, labels, strict=True))
            words = [*labels, *[column.heading] * (not is_state)] or [part.stem]
            names = [" ".join(filter(None, words)) or part.stem, named.get("sensor_name", "")]
            if len(rows):
                logs.append(
                    Log(
                        part.name,
                        tuple(filter(None, names if is_state else names[:1])),
                        named.get("room", ""),
                        stamps.wall[rows],
                        offsets[rows],
                        values[rows],
                        frozenset(texts[code] for code in np.unique(codes[rows])),
                        int(unreadable[rows].sum()),
                        is_column=not keys and not is_state,
                    )
                )
    return logs


def joined_by_sensor(logs: Sequence[Log]) -> list[Log]:
    """One log for each name, out of those in several files."""
    found = []
    for _, group in groupby(sorted(logs, key=lambda log: log.name), key=lambda log: log.name):
        first, *_ = pieces = list(group)
        found.append(
            replace(
                first,
                wall=np.concatenate([log.wall for log in pieces]),
                offsets=np.concatenate([log.offsets for log in pieces]),
                values=np.concatenate([log.values for log in pieces]),
                states=first.states.union(*(log.states for log in pieces)),
                unreadable=sum(log.unreadable for log in pieces),
            )
        )
    return found


def _roles(table: Table, stamps: Stamps) -> tuple[dict[str, Column], list[Column]]:
    """The columns that say whose report a row is, by role, and those that hold the values."""
    others = [c for c in table.columns if c not in stamps.columns and table.role(c, WORDS) != "ignore"]
    keys = {role: found[0] for role in KEY_ROLES if (found := table.find(role, WORDS)) and found[0] in others}
    others = [column for column in others if column not in keys.values()]
    named = [column for column in table.find("state", WORDS) if column in others and _holds_values(column)]
    columns = named[:1] + [
        column for column in others if _holds_values(column) and table.role(column, WORDS) in (None, "sensor")
    ]
    texts = [column for column in others if column.sample and not _holds_values(column)]
    if len(texts) == 1 and not keys and table.role(texts[0], WORDS) != "state":
        keys["sensor_name"] = texts[0]
    if not columns and not (columns := table.find("state", WORDS)[:1]):
        remedy = "A log has columns for the time, the sensor and its state"
        raise WrongTable("No column holds sensors' states", remedy, file=table.name)
    for role, column in keys.items():
        table.use(column, role)
    for column in others:
        if column not in (*columns, *keys.values()) and column.sample:
            table.account(column, "Not used", "It holds no sensor's states.")
    return keys, columns


def _holds_values(column: Column) -> bool:
    texts = [_TRAILER.sub("", text) for text in column.sample if text.lower() not in SILENT]
    return 2 * sum(is_number(text) or np.isfinite(state_of(text)) for text in texts) > len(texts)


def _values(table: Table, column: Column, texts: list[str]) -> Floats:
    """One column may mix states, numbers and the words of sensors that are of no use here."""
    codes = column.labels[0]
    states = np.array([state_of(text) for text in texts])[codes]
    numbers = [text if is_number(text) else "" for text in texts]
    if not any(numbers):
        return states
    alone = Column(column.heading, pa.chunked_array([pa.array(numbers).take(codes)]))
    return np.where(np.isnan(states), read_numbers(table, alone), states)
