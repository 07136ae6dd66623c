"""From a model's score to a probability that means what it says (Platt scaling)."""

from dataclasses import dataclass

import numpy as np

from core.air.models.fitting import fit_logistic, sigmoid

# With few points to go by, a score is taken at face value, as if this many points had confirmed it.
ANCHORS = np.array([-6.0, 0.0, 3.0])
ANCHOR_POINTS = 30.0


@dataclass(frozen=True)
class Calibration:
    slope: float
    intercept: float

    @staticmethod
    def fit(score: np.ndarray, label: np.ndarray) -> "Calibration":
        slopes, intercept = fit_logistic(
            np.concatenate([score, ANCHORS])[:, None],
            np.concatenate([label, sigmoid(ANCHORS)]),
            np.concatenate([np.ones(len(score)), np.full(len(ANCHORS), ANCHOR_POINTS)]),
            penalty=1e-3,
            rising=np.array([True]),
        )
        return Calibration(float(slopes[0]), intercept)

    def probability(self, score: np.ndarray) -> np.ndarray:
        return sigmoid(self.slope * score + self.intercept).astype(np.float32)
