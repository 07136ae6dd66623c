"""Given the chance of a crossing: how high the level will get, and when it would cross."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.air.grid import Grid
from core.air.labels import Points, Question
from core.air.models.fitting import Trees
from core.air.sample import Sample

QUANTILES = np.array([0.1, 0.5, 0.9])
COVERAGE = 0.8
CHECKED_EVERY = 7  # steps; shares no factor with a day's, so every time of day has its turn
CUES = (
    *("level.now", "outlook.over_floor", "rate.over_1", "rate.over_4", "calendar.sin1", "calendar.cos1"),
    *(
        f"outlook.{period}_{name}"
        for period in ("usual", "weekly")
        for name in ("rise", "early_rise", "wait")
    ),
)
FEWEST_POINTS = 200
MOST_POINTS = 24_000
SETTINGS = {"num_iterations": 60, "num_leaves": 12, "learning_rate": 0.15, "max_bin": 63}


@dataclass(frozen=True)
class Band:
    """Quantile regressions of the highest level reached by each step ahead."""

    quantiles: tuple[Trees, ...]

    @staticmethod
    def fit(grid: Grid, question: Question, check: Sample, probability: np.ndarray) -> "Band | None":
        """`probability` comes from a model that never saw these points, as it will in use."""
        if len(probability) < FEWEST_POINTS:
            return None
        random = np.random.default_rng(0)
        interest = probability.astype(np.float64) + 0.05  # risky moments are rare, and matter most
        rows = random.choice(len(interest), min(MOST_POINTS, 4 * len(interest)), p=interest / interest.sum())
        lead = np.minimum(random.integers(1, question.steps * 4 // 3 + 1, len(rows)), question.steps)
        points = check.points[rows]
        cues = check.features[list(CUES)].iloc[rows]
        coming = grid.level[points.row[:, None], points.step[:, None] + np.arange(1, question.steps + 1)]
        highest = np.fmax.accumulate(coming, axis=1)[np.arange(len(rows)), lead - 1]
        rise = question.margin(highest) - cues["level.now"].to_numpy()
        inputs = cues.assign(probability=probability[rows], lead=lead)
        seen = ~np.isnan(rise)
        settings = SETTINGS | {"objective": "quantile", "min_data_in_leaf": 60}
        return Band(tuple(Trees.fit(inputs[seen], rise[seen], None, alpha=q, **settings) for q in QUANTILES))

    def peak(
        self, question: Question, cues: pd.DataFrame, probability: np.ndarray, stretch: np.ndarray
    ) -> np.ndarray:
        """The low, likely and high peak of the whole horizon, as three rows in the pollutant's unit.

        `stretch` is the season's factor on the band's width, at each point.
        """
        margins = self._margins(cues.assign(probability=probability, lead=question.steps), stretch)
        passes = probability > 1 - QUANTILES[:, None]  # the band must not contradict the probability
        return question.value(np.where(passes, np.maximum(margins, 0), np.minimum(margins, 0)))

    def path(
        self, question: Question, cues: pd.DataFrame, probability: np.ndarray, stretch: np.ndarray
    ) -> np.ndarray:
        """The same three rows for one point, with a column for each step ahead."""
        leads = np.arange(1, question.steps + 1)
        inputs = cues.iloc[0 * leads].assign(probability=probability[0], lead=leads)
        rising = np.maximum.accumulate(question.value(self._margins(inputs, stretch)), axis=1)
        peak = self.peak(question, cues, probability, stretch)
        return np.minimum(rising + (peak - rising[:, -1:]).clip(0) * leads / question.steps, peak)

    def needed_stretch(
        self, question: Question, points: Points, cues: pd.DataFrame, probability: np.ndarray
    ) -> np.ndarray:
        """The least factor on the band's width that would have held each peak; NaN but for a sample."""
        checked = points.step % CHECKED_EVERY == 0
        inputs = cues[checked].assign(probability=probability[checked], lead=question.steps)
        low, likely, high = self._margins(inputs, np.ones(1))
        off = question.margin(points.peak[checked]) - likely
        needed = np.full(len(points), np.nan)
        needed[checked] = np.abs(off) / np.maximum(np.where(off > 0, high - likely, likely - low), 1e-9)
        return needed

    def _margins(self, inputs: pd.DataFrame, stretch: np.ndarray) -> np.ndarray:
        rises = np.sort([trees.score(inputs) for trees in self.quantiles], axis=0)
        return inputs["level.now"].to_numpy() + rises[1] + stretch * (rises - rises[1])


@dataclass(frozen=True)
class Timing:
    """The median number of steps to the crossing, among windows that had one."""

    trees: Trees

    @staticmethod
    def fit(sample: Sample) -> "Timing | None":
        before = sample[sample.points.label & ~sample.points.above]
        if len(before.points) < FEWEST_POINTS:
            return None
        cues = before.features[list(CUES)]
        lead = before.points.lead
        return Timing(Trees.fit(cues, lead, before.weight, objective="l1", min_data_in_leaf=40, **SETTINGS))

    def lead(self, question: Question, cues: pd.DataFrame) -> np.ndarray:
        return self.trees.score(cues).round().clip(1, question.steps).astype(int)
