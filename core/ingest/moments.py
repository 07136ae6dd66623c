"""One column of dates, times or both, to seconds. Each distinct text is parsed once."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.arrays import Floats
from core.ingest import dates
from core.ingest.dates import NO_OFFSET, ORDERS
from core.ingest.options import Question
from core.ingest.table import Column, Table
from core.ingest.vocabulary import vocabulary
from core.times import DAY

UNREADABLE = -(1 << 60)
"""So far below any time that a sum with it stays negative."""
_FIRST, _LAST = (dates.FIRST_YEAR - 1970) * 365 * DAY, (dates.LAST_YEAR - 1969) * 365 * DAY
_SERIAL_1970 = 25_569
_NUMBER = r"^\d+(?:[.,]\d+)?(?:e\+?\d+)?$"

Seconds = NDArray[np.int64]


@dataclass(frozen=True)
class Moments:
    """Seconds as written (since 1970, or since midnight for times alone), and offsets from UTC."""

    wall: Seconds
    offset: Seconds | None
    has_24: bool = False
    """Whether any time is written 24:00, which only ends an interval."""

    def take(self, codes: NDArray[np.int32]) -> "Moments":
        return Moments(self.wall[codes], None if self.offset is None else self.offset[codes], self.has_24)


def read_moments(table: Table, column: Column, kind: str) -> tuple[Moments, Moments | None]:
    """Each row's moment, and its second one where cells are ranges such as `00:00 to 00:30`."""
    if column.cells.type == pa.timestamp("s"):
        return _of_timestamps(column.cells), None
    codes, texts = column.distinct
    if kind == "number":
        return _numbers(texts).take(codes), None
    if kind != "time" and (plain_iso := _iso(texts)):
        return plain_iso.take(codes), None
    texts = pc.replace_substring_regex(pc.utf8_lower(texts), r"[\s\x{a0}\x{202f}]+", " ")
    if sum(bool(dates.split_range(" ".join(t.lower().split()))) for t in column.sample) * 2 <= len(
        column.sample
    ):
        return _spelled(table, column, texts, kind != "time").take(codes), None
    start, end = pc.extract_regex(texts, dates.RANGE).flatten()
    first = _spelled(table, column, pc.fill_null(start, ""), kind != "time")
    return first.take(codes), _spelled(table, column, pc.fill_null(end, ""), False).take(codes)


def is_numeric_stamp(texts: list[str]) -> bool:
    """Whether most texts are Unix times, spreadsheet serial dates or dates without separators."""
    return bool((_numbers(pa.array(texts, pa.string())).wall > 0).sum() * 2 > len(texts))


def _iso(texts: pa.Array) -> Moments | None:
    """The quick way, for `2024-01-31 23:00:00` and nothing else."""
    try:
        stamps = pc.if_else(pc.equal(texts, ""), None, texts).cast(pa.timestamp("s"))
    except pa.ArrowInvalid:
        return None
    return _of_timestamps(stamps)


def _of_timestamps(stamps: pa.Array | pa.ChunkedArray) -> Moments:
    seconds = stamps.cast(pa.int64())
    return Moments(in_range((seconds.fill_null(0) if seconds.null_count else seconds).to_numpy()), None)


def in_range(seconds: NDArray[np.int64] | Floats) -> Seconds:
    """Seconds since 1970, with `UNREADABLE` outside the years that are read."""
    if not (len(seconds) and seconds.min() >= _FIRST and seconds.max() < _LAST):
        seconds = np.where((seconds >= _FIRST) & (seconds < _LAST), seconds, UNREADABLE)
    return seconds.astype(np.int64, copy=False)


