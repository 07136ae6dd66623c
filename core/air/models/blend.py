"""The default model: the mean log-odds of a logistic regression and of extremely randomised boosted trees."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.air.features import topic_of
from core.air.labels import Question
from core.air.models.fitting import Line, Trees, sigmoid
from core.air.sample import Sample

EXTRAS = ("weather", "neighbours", "indoor")


@dataclass(frozen=True)
class Recipe:
    extras: tuple[str, ...] = ()
    early_only: bool = False  # leave out crossings in the horizon's first quarter, which are the easy ones
    softness: float = 0.05  # the margin over which the target goes from no to yes, so near misses teach too
    penalty: float = 500.0
    trees: int = 150
    leaves: int = 16
    learning_rate: float = 0.06
    smallest_leaf: int = 200


@dataclass(frozen=True)
class Blend:
    line: Line
    trees: Trees

    @staticmethod
    def fit(sample: Sample, question: Question, recipe: Recipe) -> "Blend":
        trees = Trees.fit(
            *_lesson(sample, question, recipe),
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
        return Blend(fit_line(sample, question, recipe), trees)

    def score(self, features: pd.DataFrame) -> np.ndarray:
        return (self.line.score(features) + self.trees.score(features)) / 2

    def contributions(self, features: pd.DataFrame) -> pd.DataFrame:
        return (self.line.contributions(features) + self.trees.contributions(features)) / 2


def fit_line(sample: Sample, question: Question, recipe: Recipe) -> Line:
    return Line.fit(*_lesson(sample, question, recipe), recipe.penalty)


def _lesson(
    sample: Sample, question: Question, recipe: Recipe
) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    points = sample.points
    easy = points.label & (points.lead <= question.steps // 4)
    used = ~points.above & ~(easy & recipe.early_only)
    unwanted = {"timing", *EXTRAS} - set(recipe.extras)  # timing says when, not whether
    columns = [name for name in sample.features if topic_of(name) not in unwanted]
    target = sigmoid(question.margin(points.peak[used]) / recipe.softness)
    return sample.features.loc[used, columns], target, sample.weight[used]
