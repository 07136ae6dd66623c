"""What each cluster holds, and how its load behaves."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.arrays import Ints
from core.gcc.levels import Members, clock
from core.gcc.panel import Panel
from core.gcc.validation import overlap
from core.meters import UNKNOWN

YEAR = 365
QUARTER = 90
MOST_NAMED = 3


@dataclass(frozen=True)
class Patterns:
    """A column per cluster. Trends and week are in standard deviations of the series' own levels."""

    year_trend: pd.DataFrame
    quarter_trend: pd.DataFrame
    week: pd.DataFrame
    """Indexed by weekday; Monday is 0."""
    day: pd.DataFrame
    """Load as a share of the region's mean, by minute of the day; NaN where a cluster has none."""


def patterns(panel: Panel, labels: Ints) -> Patterns:
    """Average each cluster's standardised levels, as the thesis does.

    labels: each series' cluster, from 0. `Patterns` gives the units.
    """
    membership = np.eye(labels.max() + 1)[labels]
    weights = membership / membership.sum(axis=0) / panel.level_spreads[:, None]
    means = panel.levels @ weights - panel.level_means @ weights  # without a standardised copy of the panel
    dates = pd.DatetimeIndex(panel.dates)
    daily = pd.DataFrame(means, index=dates)
    level = pd.Series(panel.level_means)
    relative = level / level.abs().groupby(panel.members.places).transform("mean")
    return Patterns(
        year_trend=daily.rolling(YEAR, center=True).mean().dropna(),
        quarter_trend=daily.rolling(QUARTER, center=True).mean().dropna(),
        week=daily.groupby(dates.day_of_week).mean(),
        day=relative.groupby([panel.members.minutes, labels]).mean().unstack(),
    )


def curves(panel: Panel, columns: Ints) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return some series of a panel of own movement, by date: as shares of their means, and as z-scores."""
    dates = pd.DatetimeIndex(panel.dates)
    titles = panel.members.titles[columns]
    levels = panel.levels[:, columns]
    shares = levels / np.abs(levels).mean(axis=0)
    return pd.DataFrame(shares, dates, titles), pd.DataFrame(panel.scores[:, columns], dates, titles)


def make_up(values: np.ndarray, labels: Ints) -> pd.DataFrame:
    """Count the series of each cluster (columns) that have each of `values` (rows)."""
    distinct, first, codes = np.unique(values, return_index=True, return_inverse=True)
    order = np.argsort(first)
    return pd.DataFrame(overlap(codes, labels)[order], index=distinct[order])


def cluster_names(members: Members, labels: Ints, noun: str) -> tuple[str, ...]:
    """Name each cluster after its places and, unless it spans the day, its hours.

    labels: each series' cluster, from 0. noun: what a place is, "region" or "building".
    """
    times = np.unique(members.minutes)
    return tuple(_name(members[labels == label], times, noun) for label in range(labels.max() + 1))


def _name(members: Members, times: Ints, noun: str) -> str:
    places = list(dict.fromkeys((members.places if len(times) > 1 else members.titles).tolist()))
    name = " + ".join(places) if len(places) <= MOST_NAMED else f"{len(places)} {noun}s"
    if len(times) > 1:
        counts = np.bincount(np.searchsorted(times, members.minutes), minlength=len(times))
        return name + _hours(counts, times)
    groups, counts = np.unique(members.groups, return_counts=True)
    if len(places) > MOST_NAMED and counts.max() > len(members) / 2 and groups[counts.argmax()] != UNKNOWN:
        return f"{name}, {'all' if len(groups) == 1 else 'mostly'} {groups[counts.argmax()]}"
    return name


def _hours(counts: Ints, times: Ints) -> str:
    """Describe the times at which the cluster has at least half of its peak membership."""
    strong = counts >= counts.max() / 2
    if strong.all():
        return ""
    starts = np.flatnonzero(strong & ~np.roll(strong, 1))
    ends = np.flatnonzero(strong & ~np.roll(strong, -1))
    if len(starts) > 2:
        return ", scattered hours"
    if ends[0] < starts[0]:
        ends = np.roll(ends, -1)
    runs = (
        "–".join(dict.fromkeys((clock(times[start]), clock(times[end]))))
        for start, end in zip(starts, ends, strict=True)
    )
    return ", " + " and ".join(runs)
