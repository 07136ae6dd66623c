"""A forecaster's output over a stretch of time, for every location."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.air.features import Context, feature_table
from core.air.grid import Grid
from core.air.outlook import CUES
from core.air.training import Forecaster
from core.runtime.progress import progress

POINTS_AT_ONCE = 1_000_000  # bounds the memory that features take


@dataclass(frozen=True)
class Track:
    forecaster: Forecaster
    first: int  # the grid's step of the first column
    probability: np.ndarray  # location × step; NaN where there was no reading
    cues: np.ndarray  # location × step × CUES: all that the band and the timing need
    newest: pd.DataFrame  # the features of each location's last forecast, by row and step

    @property
    def last(self) -> int:
        """The step after the last column."""
        return self.first + self.probability.shape[1]

    def at(self, row: np.ndarray, step: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
        """The cues and the probability at some points."""
        where = row, step - self.first
        return pd.DataFrame(self.cues[where], columns=list(CUES)), self.probability[where]


def follow(forecaster: Forecaster, grid: Grid, first: int, last: int) -> Track:
    """Forecast at each reading from step `first` up to, but without, `last`, from what was known then."""
    question, level = forecaster.question, grid.level[:, first:last]
    probability = np.full(level.shape, np.nan, np.float32)
    cues = np.full((*level.shape, len(CUES)), np.nan, np.float32)
    rows, columns = np.nonzero(~np.isnan(level))
    context, newest = Context.of(grid, question), [pd.DataFrame()]
    is_last = np.diff(rows, append=-1) != 0
    for begin in range(0, len(rows), POINTS_AT_ONCE):
        batch = slice(begin, begin + POINTS_AT_ONCE)
        row, column = rows[batch], columns[batch]
        features = feature_table(grid, context, row, first + column, forecaster.families)
        progress("Forecasting", begin / len(rows))
        probability[row, column] = forecaster.probability(features, level[row, column] > question.threshold)
        cues[row, column] = features[list(CUES)]
        newest.append(features[is_last[batch]])
    points = pd.MultiIndex.from_arrays([rows[is_last], first + columns[is_last]])
    return Track(forecaster, first, probability, cues, pd.concat(newest).set_axis(points))
