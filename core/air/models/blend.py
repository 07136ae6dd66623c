"""The default model: two logistic regressions, for the next hour and for the rest, and boosted trees.

A small site has a hundred events, from which free slopes learn the accidents of one term. So a higher
level, a steeper rise, a worse record or a busier day may only ever raise the chance.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.air.features import topic_of
from core.air.labels import Question
from core.air.models.fitting import Line, Trees, sigmoid
from core.air.sample import Sample

EXTRAS = ("weather", "neighbours", "indoor")
EITHER_WAY = ("calendar", *EXTRAS)  # topics whose features may lower the chance as they rise
TREES_SHARE = 0.25  # of the log-odds
IMMINENT_PENALTY_SHARE = 0.25  # the next hour has fewer causes, and plainer ones


@dataclass(frozen=True)
class Recipe:
    extras: tuple[str, ...] = ("indoor",)
    early_only: bool = False  # leave out crossings in the horizon's first quarter, which are the easy ones
    softness: float = 0.05  # the margin over which the target goes from no to yes, so near misses teach too
    penalty: float = 600.0
    trees: int = 100
    leaves: int = 8
    learning_rate: float = 0.1
    smallest_leaf: int = 200


@dataclass(frozen=True)
class Hazards:
    """The limit is passed in the window's first hour or, failing that, later."""

    imminent: Line
    later: Line

    @staticmethod
    def fit(sample: Sample, question: Question, recipe: Recipe) -> "Hazards":
        lesson = _lesson(sample, question, recipe)
        points = lesson.points
        rising = _rising(lesson.features)
        imminent = _target(points.imminent_peak, question, recipe)
        later = _target(points.peak, question, recipe)
        not_yet = ~(points.imminent_peak > question.threshold)
        lighter_penalty = recipe.penalty * IMMINENT_PENALTY_SHARE
        return Hazards(
            Line.fit(lesson.features, imminent, lesson.weight, lighter_penalty, rising),
            Line.fit(lesson.features, later, lesson.weight * not_yet, recipe.penalty, rising),
        )

    def score(self, features: pd.DataFrame) -> np.ndarray:
        imminent = self.imminent.score(features)
        later = self.later.score(features)
        return np.logaddexp(np.logaddexp(imminent, later), imminent + later)  # the log-odds of either

    def contributions(self, features: pd.DataFrame) -> pd.DataFrame:
        """Each regression's terms, weighted by its share of the odds."""
        share = sigmoid(self.imminent.score(features) - self.later.score(features))[:, None]
        imminent = self.imminent.contributions(features)
        later = self.later.contributions(features)
        return imminent * share + later * (1 - share)


@dataclass(frozen=True)
class Blend:
    hazards: Hazards
    trees: Trees

    @staticmethod
    def fit(sample: Sample, question: Question, recipe: Recipe) -> "Blend":
        lesson = _lesson(sample, question, recipe)
        trees = Trees.fit(
            lesson.features,
            _target(lesson.points.peak, question, recipe),
            lesson.weight,
            monotone_constraints=_rising(lesson.features).astype(int).tolist(),
            objective="cross_entropy",
            num_iterations=recipe.trees,
            num_leaves=recipe.leaves,
            learning_rate=recipe.learning_rate,
            min_data_in_leaf=recipe.smallest_leaf,
            extra_trees=True,
            feature_fraction=0.3,
            lambda_l2=40,
            max_bin=63,
        )
        return Blend(Hazards.fit(sample, question, recipe), trees)

    def score(self, features: pd.DataFrame) -> np.ndarray:
        return (1 - TREES_SHARE) * self.hazards.score(features) + TREES_SHARE * self.trees.score(features)

    def contributions(self, features: pd.DataFrame) -> pd.DataFrame:
        hazards = self.hazards.contributions(features)
        trees = self.trees.contributions(features)
        return (1 - TREES_SHARE) * hazards + TREES_SHARE * trees


def _lesson(sample: Sample, question: Question, recipe: Recipe) -> Sample:
    """The points and features that the recipe learns from."""
    points = sample.points
    easy = points.label & (points.lead <= question.steps // 4)
    unwanted = {"outlook", *EXTRAS} - set(recipe.extras)  # the outlook says when and how high, not whether
    columns = [name for name in sample.features if topic_of(name) not in unwanted]
    return Sample(points, sample.features[columns], sample.weight)[
        ~points.above & ~(easy & recipe.early_only)
    ]


def _target(peak: np.ndarray, question: Question, recipe: Recipe) -> np.ndarray:
    return np.nan_to_num(sigmoid(question.margin(peak) / recipe.softness))


def _rising(features: pd.DataFrame) -> np.ndarray:
    return np.array([topic_of(name) not in EITHER_WAY for name in features])
