"""JSON for the browser."""

from datetime import date
from typing import Any

import numpy as np
import orjson
import pandas as pd
from dash.development.base_component import Component


def to_json(value: Any) -> str:
    """Whatever is missing or not finite becomes null."""
    return orjson.dumps(value, _simpler, orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS).decode()


def _simpler(value: Any) -> Any:
    if isinstance(value, Component):
        return value.to_plotly_json()
    if isinstance(value, np.ndarray | pd.Series | pd.Index):
        return value.tolist()
    if value is pd.NA or value is pd.NaT:
        return None
    if isinstance(value, date):
        return value.isoformat()
    raise TypeError(type(value))
