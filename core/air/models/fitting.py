"""The two learners that every model is built from, with the same result on every run."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
import pandas as pd
from pydantic import PlainSerializer, PlainValidator
from threadpoolctl import threadpool_limits

if TYPE_CHECKING:
    from lightgbm import Booster

# An array in a model, which the store keeps as JSON.
Array = Annotated[np.ndarray, PlainValidator(np.array), PlainSerializer(lambda values: values.tolist())]

REPRODUCIBLE = {"deterministic": True, "force_col_wise": True, "verbose": -1}
WIDEST = 4.0  # standard deviations; a line must not follow a wild reading all the way
NEWTON_STEPS = 25
SETTLED = 1e-4  # a step that takes less than this share off the loss is the last


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def fit_logistic(
    inputs: np.ndarray, target: np.ndarray, weight: np.ndarray, penalty: float, rising: np.ndarray
) -> tuple[np.ndarray, float]:
    """Slopes and intercept of a ridge logistic regression, whose targets may lie between 0 and 1.

    The slopes marked in `rising` cannot be negative. scikit-learn has no such bounds, so this is Newton's
    method with a bounded least-squares problem for each step.
    """
    from scipy.optimize import lsq_linear

    design = np.column_stack([inputs, np.ones(len(inputs))])
    ridge = np.append(np.full(len(rising), penalty), 1e-3)
    bounds = np.where(np.append(rising, False), 0, -np.inf), np.inf

    def loss(terms: np.ndarray) -> float:
        log_odds = design @ terms
        return weight @ (np.logaddexp(0, log_odds) - target * log_odds) + ridge @ terms**2 / 2

    terms = np.zeros(len(ridge))
    terms[-1] = np.log((weight @ target + 1) / (weight @ (1 - target) + 1))
    for _ in range(NEWTON_STEPS):
        before = loss(terms)
        chance = sigmoid(design @ terms)
        weighted = design * np.sqrt(weight * chance * (1 - chance))[:, None]
        root = np.linalg.cholesky(weighted.T @ weighted + np.diag(ridge)).T
        downhill = design.T @ (weight * (target - chance)) - ridge * terms
        aim = root @ terms + np.linalg.solve(root.T, downhill)
        step = lsq_linear(root, aim, bounds, method="bvls").x - terms
        while (after := loss(terms + step)) > before:
            step /= 2
        terms += step
        if before - after < SETTLED * before:
            break
    return terms[:-1], float(terms[-1])


@dataclass(frozen=True)
class Line:
    """A logistic regression on standardised features, where a missing one counts as ordinary."""

    columns: list[str]
    centre: Array
    spread: Array
    slopes: Array
    intercept: float

    @staticmethod
    def fit(
        features: pd.DataFrame, target: np.ndarray, weight: np.ndarray, penalty: float, rising: np.ndarray
    ) -> "Line":
        centre = features.mean().to_numpy(float)
        spread = features.std().to_numpy(float) + 1e-6
        with threadpool_limits(1, "blas"):  # more threads only spin, and change the last digits
            terms = fit_logistic(_standard(features, centre, spread), target, weight, penalty, rising)
        return Line(list(features), centre, spread, *terms)

    def score(self, features: pd.DataFrame) -> np.ndarray:
        return self.contributions(features).to_numpy().sum(axis=1) + self.intercept

    def contributions(self, features: pd.DataFrame) -> pd.DataFrame:
        terms = _standard(features[self.columns], self.centre, self.spread) * self.slopes
        return pd.DataFrame(terms, columns=self.columns, copy=False)


@dataclass(frozen=True)
class Trees:
    """LightGBM's gradient-boosted trees."""

    text: str  # in LightGBM's own format
    columns: list[str]

    @staticmethod
    def fit(
        features: pd.DataFrame, target: np.ndarray, weight: np.ndarray | None, **settings: Any
    ) -> "Trees":
        import lightgbm

        data = lightgbm.Dataset(features.to_numpy(np.float32), target, weight=weight)
        return Trees(lightgbm.train(REPRODUCIBLE | settings, data).model_to_string(), list(features))

    @property
    def booster(self) -> "Booster":
        return _booster(self.text)

    def score(self, features: pd.DataFrame) -> np.ndarray:
        return self._predict(features, raw_score=True) if len(features) else np.zeros(0)

    def contributions(self, features: pd.DataFrame) -> pd.DataFrame:
        """SHAP values."""
        return pd.DataFrame(self._predict(features, pred_contrib=True)[:, :-1], columns=self.columns)

    def _predict(self, features: pd.DataFrame, **options: Any) -> np.ndarray:
        return np.asarray(self.booster.predict(features[self.columns].to_numpy(np.float32), **options))


@lru_cache(maxsize=64)
def _booster(text: str) -> "Booster":
    from lightgbm import Booster

    return Booster(model_str=text)


def _standard(features: pd.DataFrame, centre: np.ndarray, spread: np.ndarray) -> np.ndarray:
    standard = (features.to_numpy() - centre) / spread
    return np.nan_to_num(standard.clip(-WIDEST, WIDEST, out=standard), copy=False)
