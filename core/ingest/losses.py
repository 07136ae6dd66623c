"""A tally of the rows that could not be read, which tells a few from many in each file of a table."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FEW = 1 / 20


class Loss(NamedTuple):
    rows: int
    among: int
    first: int
    reason: str


class Losses:
    def __init__(self, file_of_row: NDArray[np.integer]) -> None:
        self._file_of_row = file_of_row
        self.overlooked = 1
        """So many rows are few in a file of any length."""
        self._counts: dict[int, Counter[str | None]] = defaultdict(Counter)
        self._firsts: dict[tuple[int, str | None], tuple[int, str]] = {}

    def add(self, rows: NDArray[np.integer], reason: str, heading: str | None) -> None:
        """Count whole rows or, with a heading, their cells in that column."""
        files, firsts, counts = np.unique(self._file_of_row[rows], return_index=True, return_counts=True)
        for file, row, count in zip(files.tolist(), rows[firsts].tolist(), counts.tolist(), strict=True):
            self._counts[file][heading] += count
            self._firsts[file, heading] = min(self._firsts.get((file, heading), (row, reason)), (row, reason))

    def first_heavy(self) -> Loss | None:
        """The first file in which some column loses more than a few values."""
        sizes = np.bincount(self._file_of_row).tolist() if self._counts else []
        for file, counts in sorted(self._counts.items()):
            worst = max(filter(None, counts), key=counts.__getitem__, default=None)
            parts = {None, worst} & counts.keys()
            if (lost := sum(counts[part] for part in parts)) > max(FEW * sizes[file], self.overlooked):
                return Loss(lost, sizes[file], *min(self._firsts[file, part] for part in parts))
        return None
