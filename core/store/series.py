"""Readings over time, and how a newer import replaces an older one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise

import numpy as np
from pandas.util import hash_array

from core.arrays import Floats, Ints

DIGESTS = 2**64


@dataclass(frozen=True)
class Series:
    """Readings in time order: `start` in Unix seconds, and `seconds` of length (0 for an instant)."""

    start: np.ndarray
    seconds: np.ndarray
    value: np.ndarray

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, rows: np.ndarray | slice) -> "Series":
        return Series(self.start[rows], self.seconds[rows], self.value[rows])

    def overlaps(self, other: "Series") -> np.ndarray:
        """Which of these readings share any time with a reading of `other`."""
        if not len(other):
            return np.zeros(len(self), bool)
        begun = np.searchsorted(other.start, self.ends())
        return (begun > 0) & (np.maximum.accumulate(other.ends())[begun - 1] > self.start)

    def updated(self, newer: "Series") -> "Series":
        """Both series together; a reading that `newer` overlaps is replaced."""
        both = _chained([self[~self.overlaps(newer)], newer])
        return both[np.argsort(both.start, kind="stable")]

    def ends(self) -> np.ndarray:
        """When each reading ends; an instant takes up its second."""
        return self.start + np.maximum(self.seconds, 1)

    def digest(self) -> int:
        """A sum over the readings, so the digests of pieces add up to that of the whole, modulo `DIGESTS`."""
        when = hash_array(np.asarray(self.start * 1_000_000_007 + self.seconds, np.int64))
        return int(hash_array(when ^ np.asarray(self.value, np.float64).view(np.uint64)).sum())


def layered(pieces: Sequence[Series]) -> Series:
    """One series from pieces that hold readings, oldest first. Where they overlap, the newer wins."""
    if len(pieces) < 2:
        return pieces[0] if pieces else EMPTY
    if all(older.ends().max() <= newer.start[0] for older, newer in pairwise(pieces)):
        return _chained(pieces)
    return reduce(Series.updated, pieces)


def _chained(pieces: Sequence[Series]) -> Series:
    return Series(
        np.concatenate([piece.start for piece in pieces]),
        np.concatenate([piece.seconds for piece in pieces]),
        np.concatenate([piece.value for piece in pieces]),
    )


EMPTY = Series(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))


def spread_evenly(readings: Series, amounts: np.ndarray, edges: Ints) -> Floats:
    """How much of the readings' `amounts` falls between each two edges, each spread evenly over its time.

    `amounts` may have several rows.
    """
    if not len(readings):
        return np.zeros((*amounts.shape[:-1], len(edges) - 1))
    earlier = np.zeros(amounts.shape)
    np.cumsum(amounts[..., :-1], axis=-1, dtype=np.float64, out=earlier[..., 1:])
    last_begun = (np.searchsorted(readings.start, edges, side="right") - 1).clip(0)
    elapsed = (edges - readings.start[last_begun]) / np.maximum(readings.seconds[last_begun], 1)
    return np.diff(earlier.take(last_begun, -1) + amounts.take(last_begun, -1) * elapsed.clip(0, 1))
