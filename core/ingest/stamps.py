"""Which columns tell a table's time, and each row's stamp."""

import re
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats, Mask
from core.ingest.dates import NO_OFFSET, read_time
from core.ingest.moments import UNREADABLE, Moments, Seconds, read_moments
from core.ingest.numbers import read_numbers
from core.ingest.options import WrongTable
from core.ingest.stamp_checks import (
    confirm_titles,
    drop_unbelievable,
    drop_untimed,
    refuse_half_days,
    refuse_unread_times,
)
from core.ingest.table import Column, Rows, Table
from core.ingest.time_columns import COMMON, DATED, is_end, time_columns
from core.ingest.vocabulary import plain
from core.times import DAY

_PERIODS = {25: 3600, 50: 1800, 100: 900, 150: 600, 300: 300}
"""The highest period number of a day, clock change included, and the period's length."""


@dataclass(frozen=True)
class Stamps:
    """Each row's time as it is written. `clock.place` turns it into UTC."""

    wall: Seconds
    """Seconds since 1970 on the file's own clock, or since midnight if not `dated`."""
    offset: Seconds | None = None
    """Seconds ahead of UTC, where the file states it."""
    length: Seconds | None = None
    """The interval in seconds, where the file states it."""
    spare: Mask | None = None
    """Periods past the 24th hour, which exist only on the day that clocks go back."""
    marks_end: bool = False
    dated: bool = True
    columns: tuple[Column, ...] = ()
    """Every column that tells a time, used or not."""

    def __getitem__(self, rows: Rows | slice | Mask) -> "Stamps":
        def taken(values: np.ndarray | None) -> np.ndarray | None:
            return None if values is None else values[rows]

        return replace(
            self,
            wall=self.wall[rows],
            offset=taken(self.offset),
            length=taken(self.length),
            spare=taken(self.spare),
        )

    @property
    def need_zone(self) -> bool:
        return self.offset is None or bool((self.offset[self.wall >= 0] == NO_OFFSET).any())


def read_stamps(table: Table, *, need_dates: bool = True, days_ahead: int = 2) -> Stamps:
    """Find and read the time columns. Rows without a believable time are set aside as unusable."""
    found = time_columns(table)
    if not found.dated and (need_dates or all(found.kinds[column] != "time" for column in found.starts)):
        remedy = "Add one, such as 2024-01-31 23:00, or name it with --column HEADING=time."
        raise WrongTable("No column holds dates and times.", remedy, file=table.name)
    starts, ends = (_best(columns, found.kinds) for columns in (found.starts, found.ends))
    moments = read_moments(table, starts | ends)
    stamps = _combine(table, starts, moments)
    if ends and stamps.length is None:
        stamps = replace(stamps, length=_lengths(stamps, _combine(table, ends, moments)))
    stamps = replace(stamps, marks_end=stamps.marks_end or found.marks_end, columns=tuple(found.kinds))
    confirm_titles(table)
    drop_untimed(table, stamps.wall, repeated_headings(table, stamps))
    if stamps.dated:
        refuse_unread_times(table, stamps.wall, found.kinds)
        refuse_half_days(table, stamps.wall)
        drop_unbelievable(table, stamps.wall, days_ahead)
    return stamps


def repeated_headings(table: Table, stamps: Stamps) -> Rows:
    """The rows at which a header stands again, as in files made of blocks."""
    rows = np.flatnonzero(stamps.wall < 0)
    if not len(rows):
        return rows
    column = next(c for c in stamps.columns if c.heading in table.layout.roles)
    own = set(plain(column.heading).split())
    codes, texts = column.distinct
    found = np.unique(codes[rows])
    shared = [len(own & set(plain(text).split())) for text in texts.take(found).to_pylist()]
    return rows[np.isin(codes[rows], found[np.array(shared) * 2 > len(own)])]


def _best(columns: list[Column], kinds: dict[Column, str]) -> dict[Column, str]:
    """The column that gives the day, and then the one that gives its time or period, with their kinds."""

    def first(*wanted: str) -> Column | None:
        found = [column for column in columns if kinds[column] in wanted]
        return min(found, key=lambda column: not _is_absolute(column), default=None)

    day = first("datetime", "number") or first("date", "month")
    time = first("time", "fraction") or (first("period") if day else None)
    return {column: kinds[column] for column in (day, time) if column}


