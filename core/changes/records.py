"""Changes as plain values, for JSON and for spreadsheets."""

from typing import Any

import pandas as pd

from core import meters
from core.changes.change import Change
from core.changes.weekly import Week

COLUMNS = [
    *("id", "building", "name", "meter", "fuel", "kind", "what", "since", "raised", "ended", "state"),
    *("kwh_per_week", "m3_per_week", "money_per_week", "sentence"),
]


def as_record(change: Change, week: Week) -> dict[str, Any]:
    """An item of the estate has no `building`, and lists its `buildings`. Water is in `m3_per_week`."""
    is_water = change.fuel == meters.WATER
    values = {
        "building": change.building or None,
        "meter": change.meter or None,
        "kwh_per_week": None if is_water else change.per_week,
        "m3_per_week": change.per_week if is_water else None,
    }
    return {column: values[column] if column in values else getattr(change, column) for column in COLUMNS} | {
        "needs_attention": week.needs_attention(change),
        "at_example_prices": change.at_example_prices,
        "buildings": sorted({each.building for each in change.members or (change,)}),
        "history": change.history,
    }


def as_frame(week: Week) -> pd.DataFrame:
    """The open changes and then the closed ones, a row each."""
    return pd.DataFrame(
        [as_record(change, week) for change in (*week.changes, *week.closed)], columns=COLUMNS
    )
