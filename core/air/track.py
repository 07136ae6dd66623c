"""A forecaster's output over a stretch of time, for every location."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.air.alarms import BUDGETS
from core.air.features import Context, feature_table
from core.air.grid import Grid
from core.air.labels import points_between
from core.air.outlook import CUES
from core.air.seasons import Season, day_of_steps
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
    cutoffs: dict[float, np.ndarray]  # at each step, by false alarms allowed per location and week
    stretch: np.ndarray  # of the band, at each step

    @property
    def last(self) -> int:
        """The step after the last column."""
        return self.first + self.probability.shape[1]

    def at(self, row: np.ndarray, step: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
        """The cues and the probability at some points."""
        where = row, step - self.first
        return pd.DataFrame(self.cues[where], columns=list(CUES)), self.probability[where]

    def peaks(self, row: np.ndarray, step: np.ndarray) -> np.ndarray | None:
        """The low, likely and high peak after some points, as three rows; None without a band."""
        band = self.forecaster.band
        question = self.forecaster.question
        return band.peak(question, *self.at(row, step), self.stretch[step - self.first]) if band else None

    def path(self, row: int, step: int) -> np.ndarray | None:
        """The same for one point, with a column for each step ahead."""
        band = self.forecaster.band
        question = self.forecaster.question
        forecast = self.at(np.array([row]), np.array([step]))
        return band.path(question, *forecast, self.stretch[step - self.first]) if band else None


def follow(forecaster: Forecaster, grid: Grid, first: int, last: int) -> Track:
    """Forecast at each reading from step `first` up to, but without, `last`, from what was known then."""
    question = forecaster.question
    level = grid.level[:, first:last]
    probability = np.full(level.shape, np.nan, np.float32)
    cues = np.full((*level.shape, len(CUES)), np.nan, np.float32)
    rows, columns = np.nonzero(~np.isnan(level))
    context = Context.of(grid, question)
    newest = [pd.DataFrame()]
    is_last = np.diff(rows, append=-1) != 0
    for begin in range(0, len(rows), POINTS_AT_ONCE):
        batch = slice(begin, begin + POINTS_AT_ONCE)
        row = rows[batch]
        column = columns[batch]
        features = feature_table(grid, context, row, first + column, forecaster.families)
        progress("Forecasting", begin / len(rows))
        probability[row, column] = forecaster.probability(features, level[row, column] > question.threshold)
        cues[row, column] = features[list(CUES)]
        newest.append(features[is_last[batch]])
    points = pd.MultiIndex.from_arrays([rows[is_last], first + columns[is_last]])
    newest_features = pd.concat(newest).set_axis(points)
    return _seasoned(Track(forecaster, first, probability, cues, newest_features, {}, np.ones(0)), grid)


def _seasoned(track: Track, grid: Grid) -> Track:
    """With each day's cut-offs and width of band, from the forecasts whose outcome was known by then."""
    forecaster = track.forecaster
    points = points_between(grid, forecaster.question, track.first, track.last)
    points = points[points.scored]
    season = Season.of(grid, forecaster.question, forecaster.band, points, *track.at(points.row, points.step))
    day = day_of_steps(grid)[track.first : track.last]
    cutoffs = {budget: season.cutoffs(forecaster.season, budget)[day] for budget in BUDGETS}
    return replace(track, cutoffs=cutoffs, stretch=season.stretches(forecaster.season)[day])
