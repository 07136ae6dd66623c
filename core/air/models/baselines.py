"""Rules of thumb, which need no training."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

BASELINES = {"level": "level.now", "yesterday": "usual.yesterday", "hour-of-week": "weekly.mean_peak"}
MARGIN_PER_LOG_ODD = 0.15  # so that half the CO₂ limit scores about 1%


@dataclass(frozen=True)
class Baseline:
    """One feature as the score. Where the history that it needs is missing, the current level stands in."""

    feature: str
    ordinary: float = 0  # the score of an ordinary moment

    def score(self, features: pd.DataFrame) -> np.ndarray:
        return features[self.feature].fillna(features["level.now"]).to_numpy(np.float64) / MARGIN_PER_LOG_ODD

    def contributions(self, features: pd.DataFrame) -> pd.DataFrame:
        return pd.DataFrame({self.feature: self.score(features) - self.ordinary})
