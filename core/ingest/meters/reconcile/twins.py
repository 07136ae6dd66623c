"""Finding series that share readings, among many, without comparing every pair."""

from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np

from core.ingest.meters.series import compared
from core.store import Series

_WINDOW = 4
_MOST_MARKS = 1_000_000
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def agree(one: Series, other: Series) -> bool:
    """Whether they are one meter's. Any two idle meters agree, and so may two steady ones."""
    same, different, idle = compared(one, other)
    return same - idle >= _WINDOW and different <= max(2 * (same >= 12), 0.05 * (same - idle))


class Marks:
    """A hash of each run of a few changing readings with their time. Of very many, a like share of each."""

    def __init__(self, named: Mapping[str, Series]) -> None:
        self.names = list(named)
        self.stride = np.uint64(sum(map(len, named.values())) // _MOST_MARKS + 1)
        marks = [self._of(series) for series in named.values()]
        order = np.argsort(np.concatenate(marks), kind="stable")
        self.marks = np.concatenate(marks)[order]
        self.owners = np.repeat(np.arange(len(marks)), list(map(len, marks)))[order]

    def sharing(self, series: Series) -> Iterable[str]:
        """The few names that have most marks in common with a series, the first given among equals."""
        marks = self._of(series)
        first, last = (np.searchsorted(self.marks, marks, side=side) for side in ("left", "right"))
        found = np.concatenate([(first + step)[first + step < last] for step in range(3)])
        return (self.names[owner] for owner, _ in Counter(self.owners[found].tolist()).most_common(4))

    def _of(self, series: Series) -> np.ndarray:
        count = max(len(series) - _WINDOW + 1, 0)
        values = series.value.astype(np.float32).view(np.uint32).astype(np.uint64)
        marks = series.start[:count].astype(np.uint64)
        for at in range(_WINDOW):
            marks = (marks ^ values[at : at + count]) * _MIXER
        is_changing = values[:count] != values[1 : count + 1]
        return marks[is_changing & ((marks >> np.uint64(40)) % self.stride == 0)]
