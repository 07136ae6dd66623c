"""The points that a model learns from and is checked on: a bounded number, whatever the data's size."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.air.features import Context, feature_table
from core.air.grid import STEPS_PER_WEEK, Grid
from core.air.labels import Points, Question, onsets, points_by_location

MOST_TO_LEARN_FROM = 120_000
MOST_TO_CHECK_ON = 120_000
CLOSE_MARGIN = -0.35  # a window that peaks above this teaches most: for CO₂, 70% of the limit
CALM_SHARE = 0.25  # of the other windows, which are many and alike


@dataclass(frozen=True)
class Sample:
    points: Points
    features: pd.DataFrame
    weight: np.ndarray  # how many points each stands for

    def __getitem__(self, chosen: np.ndarray) -> "Sample":
        return Sample(self.points[chosen], self.features[chosen], self.weight[chosen])


def event_steps(grid: Grid, question: Question) -> np.ndarray:
    return np.concatenate([onsets(level, question) for level in grid.level])


def draw(grid: Grid, question: Question, check_from: int, families: tuple[str, ...]) -> tuple[Sample, Sample]:
    """A weighted sample of the whole grid to learn from, and unbroken weeks from a step on to check on.

    The last horizon is left out, because its answers reach past the grid's end.
    """
    random = np.random.default_rng(0)
    quota = MOST_TO_LEARN_FROM / len(grid.locations) / 2
    week_share = MOST_TO_CHECK_ON / (np.count_nonzero(~np.isnan(grid.level[:, check_from:])) or 1)
    parts = []
    weights = []
    checks = []
    for points in points_by_location(grid, question, 0, grid.steps - question.steps):
        close = question.margin(points.peak) > CLOSE_MARGIN
        calm_chance = min(CALM_SHARE, quota / (np.count_nonzero(~close) or 1))
        chance = np.where(close, min(1, quota / (np.count_nonzero(close) or 1)), calm_chance)
        weight = (random.random(len(points)) < chance) / chance
        weeks = random.random(grid.steps // STEPS_PER_WEEK + 1) < week_share
        check = (points.step >= check_from) & weeks[points.step // STEPS_PER_WEEK]
        used = points.known & (check | (weight > 0))
        parts.append(points[used])
        weights.append(weight[used])
        checks.append(check[used])
    points = Points.joined(parts)
    weight = np.concatenate(weights)
    features = feature_table(grid, Context.of(grid, question), points.row, points.step, families)
    learn_from = Sample(points, features, weight)[weight > 0]
    return learn_from, Sample(points, features, np.ones(len(points)))[np.concatenate(checks)]
