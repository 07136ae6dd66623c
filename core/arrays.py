"""The array types that all packages share, and a quick `isin` for ids."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
Dates = NDArray[np.datetime64]


def is_among(ids: pd.Series | pd.Index, known: pd.Series | pd.Index | Sequence[str]) -> Mask:
    """As `ids.isin(known)`, which for text converts each known value by itself and takes 15 times as long."""
    return pd.Index(known).unique().get_indexer(pd.Index(ids)) >= 0
