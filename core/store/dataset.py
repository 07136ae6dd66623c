"""A dataset as it stood at one moment. Later imports never change what a snapshot reads."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import dropwhile, pairwise
from pathlib import Path
from typing import Any, Literal, get_args

import h5py
import pandas as pd

from core.errors import InputError
from core.runtime.refusals import refusal_of
from core.runtime.snapshot import Snapshot
from core.store import parts
from core.store.parts import Piece, Shape
from core.store.series import DIGESTS, Series, layered

Kind = Literal["meters", "regions", "occupancy", "air"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Indexes = list[tuple[Path, dict[str, Piece]]]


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
    id: str = ""  # stays the same through a rename

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    @cached_property
    def fingerprint(self) -> str:
        """Changes exactly when the contents do; the name is no part of it."""
        contents = (self.kind, self.simulated, sorted(self.parts.items()), self.scope)
        return hashlib.sha256(repr(contents).encode()).hexdigest()

    @property
    def every_part(self) -> set[str]:
        return {part for table in self.parts.values() for part in table}

    @property
    def size_bytes(self) -> int:
        """Opens every part, so it also finds one that is missing or cut short."""
        with self._reading():
            return sum(parts.size_of(part) for part in self.every_part)

    def only(self, prefixes: tuple[str, ...]) -> "Dataset":
        """A view of some tables, which fails on any other: a cache key cannot then miss an input."""
        for prefix in prefixes:
            self._check_readable(prefix)
        kept = {table: held for table, held in self.parts.items() if table.startswith(prefixes)}
        return replace(self, parts=kept, readable=prefixes)

    def tables(self, prefix: str = "") -> list[str]:
        return sorted(table for table in self.parts if table.startswith(prefix))

    def shape(self, table: str) -> Shape:
        """Whether a table that exists holds series, a frame or a document."""
        with self._reading():
            return parts.shape_of(self._parts_of(table)[-1])

    def series_names(self, table: str) -> list[str]:
        return sorted({name for _, index in self._indexes(table) for name in index})

    def series_keys(self, table: str) -> dict[str, tuple[str, ...]]:
        """For each series, a key that changes exactly when its readings do, however they are stored."""
        return _series_keys(self.only((table,)), table)

    def series(self, table: str, name: str) -> Series:
        """One series; an unknown name gives an empty one."""
        return dict(self.iter_series(table, [name]))[name]

    def iter_series(
        self, table: str, names: Iterable[str] | None = None, since: int | None = None
    ) -> Iterator[tuple[str, Series]]:
        """Stream series, one in memory at a time. Where imports overlap, the newer wins.

        With `since`, in Unix seconds, only the readings that end after it; older parts are not read.
        """
        indexes = self._indexes(table)
        with ExitStack() as files, self._reading():
            reader = cache(lambda path: parts.series_reader(files.enter_context(parts.open_part(path))))
            for name in self.series_names(table) if names is None else names:
                pieces = dropwhile(
                    lambda held: since is not None and held[1].ends <= since, _pieces(indexes, name)
                )
                series = layered([reader(path)(piece) for path, piece in pieces])
                yield name, series if since is None else series[series.ends() > since]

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

    def _indexes(self, table: str) -> Indexes:
        paths = [parts.path_of(part) for part in self._parts_of(table)]
        with self._reading():
            return [(path, parts.series_index(path)) for path in paths]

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
        except PermissionError as error:
            raise refusal_of(Path(error.filename or parts.folder())) from error
        except (OSError, KeyError, RuntimeError) as error:  # h5py's three ways to report damage
            raise InputError(
                f"The dataset “{self.name}” is damaged: one of its files is missing or unreadable",
                "Restore the workspace from a backup, or delete the dataset and import it again",
            ) from error


def _pieces(indexes: Indexes, name: str) -> list[tuple[Path, Piece]]:
    return [(path, index[name]) for path, index in indexes if name in index]


@lru_cache(maxsize=8)
def _series_keys(dataset: Dataset, table: str) -> dict[str, tuple[str, ...]]:
    """Only a series whose pieces overlap has to be read."""
    indexes = dataset._indexes(table)
    digests = {
        name: _joint_digest([piece for _, piece in _pieces(indexes, name)])
        for name in dataset.series_names(table)
    }
    unknown = [name for name, digest in digests.items() if digest is None]
    digests |= {name: series.digest() for name, series in dataset.iter_series(table, unknown)}
    return {name: (f"{digest:016x}",) for name, digest in digests.items()}


def _joint_digest(pieces: list[Piece]) -> int | None:
    digests = [piece.digest for piece in pieces if piece.digest is not None]
    in_time = sorted(pieces, key=lambda piece: piece.begins)
    apart = all(earlier.ends <= later.begins for earlier, later in pairwise(in_time))
    return sum(digests) % DIGESTS if apart and len(digests) == len(pieces) else None
