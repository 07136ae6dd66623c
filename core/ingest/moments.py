"""Columns of dates, times or both, to seconds. Each distinct text is parsed once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.arrays import Floats
from core.ingest import dates
from core.ingest.date_order import date_order, readings_of, swapped_by_spreadsheet
from core.ingest.dates import NO_OFFSET
from core.ingest.table import Column, Table
from core.times import DAY

UNREADABLE = -(1 << 60)
"""So far below any time that a sum with it stays negative."""
_FIRST = (dates.FIRST_YEAR - 1970) * 365 * DAY
_LAST = (dates.LAST_YEAR - 1969) * 365 * DAY
_TRIED = 100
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


class _Spelled(NamedTuple):
    """Texts cut into a date, which waits for its order, and a time."""

    dates: list[str]
    date_codes: NDArray[np.int32]
    times: Moments


def read_moments(table: Table, kinds: dict[Column, str]) -> dict[Column, list[Moments]]:
    """Each row's moment in each column, and a second one where cells are ranges such as `00:00 to 00:30`.

    The columns' dates are read in one order, for which all of them are evidence.
    """
    found = {column: _read(column, kind) for column, kind in kinds.items()}
    spelled = [part for parts in found.values() for part in parts if isinstance(part, _Spelled)]
    texts = list(dict.fromkeys(text for part in spelled for text in part.dates))
    times = {int(time) for part in spelled for time in part.times.wall[:200] if time >= 0}
    through_the_day = len(times) > 2 or "period" in kinds.values()
    headings = " ".join(column.heading for column in kinds)
    order = date_order(table, headings, texts, through_the_day=through_the_day)
    if mended := swapped_by_spreadsheet(texts, order):
        table.report.note("A spreadsheet had swapped day and month up to the 12th; they were swapped back.")

    def dated(part: Moments | _Spelled) -> Moments:
        if isinstance(part, Moments):
            return part
        days = readings_of([mended.get(text, text) for text in part.dates])[:, order]
        midnights = np.select([np.array(part.dates) == "", days < 0], [0, UNREADABLE], days * DAY)
        return replace(part.times, wall=midnights[part.date_codes] + part.times.wall)

    return {
        column: [
            dated(part).take(column.distinct[0]) if not _is_typed(column) else dated(part) for part in parts
        ]
        for column, parts in found.items()
    }


def _is_typed(column: Column) -> bool:
    return bool(column.cells.type == pa.timestamp("s"))


def _read(column: Column, kind: str) -> Sequence[Moments | _Spelled]:
    """A column's distinct texts, as far as they can be read without the order of day and month."""
    if kind == "period":
        return []
    if _is_typed(column):
        return [_of_timestamps(column.cells)]
    texts = column.distinct[1]
    if kind in ("number", "fraction"):
        return [_numbers(texts, kind)]
    if kind != "time" and (plain_iso := _iso(texts)):
        return [plain_iso]
    texts = pc.replace_substring_regex(pc.utf8_lower(texts), r"[\s\x{a0}\x{202f}]+", " ")
    if any(dates.respelled(text) != text for text in texts[:_TRIED].to_pylist() if text):
        texts = pa.array(map(dates.respelled, texts.to_pylist()), pa.string())
    ranges = sum(bool(dates.split_range(" ".join(text.lower().split()))) for text in column.sample)
    if ranges * 2 <= len(column.sample):
        return [_cut(texts, kind != "time")]
    start, end = pc.extract_regex(texts, dates.RANGE).flatten()
    return [_cut(pc.fill_null(start, ""), kind != "time"), _cut(pc.fill_null(end, ""), False)]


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


def _numbers(texts: pa.Array, kind: str = "number") -> Moments:
    digits = pc.if_else(pc.match_substring_regex(texts, _NUMBER), texts, "0")
    values = pc.replace_substring(digits, ",", ".").cast(pa.float64()).to_numpy()
    if kind == "fraction":
        is_time = np.asarray(pc.equal(digits, texts)) & (values <= 1)
        times = np.where(is_time, np.round(values * DAY / 60) * 60, UNREADABLE).astype(np.int64)
        return Moments(times, None, bool((times == DAY).any()))
    usual = float(np.median(values[values > 0])) if values.any() else 0.0
    width = len(f"{usual:.0f}")
    if 20_000 < usual < 80_000:
        return Moments(in_range(np.round((values - _SERIAL_1970) * DAY)), None)
    if width in (8, 10, 12, 14) and f"{usual:.0f}".startswith(("19", "20")):
        padded = pc.utf8_rpad(digits, 14, "0")
        stamps = pc.strptime(padded, "%Y%m%d%H%M%S", "s", error_is_null=True).cast(pa.int64())
        return Moments(in_range(pc.fill_null(stamps, 0).to_numpy()), None)
    per_second = 1000 ** max((width - 8) // 3, 0)
    seconds = np.floor(values / per_second) if width >= 9 else np.zeros(len(values))
    return Moments(in_range(seconds), np.zeros(len(values), np.int64))


def _cut(texts: pa.Array, needs_date: bool) -> _Spelled:
    date, time, rest = pc.extract_regex(texts, dates.STAMP).flatten()
    # Without a time that follows a date, the whole text is the date: 01.02.24 is no time of day.
    whole = pc.fill_null(pc.equal(date, "") if needs_date else pc.is_null(date), True)
    date = pc.if_else(whole, texts, date).dictionary_encode()
    time = pc.if_else(whole, "0:00", pc.binary_join_element_wise(time, rest, "")).dictionary_encode()

    times = [dates.read_time(text) or (UNREADABLE, NO_OFFSET) for text in time.dictionary.to_pylist()]
    seconds, offset = np.array(times, dtype=np.int64)[time.indices.to_numpy()].T
    seconds = np.where(pc.equal(texts, ""), UNREADABLE, seconds)
    moments = Moments(seconds, offset if (offset != NO_OFFSET).any() else None, bool((seconds == DAY).any()))
    return _Spelled(date.dictionary.to_pylist(), date.indices.to_numpy(), moments)
