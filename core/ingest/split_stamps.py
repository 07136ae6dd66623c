"""Stamps whose parts stand in several columns, put together as one column of text."""

import re
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial

import numpy as np
import pyarrow as pa

from core.ingest.dates import is_stamp, read_month, stamp_kind
from core.ingest.table import Column, Table
from core.ingest.vocabulary import unbracketed, vocabulary

_COMMON = vocabulary("common")
_SUFFIX = re.compile(r"[ap]\.?m\.?|utc|gmt|z|(?:utc|gmt)?[+-]\d\d:\d\d", re.IGNORECASE)
_HOURS = re.compile(r"(\d\d?) ?[-–] ?(\d\d?)")
_LONGEST_PART = len("septiembre")
_LONGEST_MONTH = np.timedelta64(31, "D")


def assembled_dates(table: Table) -> dict[Column, str]:
    """The kinds of columns that make a date: year, month and day; year and its day; or a month."""
    year, month, day, ordinal = (_part(table, name) for name in ("year", "month", "day", "day_of_year"))
    if year and ordinal:
        return _joined(table, [year, ordinal], _day_of_year, "date")
    if year and month and day:
        return _joined(table, [year, month, day], _date, "date")
    if year and month:
        return _joined(table, [year, month], lambda *parts: read_month(" ".join(parts)) or "", "month")
    for column in filter(_holds_months, table.columns):
        return _joined(table, [column], lambda text: read_month(text) or text, "month")
    return {}


def assembled_times(table: Table, kinds: dict[Column, str]) -> dict[Column, str]:
    """The kinds of columns that make a time: hour and minute, or a time and its AM, PM or offset."""
    timed = [column for column, kind in kinds.items() if kind in ("time", "datetime")]
    if not timed and (hour := _part(table, "hour")):
        if all(map(_HOURS.fullmatch, hour.sample)):
            return _joined(table, [hour], partial(_HOURS.sub, r"\1:00-\2:00"), "time")
        if minute := _part(table, "minute") or (None if table.column("max") else table.column("min")):
            return _joined(table, [hour, minute], lambda hours, minutes: f"{hours}:{minutes:0>2}", "time")
    for column, after in zip(table.columns, table.columns[1:], strict=False):
        is_bare = column in timed and not re.search(r"[a-zA-Z]$|:\d\d ?[+-]", column.sample[0])
        if is_bare and column.is_text and after.sample and all(map(_SUFFIX.fullmatch, after.sample)):
            return _joined(table, [column, after], lambda *parts: " ".join(parts), kinds[column])
    return {}


def _part(table: Table, name: str) -> Column | None:
    """A column headed by the part's name and little else: `Hour`, but not `Use this hour`."""
    named = (
        column
        for column in table.columns
        if _COMMON.mentions(column.heading, name) and table.given_role(column) in (None, "time", "period")
    )
    fitting = [
        column
        for column in named
        if len(unbracketed(column.heading).split()) <= 2 + (name == "day_of_year")
        and column.sample
        and all(len(text) <= _LONGEST_PART and not re.search(r"[.,]\d*[1-9]", text) for text in column.sample)
    ]
    return min(fitting, key=lambda column: len(unbracketed(column.heading)), default=None)


def _holds_months(column: Column) -> bool:
    """`Jan-22, Feb-22` are months; `Jan-22, Jan-23` are days without a year."""
    months = [month for text in column.sample if (month := read_month(text))]
    is_spelled = any(not re.fullmatch(r"[\d.,]+", text) for text in column.sample)
    is_named = _COMMON.mentions(column.heading, "month") or _COMMON.role(column.heading) in ("time", "period")
    if len(months) * 2 <= len(column.sample) or not (is_spelled or is_named):
        return False
    every = np.unique(np.array(list(filter(None, map(read_month, column.labels[1]))), "datetime64[D]"))
    years = every.astype("datetime64[Y]")
    return len(every) == 1 or bool(np.diff(every).min() <= _LONGEST_MONTH and len(set(years)) < len(every))


def _date(year: str, month: str, day: str) -> str:
    """With a year of four digits, so that no other order can be read into it."""
    return f"{'20' * (len(year) == 2)}{year} {month} {day}"


def _day_of_year(year: str, day: str) -> str:
    is_date = year.isdecimal() and day.isdecimal() and 1000 < int(year) < 3000 and 0 < int(day) <= 366
    return (date(int(year), 1, 1) + timedelta(int(day) - 1)).isoformat() if is_date else ""


def _joined(table: Table, parts: list[Column], spell: Callable[..., str], kind: str) -> dict[Column, str]:
    """Each distinct combination of cells is spelled once."""
    codes, texts = zip(*(column.labels for column in parts), strict=True)
    sizes = tuple(map(len, texts))
    combinations, rows = np.unique(np.ravel_multi_index(codes, sizes), return_inverse=True)
    texts = tuple([text.removesuffix(".0") for text in own] for own in texts)
    cells = (
        np.array(own)[at].tolist()
        for own, at in zip(texts, np.unravel_index(combinations, sizes), strict=True)
    )
    spelled = pa.array(map(spell, *cells), pa.string())
    for column in parts:
        table.use(column, "time")
    whole = Column(", ".join(column.heading for column in parts), pa.chunked_array([spelled.take(rows)]))
    return dict.fromkeys(parts, "part") | {whole: kind}


def dated_by_lines(table: Table, kinds: dict[Column, str]) -> dict[Column, str]:
    """Times in a column where each day's date has a line of its own above them."""
    for column in (column for column, kind in kinds.items() if kind == "time"):
        codes, texts = column.labels
        is_date = np.array([is_stamp(text) and stamp_kind(text) == "date" for text in texts])[codes]
        if not is_date.any():
            continue
        cells = column.text()
        dates = cells[np.maximum.accumulate(np.where(is_date, np.arange(len(table)), 0))]
        # Newest first, the midnight that is listed before 23:30 closes the day.
        closes = (
            np.char.startswith(cells.astype(str), "00:00")
            & (np.append(cells[1:], "") > "12")
            & np.roll(is_date, 1)
        )
        stamps = dates + " " + np.where(closes, "24:00", cells)
        table.usable &= ~is_date
        dated = pa.array(stamps, pa.string(), mask=is_date | ~column.filled)
        return {column: "part", Column(column.heading, pa.chunked_array([dated])): "datetime"}
    return {}
