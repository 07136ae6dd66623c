"""The models. Each turns a table of features into scores, which are rough log-odds."""

from typing import Protocol

import numpy as np
import pandas as pd

MODELS = {
    "blend": "Best forecast",
    "vote": "Ten-model vote",
    "level": "Current level",
    "yesterday": "Yesterday",
    "hour-of-week": "Hour-of-week average",
}
DEFAULT_MODEL = "blend"


class Scorer(Protocol):
    def score(self, features: pd.DataFrame) -> np.ndarray: ...

    def contributions(self, features: pd.DataFrame) -> pd.DataFrame:
        """What each feature adds to each row's score, against an ordinary moment."""
        ...
