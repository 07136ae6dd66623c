"""What stamps must show to be believed: every row has one, of a likely day, and no time is unread."""

import re
import time
from collections.abc import Container

import numpy as np

from core.errors import InputError
from core.ingest import limits
from core.ingest.losses import FEW
from core.ingest.moments import Seconds
from core.ingest.numbers import is_number
from core.ingest.options import WrongTable
from core.ingest.table import Column, Rows, Table
from core.ingest.time_columns import COMMON
from core.times import DAY

_DATED_READING = re.compile(r"(?:\S+[ ,;|\t])??\d{1,4}([-/.])\w{1,3}\1\d{2,4}\b.*[ ,;|\t]-?[\d.]+")
_FOOTER_ROWS = 20
_STRAY_ROWS = 3
_SAMPLED_ROWS = 20_000
_LONG_GAP_DAYS = 400


def drop_untimed(table: Table, wall: Seconds, headings: Rows) -> None:
    """Blank rows, comments, repeated `headings` with their titles, and a short footer go without a word."""
    untimed = np.flatnonzero((wall < 0) & table.usable)
    if len(untimed) == table.usable.sum():
        remedy = "Write them as 2024-01-31 23:00."
        raise WrongTable("No row has a date and time that can be read.", remedy, file=table.name)
    if not len(untimed):
        return
    table.usable[untimed] = False
    written = np.any([np.asarray(column.cells.is_valid())[untimed] for column in table.columns], axis=0)
    faulty: list[int] = []
    summaries: list[int] = []
    for run in np.split(np.arange(len(untimed)), np.flatnonzero(np.diff(untimed) > 1) + 1):
        rows = untimed[run][written[run]]
        after = untimed[run[-1]] + 1
        closes = after == len(table) or table.part[after] != table.part[untimed[run[0]]]
        titled = np.intersect1d(rows, headings)
        if len(titled):  # Only the rows just above a repeated header are its titles.
            rows = np.append(rows[rows < titled[0]][:-_FOOTER_ROWS], rows[rows > titled[-1]])
        texts = {row: cells for row in rows.tolist() if (cells := _filled(table, row))}
        is_footer = closes and len(texts) <= _FOOTER_ROWS
        for row, cells in texts.items():
            has_numbers = any(map(is_number, cells))
            if not has_numbers and cells[0].startswith("#") and not cells[0].endswith("!"):
                continue
            if not is_footer or cells[0][0].isdigit():
                (summaries if COMMON.mentions(" ".join(cells[:3]), "summary") else faulty).append(row)
            elif has_numbers:
                summaries.append(row)
    reason = "Its date or time cannot be read"
    table.lose(np.array(faulty, dtype=np.intp), reason)
    table.set_aside(np.array(summaries, dtype=np.intp), reason)


def _filled(table: Table, row: int) -> list[str]:
    return [cell for cell in table.cells(row) if cell.strip("-=_* ")]


def confirm_titles(table: Table) -> None:
    """Rows of readings above the table are no titles, but a part of the file that is written otherwise."""
    above = [row for row in table.parts[0].title if _DATED_READING.fullmatch(" ".join(row).strip())]
    if len(above) > max(_STRAY_ROWS, FEW * len(table)) and table.options.header_line is None:
        cause = (
            f"The table starts here, and {len(above):,} rows above it are written another way, such as "
            f"“{' '.join(above[0]).strip()[:100]}”. Save them alike, or go on without those."
        )
        table.confirm_leaving_out(cause, 0)


def refuse_unread_times(table: Table, wall: Seconds, read: Container[Column]) -> None:
    """Dates alone must not stand for stamps while the column of their times went unread."""
    named = (c for c in table.columns if c not in read and table.role(c, COMMON) in ("time", "period", None))
    unread = [c for c in named if len(set(c.sample)) > 2 and _is_headed_as_time(table, c)]
    if not unread or ((days := wall[table.usable]) % DAY).any() or len(np.unique(days)) == len(days):
        return
    cause = f"The times under “{unread[0].heading}”, such as “{unread[0].sample[0]}”, cannot be read."
    remedy = "Write them as 23:00, or leave that column out with --column HEADING=ignore."
    raise InputError(cause, remedy, file=table.name)


def refuse_half_days(table: Table, wall: Seconds) -> None:
    """A 12-hour clock without AM and PM would lay each afternoon over its morning."""
    head = wall[:_SAMPLED_ROWS][table.usable[:_SAMPLED_ROWS]]
    hours = head % DAY // 3600
    turns = (np.abs(np.diff(hours)) == 11) & (np.diff(head // DAY) == 0)
    if set(hours.tolist()) == set(range(1, 13)) and turns.any():
        cause = "Its times are on a 12-hour clock, and do not say AM or PM."
        raise InputError(cause, "Export it again, with times such as 23:00.", file=table.name)


def _is_headed_as_time(table: Table, column: Column) -> bool:
    has_digits = all(any(map(str.isdigit, text)) for text in column.sample)
    if all(map(is_number, column.sample)):
        return table.given_role(column) is not None
    is_named = table.role(column, COMMON) is not None or COMMON.mentions(column.heading, "time")
    return has_digits and (is_named or all(":" in text[:3] for text in column.sample))


def drop_unbelievable(table: Table, wall: Seconds, days_ahead: int) -> None:
    """Set aside rows dated in the future, and a few that lie years from all the others."""
    own = wall if table.usable.all() else wall[table.usable]
    first = own.min()
    last = own.max()
    latest = time.time() + days_ahead * DAY
    if first > latest:
        cause = (
            f"Its dates lie in the future, from {np.datetime64(int(first), 's').astype('datetime64[D]')} on."
        )
        raise InputError(cause, "Check the order of day, month and year with --dates.", file=table.name)
    if last > latest:
        _drop_future(table, np.flatnonzero(table.usable & (wall > latest)))
    if last - first > _LONG_GAP_DAYS * DAY:
        _drop_strays(table, wall // DAY)


def _drop_future(table: Table, rows: Rows) -> None:
    """A template's rows for the days to come hold nothing yet, and are no loss."""
    table.usable[rows] = False
    values = [
        c for c in table.columns if c.heading not in table.layout.roles and any(map(is_number, c.sample))
    ]
    holds = np.any([np.zeros(len(rows), bool), *(column.filled[rows] for column in values)], axis=0)
    table.lose(rows[holds], "Its date lies in the future")


def _drop_strays(table: Table, day: Seconds) -> None:
    counts = np.bincount(day if table.usable.all() else day[table.usable])
    days = np.flatnonzero(counts)
    spells = np.split(days, np.flatnonzero(np.diff(days) > _LONG_GAP_DAYS) + 1)
    main = max(spells, key=lambda spell: counts[spell].sum())
    is_dense = len(main) * 2 > np.ptp(main)
    for spell in spells:
        is_decades_off = abs(spell[0] - main[0]) > limits.SPAN_YEARS * 365 / 2
        few = max(
            counts[main].sum() / 100 if is_decades_off else 0, min(_STRAY_ROWS, FEW * counts[main].sum())
        )
        if (is_dense or is_decades_off) and counts[spell].sum() <= few:
            stray = table.usable & np.isin(day, spell)
            table.set_aside(np.flatnonzero(stray), "Its date is years away from the others")
            table.usable &= ~stray
            counts[spell] = 0
    if np.ptp(np.flatnonzero(counts)) > limits.SPAN_YEARS * 365.25:
        cause = f"Its dates span more than the limit of {limits.SPAN_YEARS} years."
        raise InputError(cause, "Correct or remove the wrong dates.", file=table.name)
