"""The paper's model: ten LightGBM classifiers on undersampled data, and their majority."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.air.features import topic_of
from core.air.models.fitting import Trees
from core.air.sample import Sample
from core.runtime.progress import progress

VOTERS = 10
MOST_PER_CLASS = 10_000
UNROLLED = ("calendar.hour", "calendar.weekday", "level.reading")


@dataclass(frozen=True)
class Vote:
    voters: tuple[Trees, ...]

    @staticmethod
    def fit(sample: Sample) -> "Vote":
        columns = [
            n for n in sample.features if n in UNROLLED or ".rolling_" in n or topic_of(n) == "weather"
        ]
        features = sample.features[columns]
        label = sample.points.label
        classes = np.flatnonzero(label), np.flatnonzero(~label)
        size = min(MOST_PER_CLASS, *map(len, classes))
        random = np.random.default_rng(0)
        voters = []
        for voter in range(VOTERS):
            progress("Training the ten voters", voter / VOTERS)
            rows = np.concatenate([_drawn(members, sample.weight, size, random) for members in classes])
            voters.append(Trees.fit(features.iloc[rows], label[rows], None, objective="binary"))
        return Vote(tuple(voters))

    def score(self, features: pd.DataFrame) -> np.ndarray:
        """The sixth highest of the ten scores, which is positive exactly when a majority says yes."""
        return np.sort([voter.score(features) for voter in self.voters], axis=0)[(VOTERS - 1) // 2]

    def contributions(self, features: pd.DataFrame) -> pd.DataFrame:
        return sum(voter.contributions(features) for voter in self.voters) / VOTERS


def _drawn(members: np.ndarray, weight: np.ndarray, size: int, random: np.random.Generator) -> np.ndarray:
    return random.choice(members, size, replace=False, p=weight[members] / weight[members].sum())
