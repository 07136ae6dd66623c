"""A wide or long table as readings: location, measure, time and value, in the stored unit."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.ingest import clock
from core.ingest.air.headings import WORDS, Channel, as_room, choose, is_estimated_co2
from core.ingest.air.units import highest, in_stored_unit
from core.ingest.files import Folder
from core.ingest.namesakes import name_after_file
from core.ingest.numbers import account_for_the_rest, counts_rows, is_numeric, read_numbers
from core.ingest.options import WrongTable
from core.ingest.stamps import Stamps, read_stamps
from core.ingest.table import Column, Part, Rows, Table
from core.ingest.vocabulary import plain
from core.ingest.wording import listed
from core.pollutants import POLLUTANTS

LISTED_HEADINGS = 20
_REPEATING = 0.6  # distinct times for each row
_DATE_IN_NAME = re.compile(r"[ _.-]+(?:19|20)\d\d[_.-]?[01]\d(?:[_.-]?[0-3]\d)?(?:[T _-][\d_.:+-]+Z?)?$")


@dataclass(frozen=True)
class Piece:
    location: str
    key: str
    times: np.ndarray
    values: np.ndarray
    offset: int  # of its last stamp from UTC, where the file states that
    folder: Folder | None  # of its file, if that names the location


@dataclass(frozen=True)
class Reader:
    zone: str | None  # of stamps without an offset
    location: str | None
    pollutant: str | None
    known: set[str]  # the dataset's locations

    def __call__(self, table: Table) -> list[Piece]:
        stamps = read_stamps(table)
        if stamps.need_zone and not self.zone:
            raise clock.ask_zone(table.name)
        place = _location_column(table, stamps) or (
            None if self.location else _hidden_location(table, stamps)
        )
        sources = list(self._long(table, place) or self._wide(table, stamps, place))
        if not sources:
            raise _no_pollutant(table, [c.heading for c in table.columns if c not in stamps.columns])
        account_for_the_rest(table, lambda column: _why_unread(column.heading))
        return [
            piece
            for part, room, rows in _rooms(table, place)
            for piece in self._pieces(part, self.location or room, rows, stamps[rows], sources)
        ]

    def _pieces(
        self, part: Part, room: str, rows: Rows, stamps: Stamps, sources: list[tuple[Channel, np.ndarray]]
    ) -> Iterator[Piece]:
        name = room or name_after_file(_DATE_IN_NAME.sub("", part.stem), part.folder, self.known)
        offset = 0 if stamps.offset is None or stamps.need_zone else int(stamps.offset[-1])
        # An interval's end belongs to the quarter of an hour before it.
        times = clock.place(stamps, self.zone or "UTC") - stamps.marks_end
        for channel, values in sources:
            if (held := ~np.isnan(own := values[rows])).any():
                folder = None if channel.room or room else part.folder
                yield Piece(channel.room or name, channel.key, times[held], own[held], offset, folder)

    def _wide(
        self, table: Table, stamps: Stamps, place: Column | None
    ) -> Iterator[tuple[Channel, np.ndarray]]:
        columns = {c.heading: c for c in table.columns if c not in stamps.columns and c is not place}
        given = {heading: role for heading, c in columns.items() if (role := table.given_role(c))}
        columns = {h: column for h, column in columns.items() if h in given or not is_estimated_co2(h)}
        channels = choose(list(columns), given, name_rooms=not place)
        if not channels and (key := self.pollutant or WORDS.role(table.parts[0].stem)) in POLLUTANTS:
            numeric = [
                h
                for h, c in columns.items()
                if h not in given and is_numeric(c) and not counts_rows(table, c)
            ]
            values = [h for h in numeric if WORDS.role(h) == "value"]
            channels = [replace(as_room(h, key), room="") for h in values[:1]] or [
                as_room(h, key) for h in numeric
            ]
        for channel in channels:
            column = columns[channel.heading]
            table.use(column, channel.key)
            if (channel.key, channel.rest) == ("co2", "E") and channel.heading not in given:
                table.report.note(
                    f"“{channel.heading}” was read as measured CO₂. If it is an estimate (eCO2), "
                    "give it the role “Not used”."
                )
            numbers = read_numbers(table, column, highest=highest(channel))
            yield channel, in_stored_unit(table, column, channel, numbers)

    def _long(self, table: Table, place: Column | None) -> list[tuple[Channel, np.ndarray]]:
        value, measure = (next(iter(table.find(role, WORDS)), None) for role in ("value", "measure"))
        if not (value and measure):
            return []
        codes, labels = measure.labels
        if not (channels := choose(labels, {}, name_rooms=not place)):
            raise _no_pollutant(table, labels)
        table.use(value, "value")
        table.use(measure, "measure")
        numbers = read_numbers(table, value)
        sources = []
        is_read = np.zeros(len(labels), bool)
        for channel in channels:
            same = np.array([_is_same(label, channel) for label in labels])
            is_read |= same
            unit = channel.unit or WORDS.unit_in(value.heading)
            own = np.where(same[codes], numbers, np.nan)
            sources.append((channel, in_stored_unit(table, value, replace(channel, unit=unit), own)))
        cells = np.bincount(codes[table.usable & ~np.isnan(numbers)], minlength=len(labels))
        for code in np.flatnonzero(~is_read & (cells > 0)):
            table.report.account(
                table.name, labels[code], "Not imported", _why_unread(labels[code]), cells[code]
            )
        return sources


def _is_same(label: str, channel: Channel) -> bool:
    """Whether a label is another spelling of the channel's, as "PM2.5" is of "pm25"."""
    spelled = choose([label], {}, name_rooms=False)
    return any(replace(other, heading=channel.heading, room=channel.room) == channel for other in spelled)