def _numbers(texts: pa.Array) -> Moments:
    digits = pc.if_else(pc.match_substring_regex(texts, _NUMBER), texts, "0")
    values = pc.replace_substring(digits, ",", ".").cast(pa.float64()).to_numpy()
    usual = float(np.median(values[values > 0])) if values.any() else 0.0
    width = len(f"{usual:.0f}")
    if 20_000 < usual < 80_000:
        return Moments(in_range(np.round((values - _SERIAL_1970) * DAY)), None)
    if width in (8, 12, 14) and f"{usual:.0f}".startswith(("19", "20")):
        padded = pc.utf8_rpad(digits, 14, "0")
        stamps = pc.strptime(padded, "%Y%m%d%H%M%S", "s", error_is_null=True).cast(pa.int64())
        return Moments(in_range(pc.fill_null(stamps, 0).to_numpy()), None)
    per_second = 1000 ** max((width - 8) // 3, 0)
    seconds = np.floor(values / per_second) if width >= 9 else np.zeros(len(values))
    return Moments(in_range(seconds), np.zeros(len(values), np.int64))


def _spelled(table: Table, column: Column, texts: pa.Array, needs_date: bool) -> Moments:
    date, time, rest = pc.extract_regex(texts, dates.STAMP).flatten()
    # Without a time that follows a date, the whole text is the date: 01.02.24 is no time of day.
    whole = pc.fill_null(pc.equal(date, "") if needs_date else pc.is_null(date), True)
    date = pc.if_else(whole, texts, date).dictionary_encode()
    time = pc.if_else(whole, "0:00", pc.binary_join_element_wise(time, rest, "")).dictionary_encode()

    times = [dates.read_time(text) or (UNREADABLE, NO_OFFSET) for text in time.dictionary.to_pylist()]
    seconds, offset = np.array(times, dtype=np.int64)[time.indices.to_numpy()].T
    written = date.dictionary.to_pylist()
    days = _days(table, column, written)
    if not needs_date and "" in written:
        days[written.index("")] = 0
    wall = np.where(pc.equal(texts, ""), UNREADABLE, days[date.indices.to_numpy()] + seconds)
    return Moments(wall, offset if (offset != NO_OFFSET).any() else None, bool((seconds == DAY).any()))


def _days(table: Table, column: Column, texts: list[str]) -> Seconds:
    """Midnight of each date, in the one order of day and month that the column supports."""
    readings = np.array([[day or -1 for day in dates.read_date(text)] for text in texts])
    days = readings[:, ORDERS.index(_order(table, column, texts, readings))]
    return np.where(days < 0, UNREADABLE, days * DAY)


def _order(table: Table, column: Column, texts: list[str], readings: Seconds) -> str:
    differs = readings[:, 0] != readings[:, 1]
    if table.options.dates or not differs.any():
        return table.options.dates or ORDERS[0]
    order = _evident_order(table, column, readings[differs], readings[(readings[:, :2] > 0).all(axis=1)])
    if not order:
        cause = f"Dates such as {texts[differs.argmax()]} can be read day first or month first."
        raise Question(cause, "dates", "day-first or --dates month-first", file=table.name)
    table.report.fact("Date order", order.replace("-", " ").capitalize())
    return order


def _evident_order(table: Table, column: Column, telling: Seconds, twofold: Seconds) -> str | None:
    only = [int((telling[:, 1 - side] < 0).sum()) for side in (0, 1)]
    if max(only) > 4 * min(only) and (max(only) > 1 or _run(telling[:, np.argmax(only)]) or len(twofold) < 3):
        return ORDERS[int(np.argmax(only))]
    for order in ORDERS[:2]:
        if vocabulary("common").mentions(column.heading, order.replace("-", "_")):
            return order
    # Readings through the day run on from one day to the next, not to the next month.
    runs = [_run(twofold[:, side]) for side in (0, 1)]
    if not min(only) and len(table) > 20 * len(twofold) and max(runs) >= 2 and not min(runs):
        table.report.note("Day and month could be swapped; the order that gives consecutive days was taken.")
        return ORDERS[int(np.argmax(runs))]
    return None


def _run(days: Seconds) -> int:
    """How many of the days follow another directly."""
    return int((np.diff(np.unique(days)) == 1).sum())
