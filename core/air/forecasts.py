"""The forecasts of a period, to be read at any moment of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from core.air.grid import Axis, Grid
from core.air.labels import Question
from core.air.track import Track


@dataclass(frozen=True, eq=False)
class Replay(Axis):
    """Every location's readings and forecasts over a period. Positions are steps of the grid."""

    locations: tuple[str, ...]
    tracks: tuple[Track, ...]  # one after the other
    level: np.ndarray  # location × step, from `first` to a horizon after `latest`, if the readings reach it
    heard_before: np.ndarray  # each location's last step with a reading before `first`, or -1

    @staticmethod
    def of(grid: Grid, tracks: tuple[Track, ...]) -> "Replay":
        first = tracks[0].first
        level = grid.level[:, first : tracks[-1].last + tracks[0].forecaster.question.steps].copy()
        return Replay(
            grid.start, grid.timezone, grid.locations, tracks, level, _last_seen(grid.level[:, :first])
        )

    @property
    def question(self) -> Question:
        return self.tracks[0].forecaster.question

    @property
    def first(self) -> int:
        return self.tracks[0].first

    @property
    def latest(self) -> int:
        return self.tracks[-1].last - 1

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {location: row for row, location in enumerate(self.locations)}

    def track_at(self, step: int) -> Track:
        return next(track for track in self.tracks if step < track.last)

    def last_heard(self, now: int) -> np.ndarray:
        """Each location's last step with a reading, up to `now`, or -1."""
        seen = _last_seen(self.level[:, : now + 1 - self.first])
        return np.where(seen >= 0, self.first + seen, self.heard_before)

    def probability(self, first: int, now: int, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Location × step, from `first` to `now`, both included."""
        parts = [
            t.probability[rows, max(first - t.first, 0) : max(now + 1 - t.first, 0)] for t in self.tracks
        ]
        return np.concatenate(parts, axis=1)

    def cutoffs(self, budget: float) -> np.ndarray:
        """The cut-off in force at each step from `first` on."""
        return np.concatenate([track.cutoffs[budget] for track in self.tracks])

    def table(self) -> pd.DataFrame:
        """Every forecast: location, time (the interval's end, in ISO form) and probability."""
        probability = self.probability(self.first, self.latest)
        row, column = np.nonzero(~np.isnan(probability))
        times = np.array([time.isoformat() for time in self.times_of(np.arange(self.first, self.latest + 1))])
        columns = np.array(self.locations)[row], times[column], probability[row, column]
        return pd.DataFrame(dict(zip(("location", "time", "probability"), columns, strict=True)))


def _last_seen(level: np.ndarray) -> np.ndarray:
    present = ~np.isnan(level)
    return np.where(present.any(axis=1), level.shape[1] - 1 - np.argmax(present[:, ::-1], axis=1), -1)
