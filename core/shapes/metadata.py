"""The buildings' metadata as a few ordered categories, for strips, bars and boxes."""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import pandas as pd

from core import meters

CATEGORY_FIELDS = ("industry", "use", "climate", "timezone")
NUMBER_FIELDS = ("area_m2", "eui")
BINS = 5


@dataclass(frozen=True)
class Categories:
    """Shared by an algorithm's clusterings, so that a move of the slider finds them ready."""

    table: pd.DataFrame
    _ready: dict[tuple[str, float], pd.Series] = field(default_factory=dict)

    def of(self, column: str, scale: float) -> pd.Series:
        if (column, scale) not in self._ready:
            values = self.table[column]
            self._ready[column, scale] = (
                _binned(values * scale) if column in NUMBER_FIELDS else _ranked(values)
            )
        return self._ready[column, scale]


def _ranked(values: pd.Series) -> pd.Series:
    grouped = meters.group_rare(values)
    order = sorted(
        grouped.value_counts().index, key=lambda name: (name == meters.UNKNOWN, name == meters.OTHER)
    )
    return grouped.astype(pd.CategoricalDtype(order, ordered=True))


def _binned(values: pd.Series) -> pd.Series:
    """About equally full bins, with edges of two significant digits."""
    numbers = values.to_numpy()
    known = np.isfinite(numbers)
    names = []
    codes = np.zeros(len(numbers), np.int64)
    if known.any():
        cuts = np.quantile(numbers[known], np.arange(1, BINS) / BINS)
        edges = np.unique([float(f"{cut:.2g}") for cut in cuts])
        texts = [f"{edge:,.10g}" for edge in edges]
        names = [f"Under {texts[0]}", *map("–".join, pairwise(texts)), f"{texts[-1]} and over"]
        codes = np.digitize(numbers, edges)
    bins = pd.Categorical.from_codes(
        np.where(known, codes, len(names)), pd.Index([*names, meters.UNKNOWN]), True
    )
    return pd.Series(bins.remove_unused_categories(), values.index)
