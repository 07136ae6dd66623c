"""The two learners that every model is built from, with the same result on every run."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from lightgbm import Booster

REPRODUCIBLE = {"deterministic": True, "force_col_wise": True, "verbose": -1}
WIDEST = 4.0  # standard deviations; a line must not follow a wild reading all the way


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def fit_logistic(
    inputs: np.ndarray, target: np.ndarray, weight: np.ndarray, penalty: float
) -> tuple[np.ndarray, float]:
    """Slopes and intercept of a ridge logistic regression, whose targets may lie between 0 and 1."""
    from sklearn.linear_model import LogisticRegression

    both = np.concatenate([weight * target, weight * (1 - target)])
    outcome, used = np.repeat([1, 0], len(target)), both > 1e-4
    model = LogisticRegression(C=1 / penalty, solver="newton-cholesky")
    model.fit(np.concatenate([inputs, inputs])[used].astype(np.float64), outcome[used], both[used])
    return model.coef_[0], float(model.intercept_[0])


@dataclass(frozen=True)
class Line:
    """A logistic regression on standardised features, where a missing one counts as ordinary."""

    centre: pd.Series
    spread: pd.Series
    slopes: np.ndarray
    intercept: float

    @staticmethod
    def fit(features: pd.DataFrame, target: np.ndarray, weight: np.ndarray, penalty: float) -> "Line":
        centre, spread = features.mean(), features.std() + 1e-6
        return Line(
            centre, spread, *fit_logistic(_standard(features, centre, spread), target, weight, penalty)
        )

    def score(self, features: pd.DataFrame) -> np.ndarray:
        return self.contributions(features).to_numpy().sum(axis=1) + self.intercept

    def contributions(self, features: pd.DataFrame) -> pd.DataFrame:
        terms = _standard(features, self.centre, self.spread) * self.slopes
        return pd.DataFrame(terms, columns=self.centre.index)


@dataclass(frozen=True)
class Trees:
    """LightGBM's gradient-boosted trees."""

    booster: "Booster"
    columns: list[str]

    @staticmethod
    def fit(
        features: pd.DataFrame, target: np.ndarray, weight: np.ndarray | None, **settings: Any
    ) -> "Trees":
        import lightgbm

        data = lightgbm.Dataset(features.to_numpy(np.float32), target, weight=weight)
        return Trees(lightgbm.train(REPRODUCIBLE | settings, data), list(features))

    def score(self, features: pd.DataFrame) -> np.ndarray:
        return self._predict(features, raw_score=True) if len(features) else np.zeros(0)

    def contributions(self, features: pd.DataFrame) -> pd.DataFrame:
        """SHAP values."""
        return pd.DataFrame(self._predict(features, pred_contrib=True)[:, :-1], columns=self.columns)

    def _predict(self, features: pd.DataFrame, **options: Any) -> np.ndarray:
        return np.asarray(self.booster.predict(features[self.columns].to_numpy(np.float32), **options))


def _standard(features: pd.DataFrame, centre: pd.Series, spread: pd.Series) -> np.ndarray:
    standard = (features[centre.index].to_numpy() - centre.to_numpy()) / spread.to_numpy()
    return np.nan_to_num(standard.clip(-WIDEST, WIDEST), copy=False)
