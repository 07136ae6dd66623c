"""Which of a table's columns tell a time, judged by their cells first and their headings second."""

import re
from dataclasses import dataclass

from core.ingest.dates import is_stamp, stamp_kind
from core.ingest.moments import is_numeric_stamp
from core.ingest.numbers import is_number
from core.ingest.split_stamps import assembled_dates, assembled_times, dated_by_lines
from core.ingest.table import Column, Table
from core.ingest.vocabulary import plain, vocabulary

COMMON = vocabulary("common")
_TIME_ROLES = (None, "time", "end", "period")
_DOTTED_TIME = re.compile(r"[0-2]\d\.[0-5]\d")
_FRACTION = re.compile(r"0(?:[.,]\d+)?|1")
_WHOLE = re.compile(r"\d+(?:\.0+)?", re.ASCII)
_UNIX = re.compile(r"\d{9}")
DATED = ("datetime", "date", "number", "month")


@dataclass(frozen=True)
class TimeColumns:
    kinds: dict[Column, str]
    """Every column of times: a datetime, date, month, time, number (Unix or serial), fraction (of a
    day), period, or a part of one of these."""
    starts: list[Column]
    ends: list[Column]
    marks_end: bool
    """Whether the table gives only ends, which are then listed as `starts`."""

    @property
    def dated(self) -> bool:
        return any(self.kinds[column] in DATED for column in self.starts)


def time_columns(table: Table) -> TimeColumns:
    kinds = {column: kind for column in table.columns if (kind := kind_of(table, column))}
    if {"datetime", "date"} & set(kinds.values()):
        kinds = {column: kind for column, kind in kinds.items() if not _is_namesake(table, column, kind)}
    if not set(kinds.values()) & set(DATED):
        kinds |= assembled_dates(table) or dated_by_lines(table, kinds)
    kinds |= assembled_times(table, kinds)
    whole = [column for column, kind in kinds.items() if kind != "part"]
    given = [column for column in whole if table.given_role(column)]
    if any(kinds[column] in DATED for column in given):
        whole = [c for c in whole if c in given or kinds[c] not in DATED]
    chosen = _without_constants([c for c in whole if table.role(c, COMMON) != "ignore"] or whole, kinds)
    ends = [column for column in chosen if is_end(table, column)]
    starts = [column for column in chosen if column not in ends]
    if ends:  # A period runs from its start, though the date of its invoice stands first.
        starts.sort(key=lambda column: not COMMON.mentions(column.heading, "start"))
    # A date beside an end time is that time's date; a date beside an end date is a start.
    has_start = any(kinds[c] != "date" for c in starts) or (starts and {kinds[c] for c in ends} == {"date"})
    if ends and not has_start:
        return TimeColumns(kinds, starts + ends, [], marks_end=True)
    return TimeColumns(kinds, starts, ends, marks_end=False)


def is_end(table: Table, column: Column) -> bool:
    """Of a column of times."""
    role = table.role(column, COMMON)
    return role == "end" or (not role and plain(column.heading).endswith(" to"))


def kind_of(table: Table, column: Column) -> str | None:
    """The kind of time that a column holds by itself, if any."""
    sample = column.sample[:15]
    if not sample or table.given_role(column) not in _TIME_ROLES:
        return None
    spelled = [stamp_kind(text) for text in sample if is_stamp(text)]
    if len(spelled) * 2 > len(sample):
        return "datetime" if "datetime" in spelled else spelled[0]
    role = table.role(column, COMMON)
    if role in ("time", "period") and all(map(_DOTTED_TIME.fullmatch, sample)):
        return "time"
    if role == "time" and all(map(_FRACTION.fullmatch, sample)) and len(set(sample)) > 2:
        return "fraction"
    if role == "period" and sum(map(is_number, sample)) * 2 > len(sample):
        return "period"
    is_short = all(text.isdigit() and len(text) <= 4 for text in sample)
    if role == "time" and is_short and not COMMON.mentions(column.heading, "day"):
        return "period"
    named = role == "time" or COMMON.mentions(column.heading, "time")
    first = column is table.columns[0] and not table.has_header and len(set(sample)) > 1
    if (named or first or role == "end") and is_numeric_stamp(column.sample):
        return "number" if named or min(map(len, sample)) > 8 else None
    return None


def may_be_a_code(heading: str) -> bool:
    """Whether a word for a time is so short that it may name something else."""
    return len(heading) <= 3 and COMMON.role(heading) in ("time", "end", "period")


def _is_namesake(table: Table, column: Column, kind: str) -> bool:
    """Germany's load under `DE` is no French start date, and the meter of `HR` is no hour."""
    if not may_be_a_code(column.heading) or table.given_role(column):
        return False
    if kind == "period":
        numbers = sorted({float(text) for text in column.labels[1] if _WHOLE.fullmatch(text)})
        is_whole = all(map(_WHOLE.fullmatch, filter(is_number, column.sample)))
        return not (is_whole and numbers and numbers[0] <= 1 and numbers[-1] <= len(numbers))
    return kind == "number" and not any(map(_UNIX.match, column.sample))


def _without_constants(columns: list[Column], kinds: dict[Column, str]) -> list[Column]:
    """Some exports repeat their whole period on every row, beside the row's own stamp."""
    stamps = [column for column in columns if kinds[column] == "datetime"]
    constant = [column for column in stamps if len(set(column.sample)) == 1]
    return [c for c in columns if c not in constant] if len(constant) < len(stamps) else columns
