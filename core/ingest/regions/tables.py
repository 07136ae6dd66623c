"""One table of regional load, long or wide, to each region's readings on the wall clock."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from core.errors import InputError
from core.ingest import clock
from core.ingest.numbers import account_for_the_rest, counts_rows, is_numeric, read_numbers
from core.ingest.options import Choice, Question, WrongTable, ZonedOptions
from core.ingest.stamps import Stamps, read_stamps
from core.ingest.table import Column, Table
from core.ingest.vocabulary import vocabulary
from core.regions import RANKS, match_key, official_name
from core.times import local_seconds

_WORDS = vocabulary("regions")
HALF_HOUR = 1800
_MOST_CHOICES = 6


class Piece(NamedTuple):
    """What one file says about one region at one rank."""

    region: str
    rank: str
    wall: np.ndarray
    value: np.ndarray
    marks_end: bool


def read_pieces(table: Table, options: ZonedOptions) -> list[Piece]:
    """A region is named by a column, by its heading or, under a heading like "Load", by its file."""
    _prefer_local_time(table)
    stamps = read_stamps(table)
    others = [c for c in table.columns if c not in stamps.columns and table.given_role(c) != "ignore"]
    ranks = _rank_column(table, stamps)
    regions = _region_column(table, stamps, [column for column in others if column not in ranks])
    for column in regions:
        _use_names(table, column)
    numeric = [c for c in others if c not in regions and is_numeric(c) and not _is_bookkeeping(table, c)]
    pieces = []
    columns = _value_columns(table, numeric, is_long=bool(regions))
    by_file = len(columns) == 1 and _WORDS.role(columns[0].heading) == "value"
    groups = list(table.groups(*regions, *ranks))
    for column in columns:
        table.use(column, "value")
        values = read_numbers(table, column)
        table.account(column, "Load", _evidence(table, column, is_long=bool(regions)), values)
        table.report.count("Missing values", int((np.isnan(values) & table.usable).sum()))
        for part, labels, rows in groups:
            region = labels[0] if regions else part.stem if by_file else column.heading
            region, rank = (official_name(region), _rank(labels[-1])) if ranks else (region, RANKS[-1])
            known = rows[~np.isnan(values[rows])]
            wall = _wall_clock(table, stamps[known], options)
            pieces.append(Piece(region, rank, wall, values[known], stamps.marks_end))
    account_for_the_rest(table, lambda column: _why_unread(table, column))
    return [piece for piece in pieces if len(piece.wall)]


def _evidence(table: Table, column: Column, *, is_long: bool) -> str:
    if table.given_role(column):
        return "As you said."
    if _WORDS.role(column.heading) == "value":
        return "Its heading names the load."
    return "It is the only column of numbers." if is_long else "A column of numbers, headed by its region."


def _why_unread(table: Table, column: Column) -> str:
    return "It is a calendar column." if _is_bookkeeping(table, column) else "Another column holds the load."


def _prefer_local_time(table: Table) -> None:
    """ODRE's combined stamp may be in UTC; its date and hour columns are the clock that RTE publishes."""
    combined = table.column("Date - Heure")
    if combined and table.column("Date") and table.column("Heure") and not table.given_role(combined):
        table.columns.remove(combined)


def _rank_column(table: Table, stamps: Stamps) -> list[Column]:
    """Return the column in which RTE ranks its data, if there is one."""
    for column in table.find("rank", _WORDS):
        if any(_WORDS.mentions(nature, rank) for nature in set(column.sample) for rank in RANKS):
            table.use(column, "rank")
            # Only real-time data fills :15 and :45, so the final data would never replace them.
            table.usable &= stamps.wall % HALF_HOUR == 0
            table.report.note("RTE's data is read at :00 and :30; quarter-hours are not used.")
            return [column]
    return []


def _region_column(table: Table, stamps: Stamps, others: list[Column]) -> list[Column]:
    """Return the column that names each row's region, or none for a wide table."""
    if named := table.find("region", _WORDS):
        return named[:1]
    first_file = stamps.wall[table.usable & (table.part == table.part[table.usable.argmax()])]
    if len(pd.unique(first_file)) > 0.6 * len(first_file):
        return []
    texts = [column for column in others if not is_numeric(column) and len(set(column.sample)) > 1]
    if len(texts) != 1:
        cause = "Its times repeat, and it is not clear which column names the regions."
        raise Question(cause, "column", "HEADING=region", choices=_choices(texts, "region"), file=table.name)
    return texts


def _is_bookkeeping(table: Table, column: Column) -> bool:
    """A calendar column, or one that only counts the rows."""
    return table.role(column, _WORDS) == "calendar" or counts_rows(table, column)


def _value_columns(table: Table, numeric: list[Column], *, is_long: bool) -> list[Column]:
    named = table.find("value", _WORDS)
    if named and (is_long or table.given_role(named[0])):
        return named[:1] if is_long else named
    if not numeric:
        raise WrongTable("No column holds numbers.", "Add a column of load for each region.", file=table.name)
    if is_long and len(numeric) > 1:
        cause = f"Several columns hold numbers, such as “{numeric[0].heading}” and “{numeric[1].heading}”."
        raise Question(cause, "column", choices=_choices(numeric, "value"), file=table.name)
    first_named: dict[str, Column] = {}
    for column in numeric:
        if (first := first_named.setdefault(match_key(column.heading), column)) is not column:
            cause = f"“{first.heading}” and “{column.heading}” name the same region."
            raise InputError(cause, "Rename or remove one of them.", file=table.name)
    return numeric


def _choices(columns: list[Column], role: str) -> list[Choice]:
    return [
        Choice(f"“{column.heading}”", {"column": (f"{column.heading}={role}",)}, likely=column is columns[0])
        for column in columns[:_MOST_CHOICES]
    ]


def _use_names(table: Table, column: Column) -> None:
    table.use(column, "region")
    codes, labels = column.labels
    if "" in labels:
        unnamed = table.usable & (codes == labels.index(""))
        table.lose(np.flatnonzero(unnamed), "It names no region")
        table.usable &= ~unnamed


def _rank(nature: str) -> str:
    return next((rank for rank in RANKS if _WORDS.mentions(nature, rank)), RANKS[0])


def _wall_clock(table: Table, stamps: Stamps, options: ZonedOptions) -> np.ndarray:
    """Stamps stay as they are written, unless the regions' time zone is given."""
    if not options.timezone:
        if options.clock:
            raise clock.ask_zone(table.name, "The stamps' clock is given, but not the regions' time zone.")
        if stamps.offset is not None and not stamps.offset.any():
            table.report.note("Stamps are in UTC, and so are times of day. Give a time zone for local ones.")
        return stamps.wall
    if stamps.offset is None and not options.clock:
        return stamps.wall
    zone = clock.zone_named(options.timezone)
    return local_seconds(clock.place(stamps, clock.zone_named(options.clock or zone)), zone)
