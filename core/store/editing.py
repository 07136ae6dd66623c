"""Changing the store: one writer at a time, all or nothing, and the last change can be undone."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import Any

import pandas as pd

from core.errors import InputError
from core.runtime import workspace
from core.runtime.files import remove_older
from core.runtime.locks import locked
from core.store import manifest, parts
from core.store.dataset import Dataset, Kind
from core.store.manifest import Manifest
from core.store.series import Series

LONGEST_NAME = 80
MOST_PARTS = 24  # per table; beyond it the newest are merged, so that imports from cron stay quick to read
GRACE_SECONDS = 3600  # a part that nothing names any more stays this long, for readers of an older snapshot


class Draft:
    """A dataset being changed. `dataset` already shows the changes made so far."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset

    def add_series(self, table: str, named: Mapping[str, Series] | Iterable[tuple[str, Series]]) -> None:
        """Add readings to a table. An iterable of pairs is streamed to disk."""
        part = parts.write_series(named.items() if isinstance(named, Mapping) else named)
        earlier = [held for held in self.dataset.parts.get(table, ()) if held != part]
        self._set(table, *earlier, part)
        if len(earlier) >= MOST_PARTS:
            self._merge_newest(table)

    def put_frame(self, table: str, frame: pd.DataFrame) -> None:
        """Set or replace a table with a frame's columns; its index is not kept."""
        self._set(table, parts.write_frame(frame))

    def put_document(self, table: str, document: Any) -> None:
        self._set(table, parts.write_document(document))

    def drop(self, table: str) -> None:
        self._set(table)

    def _set(self, table: str, *held: str) -> None:
        tables = {**self.dataset.parts, table: held}
        self.dataset = replace(self.dataset, parts={name: held for name, held in tables.items() if held})

    def _merge_newest(self, table: str) -> None:
        """Merge only parts of like size, so that a small import never rewrites a large one."""
        held = self.dataset.parts[table]
        sizes = [parts.path_of(part).stat().st_size for part in held]
        first = len(held) - 2
        while first and sizes[first - 1] <= sum(sizes[first:]):
            first -= 1
        newest = replace(self.dataset, parts={table: held[first:]})
        self._set(table, *held[:first], parts.write_series(newest.iter_series(table)))


@contextmanager
def edit(name: str, kind: Kind, action: str, *, simulated: bool = False) -> Iterator[Draft]:
    """Create or change a dataset. `action` says what was done, for whoever may undo it."""
    _check_name(name)
    with _writing() as before:
        draft = Draft(before.datasets.get(name) or Dataset(name, kind, {}, simulated))
        if draft.dataset.kind != kind:
            raise InputError(f"“{name}” holds {draft.dataset.kind} data, not {kind}", "Choose another name")
        yield draft
        if draft.dataset != before.datasets.get(name):
            _commit(before, Manifest({**before.datasets, name: draft.dataset}, before.datasets, action))


def rename(name: str, new_name: str) -> None:
    _check_name(new_name)
    with _writing() as before:
        renamed = replace(before.named(name), name=new_name)
        if new_name in before.datasets:
            raise InputError(f"There is already a dataset named “{new_name}”", "Choose another name")
        after = {**_without(before, name), new_name: renamed}
        _commit(before, Manifest(after, before.datasets, f"Renamed “{name}” to “{new_name}”"))


def delete(name: str) -> None:
    with _writing() as before:
        _commit(before, Manifest(_without(before, name), before.datasets, f"Deleted “{name}”"))


def undo() -> str:
    """Take back the last change, and say what it was."""
    with _writing() as before:
        if before.action is None:
            raise InputError("There is nothing to undo", "Only the last change can be taken back")
        _commit(before, Manifest(before.previous))
        return before.action


def tidy() -> None:
    """Free the space of parts that nothing has named for a while, unless a change is being made."""
    with locked("store", patience=0) as alone:
        if alone:
            _remove_unnamed(manifest.read())


@contextmanager
def _writing() -> Iterator[Manifest]:
    workspace.check_writable()
    manifest.read()  # a workspace of a newer format is refused before even a lock is made in it
    with locked("store"):
        before = manifest.read()
        _remove_unnamed(before)
        present = set(parts.folder().glob("*.h5"))
        try:
            yield before
        finally:  # no reader has seen a new part that the manifest does not name
            remove_older(_unnamed(manifest.read()) - present, -inf)


def _commit(before: Manifest, after: Manifest) -> None:
    for released in before.parts() - after.parts():
        with suppress(OSError):
            os.utime(parts.path_of(released))  # its time of grace starts now
    manifest.write(after)


def _unnamed(current: Manifest) -> set[Path]:
    named = current.parts()
    return {path for path in parts.folder().glob("*.h5") if path.stem not in named}


def _remove_unnamed(current: Manifest) -> None:
    remove_older(_unnamed(current), GRACE_SECONDS)
    for folder in (parts.folder(), parts.folder().parent):
        remove_older(folder.glob("*.tmp"), -inf)  # left by a writer that was killed


def _without(current: Manifest, name: str) -> dict[str, Dataset]:
    unwanted = current.named(name)
    return {other: held for other, held in current.datasets.items() if held is not unwanted}


def _check_name(name: str) -> None:
    if not name.strip() or len(name) > LONGEST_NAME or not name.isprintable():
        raise InputError(f"{name!r} cannot name a dataset", f"Use 1 to {LONGEST_NAME} printable characters")