def _rooms(table: Table, place: Column | None) -> list[tuple[Part, str, Rows]]:
    """A room's name that two buildings or floors share, such as 101, takes theirs too."""
    above = table.find("building", WORDS)
    for column in above:
        table.use(column, "building")
    groups = list(table.groups(*above, *filter(None, [place])))
    named = [(part, names if place else (*names, ""), rows) for part, names, rows in groups]
    uses = Counter(names[-1] for names in {names for _, names, _ in named if all(names[:-1])})
    return [
        (part, " ".join(filter(None, names)) if uses[names[-1]] > 1 else names[-1], rows)
        for part, names, rows in named
    ]


def _location_column(table: Table, stamps: Stamps) -> Column | None:
    """The best column of names. An "id" that differs in every row, as does the time, numbers the rows."""
    for column in table.find("location", WORDS):
        counts = (
            plain(column.heading) == "id"
            and len(column.labels[1]) >= len(np.unique(stamps.wall)) > len(table) / 2
        )
        if table.given_role(column) or (column.sample and not counts):
            table.use(column, "location")
            return column
    return None


def _hidden_location(table: Table, stamps: Stamps) -> Column | None:
    """Where most times repeat, a column of names with an unknown heading may tell the rooms apart."""
    rows = np.flatnonzero(table.usable & (table.part == table.part[table.usable.argmax()]))

    def distinct(*columns: Column) -> int:
        keys = {"time": stamps.wall[rows]} | {column.heading: column.labels[0][rows] for column in columns}
        return len(pd.DataFrame(keys).drop_duplicates())

    measures = table.find("measure", WORDS)[:1]
    if (before := distinct(*measures)) > _REPEATING * len(rows):
        return None
    free = (c for c in table.columns if c not in stamps.columns and not table.role(c, WORDS))
    for column in free:
        if len(column.labels[1]) * 2 <= len(rows) and distinct(*measures, column) * _REPEATING > before:
            cause = f"Its times repeat, and its rows differ by “{column.heading}”."
            choices = {"rooms": "It names the rooms", "sensors": "They are one room’s sensors: average them"}
            if (
                table.options.ask(column.heading, cause, choices, likely="rooms", file=table.name)
                == "sensors"
            ):
                return None
            table.use(column, "location")
            return column
    return None


def _no_pollutant(table: Table, found: list[str]) -> WrongTable:
    names = ", ".join(pollutant.name for pollutant in POLLUTANTS.values())
    cause = f"It holds none of {names}. It has {listed(found, LISTED_HEADINGS) or 'only times'}."
    for estimate in list(filter(is_estimated_co2, found))[:1]:
        cause += f" “{estimate}” is left out. {_why_unread(estimate)}"
    remedy = "Name a column with --column HEADING=co2, or give --pollutant if each column is a room."
    return WrongTable(cause, remedy, file=table.name)


def _why_unread(heading: str) -> str:
    if is_estimated_co2(heading):
        return "It is CO₂ estimated from other gases, and not measured."
    if WORDS.role(heading) not in POLLUTANTS:
        return "It is none of the six measures."
    return (
        "It is no level."
        if WORDS.mentions(heading, "not_a_level")
        else "It is a second version of a measure."
    )
