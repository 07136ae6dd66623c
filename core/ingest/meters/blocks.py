"""Tables that are not laid out plainly: in blocks, or with a column for each time."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from core.ingest.dates import is_stamp, stamp_kind
from core.ingest.stamps import Stamps, repeated_headings
from core.ingest.table import Column, Rows, Table

_FEWEST_TIMES = 3


class Blocks:
    """In a file of blocks, each has its own heading over the same column.

    Blocks of one heading that start at the same time are told apart by their order.
    """

    def __init__(self, table: Table, stamps: Stamps, column: Column) -> None:
        self.starts = repeated_headings(table, stamps) if not table.usable.all() else np.array([], np.intp)
        below = (" ".join(text.split()) or column.heading for text in column.at(self.starts))
        self.headings = [column.heading, *below]
        self.part = table.part
        self.wall = stamps.wall

    def split(self, rows: Rows) -> Iterator[tuple[str, int, Rows]]:
        """Each heading, how many blocks had it and the same time before, and the rows."""
        if not len(self.starts):
            yield self.headings[0], 0, rows
            return
        block = np.searchsorted(self.starts, rows)
        block[self.part[self.starts[block - 1]] != self.part[rows]] = 0
        seen: Counter[tuple[str, int]] = Counter()
        found: dict[tuple[str, int], list[Rows]] = {}
        for first, own in zip(*_runs(block, rows), strict=True):
            opening = self.headings[first], int(self.wall[own[0]])
            found.setdefault((opening[0], seen[opening]), []).append(own)
            seen[opening] += 1
        for (heading, earlier), parts in found.items():
            yield heading, earlier, np.concatenate(parts)


def _runs(block: Rows, rows: Rows) -> tuple[Rows, list[Rows]]:
    edges = np.flatnonzero(np.diff(block)) + 1
    return block[np.append(0, edges)], np.split(rows, edges)


def with_a_row_for_each_time(table: Table) -> Table | None:
    """A table whose headings are dates, as a long one. None for any other."""
    if len(table.columns) <= _FEWEST_TIMES or not is_stamp(table.columns[-2].heading):
        return None
    timed = [c for c in table.columns if is_stamp(c.heading) and stamp_kind(c.heading) != "time"]
    if len(timed) < _FEWEST_TIMES:
        return None
    rows = np.tile(np.arange(len(table)), len(timed))
    times = pa.array([column.heading for column in timed]).take(np.arange(len(rows)) // len(table))
    values = [chunk for column in timed for chunk in column.cells.cast(pa.string()).chunks]
    columns = [
        *(Column(c.heading, c.cells.take(rows)) for c in table.columns if c not in timed),
        Column("Time", pa.chunked_array([times])),
        Column("Value", pa.chunked_array(values)),
    ]
    return replace(table, columns=columns, part=table.part[rows], line=table.line[rows])
