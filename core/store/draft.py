"""A dataset being changed."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from core.store import parts
from core.store.dataset import Dataset
from core.store.series import Series

MERGED_AT_ONCE = 8  # parts of like size, so that imports from cron stay quick to read

Named = Mapping[str, Series] | Iterable[tuple[str, Series]]


class Draft:
    """`dataset` already shows the changes made so far. Once they are stored, `change` is their id."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.change = 0
        self.written: set[str] = set()  # even if to what they were
        self.added: dict[str, tuple[str, ...]] = {}  # the new parts of each table that was only added to

    def add_series(self, table: str, named: Named) -> None:
        """Add readings to a table. An iterable of pairs is streamed to disk."""
        self.add_part(table, parts.write_series(named.items() if isinstance(named, Mapping) else named))

    def put_frame(self, table: str, frame: pd.DataFrame) -> None:
        """Set or replace a table with a frame's columns; its index is not kept.

        Undo tells rows apart by their leading columns, so put the ids first.
        """
        self.put_parts(table, parts.write_frame(frame))

    def put_document(self, table: str, document: Any) -> None:
        self.put_parts(table, parts.write_document(document))

    def drop(self, table: str) -> None:
        self.put_parts(table)

    def put_parts(self, table: str, *held: str) -> None:
        self.added.pop(table, None)
        self._set(table, *held)

    def add_part(self, table: str, part: str) -> None:
        if table in self.added or table not in self.written:
            self.added[table] = (*self.added.get(table, ()), part)
        self._set(table, *(held for held in self.dataset.parts.get(table, ()) if held != part), part)
        self._merge_newest(table)

    def _set(self, table: str, *held: str) -> None:
        self.written.add(table)
        tables = {**self.dataset.parts, table: held}
        self.dataset = replace(self.dataset, parts={name: held for name, held in tables.items() if held})

    def _merge_newest(self, table: str) -> None:
        """Merge only parts of like size, so that a small import never rewrites a large one."""
        held = self.dataset.parts[table]
        if len(held) < MERGED_AT_ONCE:
            return
        with self.dataset._reading():
            sizes = [parts.path_of(part).stat().st_size for part in held]
        first = len(held) - 2
        while first and sizes[first - 1] <= sum(sizes[first:]):
            first -= 1
        if len(held) - first >= MERGED_AT_ONCE:
            newest = replace(self.dataset, parts={table: held[first:]})
            self._set(table, *held[:first], parts.write_series(newest.iter_series(table)))
