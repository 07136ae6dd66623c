"""Buildings whose day is unlike their use's, or has changed between years.

It rests on each building's habits, not on a clustering, so k and the algorithm do not change it.
See "Buildings that stand out" in docs/methods/load-shapes.md.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core import meters
from core.arrays import Floats, Mask
from core.shapes.habits import NEARLY_FLAT, Habits, swing
from core.shapes.naming import in_words

FEWEST_OF_A_USE = 5
FEWEST_DAYS = 30
OTHER_HOURS = 0.6  # the correlation below which two days keep other hours
OUTLYING = 3 * 1.4826  # median absolute deviations: three standard deviations
OTHER_SWING = 2.5  # times
FEWEST_MONTHS = 3


@dataclass(frozen=True)
class Standout:
    building: str
    kind: Literal["unlike", "changed"]
    sentence: str
    curves: dict[str, Floats]  # what it is held against, then its own day; as shares of their means

    @property
    def gap(self) -> float:
        """The share of a day's energy that would have to move for the two curves to match."""
        expected, own = self.curves.values()
        return float(np.abs(own - expected).mean() / 2)


def standouts(buildings: pd.DataFrame, habits: Sequence[Habits]) -> tuple[Standout, ...]:
    """Return both kinds, the widest gap first.

    buildings: indexed by id, with `use` and the number of `days`. habits: one for each row.
    """
    changed = (_changed(building, own) for building, own in zip(buildings.index, habits, strict=True))
    found = [*_unlike(buildings, np.array([own.usual for own in habits])), *filter(None, changed)]
    return tuple(sorted(found, key=lambda standout: -standout.gap))


def _unlike(buildings: pd.DataFrame, usual: Floats) -> Iterator[Standout]:
    """While most uses are unknown, those buildings count as one use."""
    uses = buildings["use"].to_numpy()
    mostly_unknown = np.mean(uses == meters.UNKNOWN) > 0.5
    for use in sorted(set(uses) if mostly_unknown else set(uses) - {meters.UNKNOWN}):
        rows = np.flatnonzero((uses == use) & (buildings["days"] >= FEWEST_DAYS))
        if len(rows) < FEWEST_OF_A_USE:
            continue
        days = usual[rows]
        typical = np.median(days, axis=0)
        other_hours = _other_hours(days, typical) & _outlying(-_correlation(days, typical))
        flat = (swing(days) < NEARLY_FLAT) & (np.quantile(swing(days), 0.25) > OTHER_SWING * NEARLY_FLAT)
        restless = (swing(typical) < NEARLY_FLAT) & _other_swing(days, typical) & _outlying(swing(days))
        peers = f"these {len(rows):,} buildings" if use == meters.UNKNOWN else f"the use “{use}”"
        for row in rows[other_hours | flat | restless]:
            sentence = f"Its day is {in_words(usual[row])}. The usual day of {peers} is {in_words(typical)}."
            curves = {f"Usual for {peers}": typical, "This building": usual[row]}
            yield Standout(buildings.index[row], "unlike", sentence, curves)


def _changed(building: str, habits: Habits) -> Standout | None:
    """The latest year that differs from the one before or, failing that, a drift from the first to the last.

    Each month is held against the same month, so that the seasons are no change.
    """
    year, month = np.divmod(habits.months, 12)
    years = np.unique(year).tolist()
    pairs = [*reversed(list(pairwise(years))), (years[0], years[-1])] if len(years) > 1 else []
    for earlier, later in pairs:
        shared = np.isin(month, np.intersect1d(month[year == earlier], month[year == later]))
        before = habits.by_month[shared & (year == earlier)]
        after = habits.by_month[shared & (year == later)]
        differs = _differ(before, after)
        if differs.sum() < max(FEWEST_MONTHS, len(differs) / 2):
            continue
        was = before[differs].mean(axis=0, dtype=float)
        now = after[differs].mean(axis=0, dtype=float)
        if _differ(was, now):  # an erratic meter differs every month, but in no one way
            sentence = (
                f"In {1970 + earlier} its day was {in_words(was)}. In {1970 + later} it was {in_words(now)}. "
                f"The change shows in {differs.sum()} of the {len(differs)} months compared."
            )
            return Standout(building, "changed", sentence, {str(1970 + earlier): was, str(1970 + later): now})
    return None


def _differ(one: NDArray[np.floating], other: NDArray[np.floating]) -> Mask:
    return _other_hours(one, other) | _other_swing(one, other)


def _other_hours(one: NDArray[np.floating], other: NDArray[np.floating]) -> Mask:
    """A nearly flat day keeps no hours."""
    return (np.minimum(swing(one), swing(other)) >= NEARLY_FLAT) & (_correlation(one, other) < OTHER_HOURS)


def _other_swing(one: NDArray[np.floating], other: NDArray[np.floating]) -> Mask:
    smaller = np.minimum(swing(one), swing(other)).clip(NEARLY_FLAT)
    return np.maximum(swing(one), swing(other)) > OTHER_SWING * smaller


def _correlation(one: NDArray[np.floating], other: NDArray[np.floating]) -> Floats:
    products = (one * other).mean(axis=-1) - one.mean(axis=-1) * other.mean(axis=-1)
    correlation: Floats = products / np.maximum(one.std(axis=-1) * other.std(axis=-1), 1e-12)
    return correlation


def _outlying(values: Floats) -> Mask:
    """Far above the rest: where a use is varied, as homes are, more is allowed."""
    above = values - np.median(values)
    outlying: Mask = above > OUTLYING * np.median(np.abs(above))
    return outlying