def _combine(table: Table, kinds: dict[Column, str], moments: dict[Column, list[Moments]]) -> Stamps:
    """The stamp that a full column gives, or a date with a time, or a date with a period number."""

    def read(column: Column) -> Stamps:
        table.use(column, "end" if is_end(table, column) else "time")
        return _from_moments(column, *moments[column])

    day, *times = kinds
    stamps = read(day)
    if kinds[day] not in DATED:
        return replace(stamps, dated=False)
    if kinds[day] == "month":
        months = stamps.wall.clip(0).astype("datetime64[s]").astype("datetime64[M]")
        return replace(
            stamps, length=(months + 1).astype("datetime64[s]").astype(np.int64) - stamps.wall.clip(0)
        )
    if not times or (stamps.wall[stamps.wall >= 0] % DAY).any():
        return stamps
    stamps = _carried_down(table, day, stamps)
    if kinds[times[0]] == "period":
        return _with_periods(table, stamps, times[0])
    hours = read(times[0])
    offset = stamps.offset if hours.offset is None else hours.offset
    return replace(hours, wall=stamps.wall + hours.wall, offset=offset)


def _carried_down(table: Table, column: Column, days: Stamps) -> Stamps:
    """A date that is written once, above its times, holds for them all."""
    if (days.wall < 0).sum() * 2 < len(table):
        return days
    is_written = column.filled | (np.diff(table.part, prepend=-1) != 0)
    return days[np.maximum.accumulate(np.where(is_written, np.arange(len(table)), 0))]


def _is_absolute(column: Column) -> bool:
    tail = column.sample[0][10:].lower()
    return COMMON.mentions(column.heading, "utc") or any(mark in tail for mark in "z+-")


def _from_moments(column: Column, start: Moments, end: Moments | None = None) -> Stamps:
    offset = start.offset
    if offset is None and COMMON.mentions(column.heading, "utc"):
        offset = np.full(len(start.wall), _heading_offset(column.heading))
    stamps = Stamps(start.wall, offset, marks_end=start.has_24)
    if end is None:
        return stamps
    dated = bool(end.wall.max() > DAY)
    return replace(stamps, length=_lengths(stamps, Stamps(end.wall, end.offset, dated=dated)))


def _heading_offset(heading: str) -> int:
    """`Time (GMT+01:00)` is an hour ahead of UTC; `Time (UTC)` is not."""
    found = re.search(r"(?:utc|gmt) ?[+-]\d\d?(?::?\d\d)?", heading.lower())
    time = read_time(f"0:00 {found[0]}") if found else None
    return time.offset if time else 0


def _with_periods(table: Table, days: Stamps, column: Column) -> Stamps:
    table.use(column, "period")
    number = read_numbers(table, column)
    known = number[np.isfinite(number)]
    usual_top = np.quantile(known, 0.98)
    if 1440 < usual_top <= 2400 and (known % 100 < 60).all():
        return _with_clock_numbers(days, number)
    step = next((seconds for top, seconds in _PERIODS.items() if usual_top <= top), 60)
    elapsed = (number - (known.min() > 0)) * step
    fits = (number % 1 == 0) & (elapsed >= 0) & (elapsed < DAY + 3600)
    seconds = np.where(fits, elapsed, UNREADABLE).astype(np.int64)
    return periods_of_days(days, seconds, step)


def _with_clock_numbers(days: Stamps, number: Floats) -> Stamps:
    """Times without a colon: 830 is 08:30."""
    seconds = number // 100 * 3600 + number % 100 * 60
    readable = np.where((seconds >= 0) & (seconds <= DAY), seconds, UNREADABLE).astype(np.int64)
    return Stamps(days.wall + readable, days.offset, marks_end=bool((readable == DAY).any()))


def periods_of_days(days: Stamps, elapsed: Seconds, step: int) -> Stamps:
    """Stamps for periods of `step` seconds that start `elapsed` seconds after each midnight."""
    spare = elapsed >= DAY
    wall = days.wall + elapsed - 3600 * spare
    return Stamps(wall, days.offset, np.full(len(wall), step), spare if spare.any() else None)


def _lengths(start: Stamps, end: Stamps) -> Seconds:
    length = end.wall - start.wall
    if not end.dated:
        length %= DAY
    elif start.offset is not None and end.offset is not None:
        length -= end.offset - start.offset
    length = np.where(length == 0, 0, length + (length % 60 == 59))
    # An end that is the interval's last minute, as in 0:00 to 0:59.
    length += 60 * ((length % 300 == 240) & (length > 240))
    return np.where((end.wall < 0) | (length < 0), 0, length)
