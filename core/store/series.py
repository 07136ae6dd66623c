"""Readings over time, and how a newer import replaces an older one."""

from dataclasses import dataclass

import numpy as np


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
        begun = np.searchsorted(other.start, self._ends())
        return (begun > 0) & (np.maximum.accumulate(other._ends())[begun - 1] > self.start)

    def updated(self, newer: "Series") -> "Series":
        """Both series together; a reading that `newer` overlaps is replaced."""
        kept = self[~self.overlaps(newer)]
        both = Series(
            np.concatenate([kept.start, newer.start]),
            np.concatenate([kept.seconds, newer.seconds]),
            np.concatenate([kept.value, newer.value]),
        )
        return both[np.argsort(both.start, kind="stable")]

    def _ends(self) -> np.ndarray:
        return self.start + np.maximum(self.seconds, 1)


EMPTY = Series(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))
