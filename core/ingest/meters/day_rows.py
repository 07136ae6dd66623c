"""Tables with a row for each day and a column for each of its intervals."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from core.errors import InputError
from core.ingest.dates import read_time
from core.ingest.meters.options import WORDS, MeterOptions
from core.ingest.moments import Seconds
from core.ingest.numbers import is_numeric
from core.ingest.stamps import Stamps, periods_of_days
from core.ingest.table import Column, Table
from core.times import DAY

_TIME = re.compile(r"(?<![\d:])\d\d?[:h_]\d\d(?::\d\d)?(?: ?[ap]m)?|\b\d\d? ?[ap]m\b")
_STEPS = {
    count: step for step in (3600, 1800, 900, 600, 300) for count in (DAY // step, (DAY + 3600) // step)
}
_FEWEST = 12


@dataclass(frozen=True)
class DayColumns:
    columns: list[Column]
    heading: str
    """What their headings share, which may be a unit."""
    elapsed: Seconds
    """From midnight to the start of each column's interval."""
    step: int

    def stamps(self, days: Stamps) -> Stamps:
        """A stamp for each cell, row by row."""
        repeated = days[np.repeat(np.arange(len(days.wall)), len(self.columns))]
        return periods_of_days(repeated, np.tile(self.elapsed, len(days.wall)), self.step)


def day_columns(table: Table, stamps: Stamps, free: list[Column]) -> DayColumns | None:
    """The interval columns, if the stamps are dates and the headings are times or count through a day."""
    if len(free) < _FEWEST or (stamps.wall[table.usable] % DAY).any():
        return None
    numeric = [c for c in free if (is_numeric(c) or not c.sample) and table.given_role(c) in (None, "value")]
    found = _timed(table, numeric) or _numbered(numeric)
    if found:
        _check_count(table, found, numeric)
    return found


def _families(columns: list[Column], pattern: re.Pattern[str]) -> tuple[str, list[Column]]:
    """The first large set of columns whose headings differ only in the pattern."""
    families = defaultdict(list)
    for column in columns:
        heading = re.sub(r" \(\d\)$", "", column.heading)
        if pattern.search(heading.lower()):
            families[re.sub(pattern.pattern, "", heading, flags=re.IGNORECASE).strip(" []()-_")].append(
                column
            )
    large = (
        (name, own) for name, own in families.items() if len(own) >= _FEWEST and WORDS.role(name) != "other"
    )
    return next(large, ("", []))


def _timed(table: Table, numeric: list[Column]) -> DayColumns | None:
    heading, columns = _families(numeric, _TIME)
    found = [_TIME.findall(column.heading.lower()) for column in columns]
    times = [read_time(texts[0].replace("_", ":")) for texts in found]
    if not columns or None in times:
        return None
    seconds = np.array([time.seconds for time in times if time])
    seconds += DAY * np.cumsum(np.diff(seconds, prepend=0) < -DAY // 2)
    step = int(np.median(np.diff(seconds)))
    if step <= 0:
        return None
    assert isinstance(table.options, MeterOptions)
    shows_end = len(found[0]) == 1 and seconds[0] == step and seconds[-1] >= DAY
    marks_end = table.options.stamps == "end" if table.options.stamps else shows_end
    table.report.fact("Column times mark", "The interval's end" if marks_end else "The interval's start")
    return DayColumns(columns, _as_heading(heading), seconds - step * marks_end, step)


def _numbered(numeric: list[Column]) -> DayColumns | None:
    heading, columns = _families(numeric, re.compile(r"\d+"))
    columns = _longest_run(columns)
    if len(columns) not in _STEPS or WORDS.role(heading) in ("meter", "building"):
        return None
    step = _STEPS[len(columns)]
    return DayColumns(columns, _as_heading(heading), np.arange(len(columns)) * step, step)


def _longest_run(columns: list[Column]) -> list[Column]:
    """Those numbered one after another: without a header, an id before the date is numbered too."""
    numbers = [int(re.findall(r"\d+", column.heading)[-1]) for column in columns]
    runs = np.split(np.arange(len(columns)), np.flatnonzero(np.diff(numbers) > 1) + 1)
    run = [columns[at] for at in max(runs, key=len)]
    while run and len(run) not in _STEPS and not run[-1].sample:
        run.pop()
    return run if len(columns) not in _STEPS or len(run) in _STEPS else columns


def _as_heading(shared: str) -> str:
    unit = WORDS.unit_in(shared)
    return unit.name if unit else "Values"


def _check_count(table: Table, day: DayColumns, numeric: list[Column]) -> None:
    filled = [bool(column.sample) for column in day.columns]
    unnamed = [c for c in numeric if c.sample and c not in day.columns and c.heading.startswith("Column ")]
    stops_early = sum(filled) * 2 <= len(filled) and filled == sorted(filled, reverse=True) and len(table) > 1
    if stops_early or len(unnamed) >= _FEWEST:
        held = sum(filled) + len(unnamed)
        cause = f"Its header names {len(filled)} intervals a day, but its rows hold {held} values."
        raise InputError(cause, "Export it again, or correct the header.", file=table.name)
