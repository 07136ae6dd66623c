"""Tables that stand side by side in one sheet, each with its own time column."""

import re
from dataclasses import replace
from itertools import pairwise

from core.ingest.header import unique_headings
from core.ingest.numbers import is_numeric
from core.ingest.table import Column, Part, Table
from core.ingest.time_columns import COMMON, DATED, kind_of

_COPY = re.compile(r" \(\d+\)$")


def blocks(table: Table) -> list[Table]:
    """The table itself, or one for each run of columns that has times of its own."""
    clocks = _clocks(table)
    if len(clocks) < 2:
        return [table]
    headings = [_COPY.sub("", column.heading) for column in table.columns]
    # Labels before the first time column belong to every block, unless each repeats them.
    lead = clocks[0] if all(headings[at - clocks[0] : at] == headings[: clocks[0]] for at in clocks) else 0
    shared = [] if lead else table.columns[: clocks[0]]
    spans = [slice(*ends) for ends in pairwise([*(at - lead for at in clocks), len(headings)])]
    filled = [[column for column in table.columns[span] if column.sample] for span in spans]
    names = [unique_headings([_COPY.sub("", column.heading) for column in own]) for own in filled]
    table.report.note(f"{table.name} holds {len(spans)} tables side by side; each is read by its own times.")
    found = []
    for number, (own, named) in enumerate(zip(filled, names, strict=True)):
        has_twin = names.count(named) > 1 or not table.has_header
        parts = [_part(part, spans, number, has_twin) for part in table.parts]
        columns = [Column(name, column.cells) for name, column in zip(named, own, strict=True)]
        found.append(replace(table, columns=shared + columns, parts=parts))
        found[-1].usable &= table.usable
    table.confirm_losses()
    return found


def _clocks(table: Table) -> list[int]:
    """The position of each time column that governs the numbers after it."""
    found: list[int] = []
    opening: int | None = None
    for at, column in enumerate(table.columns):
        if kind := kind_of(table, column):
            if opening is None and kind in DATED and table.role(column, COMMON) != "ignore":
                opening = at
        elif opening is not None and is_numeric(column):
            if not found or _is_own_clock(table, found[0], opening):
                found.append(opening)
            opening = None
    return found


def _is_own_clock(table: Table, first_at: int, at: int) -> bool:
    """Not the same moments again, nor the time of something else, such as a peak or a payment."""
    first = table.columns[first_at]
    column = table.columns[at]
    if column.cells.equals(first.cells) or not column.at([0])[0]:
        return False
    stems = {re.sub(r"[\d\W_]+", "", one.heading) for one in (first, column)}
    if len(stems) == 1:
        return True
    if table.role(column, COMMON) == "end" or COMMON.mentions(column.heading, "other_time"):
        return False
    before = table.columns[at - 1]
    follows_gap = not before.sample and before.heading.startswith("Column ")
    is_timed = kind_of(table, column) == kind_of(table, first) == "datetime"
    return follows_gap or (is_timed and len(column.labels[1]) * 2 > column.filled.sum())


def _part(part: Part, spans: list[slice], number: int, has_twin: bool) -> Part:
    """A block's own titles. Blocks with the same headings are named by a title that tells them apart."""
    stem = f"{part.stem} {number + 1}" if has_twin else part.stem
    title = []
    for row in reversed(part.title):
        texts = [" ".join(filter(None, row[span])) for span in spans]
        is_shared = not all(texts)
        title.append(row if is_shared else row[spans[number]])
        if has_twin and not is_shared and len(set(texts)) == len(texts):
            stem = texts[number]
    return replace(part, stem=stem, title=title[::-1])
