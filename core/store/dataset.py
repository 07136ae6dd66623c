"""A dataset as it stood at one moment. Later imports never change what a snapshot reads."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, Literal, get_args

import h5py
import pandas as pd

from core.errors import InputError
from core.runtime.snapshot import Snapshot
from core.store import parts
from core.store.series import EMPTY, Series

Kind = Literal["meters", "regions", "occupancy", "air"]
KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass(frozen=True)
class Scope:
    """The part of an estate that a snapshot stands for. `core.meters` sets it, and obeys it."""

    fuel: str = ""
    groups: tuple[tuple[str, ...], ...] = ()  # a building must be in a group of each of these


@dataclass(frozen=True)
class Dataset(Snapshot):
    name: str
    kind: Kind
    parts: Mapping[str, tuple[str, ...]]  # each table's parts, oldest first
    simulated: bool = False
    readable: tuple[str, ...] = ("",)  # the table prefixes that this snapshot may read
    scope: Scope = Scope()

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    @property
    def fingerprint(self) -> str:
        """Changes exactly when the contents do; the name is no part of it."""
        contents = (self.kind, self.simulated, sorted(self.parts.items()), self.scope)
        return hashlib.sha256(repr(contents).encode()).hexdigest()

    @property
    def size_bytes(self) -> int:
        """Opens every part, so it also finds one that is missing or cut short."""
        with self._reading():
            return sum(parts.size_of(part) for table in self.parts.values() for part in table)

    def only(self, prefixes: tuple[str, ...]) -> "Dataset":
        """A view of some tables, which fails on any other: a cache key cannot then miss an input."""
        for prefix in prefixes:
            self._check_readable(prefix)
        kept = {table: held for table, held in self.parts.items() if table.startswith(prefixes)}
        return replace(self, parts=kept, readable=prefixes)

    def tables(self, prefix: str = "") -> list[str]:
        return sorted(table for table in self.parts if table.startswith(prefix))

    def series_names(self, table: str) -> list[str]:
        with self._reading():
            indexes = [parts.series_index(parts.path_of(part)) for part in self._parts_of(table)]
        return sorted({name for index in indexes for name in index})

    def series_keys(self, table: str) -> dict[str, tuple[str, ...]]:
        """For each series, a key that changes whenever its readings do, and seldom otherwise."""
        keys: dict[str, tuple[str, ...]] = {}
        with self._reading():
            for part in self._parts_of(table):
                for name in parts.series_index(parts.path_of(part)):
                    keys[name] = (*keys.get(name, ()), part)
        return keys

    def series(self, table: str, name: str) -> Series:
        """One series; an unknown name gives an empty one."""
        return dict(self.iter_series(table, [name]))[name]

    def iter_series(self, table: str, names: Iterable[str] | None = None) -> Iterator[tuple[str, Series]]:
        """Stream series, one in memory at a time. Where imports overlap, the newer wins."""
        wanted = self.series_names(table) if names is None else names
        paths = [parts.path_of(part) for part in self._parts_of(table)]
        with ExitStack() as files, self._reading():
            sources = [
                (parts.series_index(path), parts.series_reader(files.enter_context(parts.open_part(path))))
                for path in paths
            ]
            for name in wanted:
                pieces = [read(index[name]) for index, read in sources if name in index]
                yield name, reduce(Series.updated, pieces) if pieces else EMPTY

    def frame(self, table: str) -> pd.DataFrame | None:
        return self._read_whole(table, parts.read_frame)

    def document(self, table: str) -> Any:
        """A JSON value, or None."""
        return self._read_whole(table, parts.read_document)

    def _read_whole(self, table: str, read: Callable[[h5py.File], Any]) -> Any:
        if not (held := self._parts_of(table)):
            return None
        with self._reading(), parts.open_part(parts.path_of(held[-1])) as file:
            return read(file)

    def _parts_of(self, table: str) -> tuple[str, ...]:
        self._check_readable(table)
        return self.parts.get(table, ())

    def _check_readable(self, table: str) -> None:
        if not table.startswith(self.readable):
            raise AssertionError(f"Add {table!r} to the cached function's reads={self.readable}")

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (OSError, KeyError, RuntimeError) as error:  # h5py's three ways to report damage
            raise InputError(
                f"The dataset “{self.name}” is damaged: one of its files is missing or unreadable",
                "Restore the workspace from a backup, or delete the dataset and import it again",
            ) from error
