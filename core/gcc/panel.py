"""The gap-free table of days × series that is clustered, and an account of how it was chosen."""

from collections import Counter
from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints, Mask
from core.errors import InputError
from core.gcc.autoregression import bic_orders, repeats_exactly
from core.gcc.gaps import fill_days, fullest_window, longest_shared_span
from core.gcc.levels import Levels, Members
from core.gcc.limits import MAX_CLUSTERS, MAX_LAG, MIN_DAYS, check_series_count, longest_lag
from core.gcc.transform import difference, is_constant, zscores

MIN_SERIES = 3


@dataclass(frozen=True)
class Selection:
    """Which days and which regions or buildings to compare, and the differences to take, in days."""

    first: date | None = None
    last: date | None = None
    only: tuple[str, ...] = ()
    differences: tuple[int, ...] = (1, 7)


@dataclass(frozen=True)
class Panel:
    """`levels` are the values as imported; `scores` are their differences, z-scored."""

    dates: NDArray[np.datetime64]
    levels: Floats
    level_means: Floats
    level_spreads: Floats
    scores: Floats
    members: Members
    orders: Ints
    """Each series' autoregressive order by BIC."""
    max_lag: int
    filled: dict[str, int]
    """The number of values filled in, by region or building."""
    left_out: dict[str, str]
    """The reason for each series, or whole region, that is not in the panel."""

    @property
    def suggested_lag(self) -> int:
        """The longest memory of any series, which is the thesis's rule."""
        return int(self.orders.max())

    @property
    def max_clusters(self) -> int:
        """The most clusters that have a silhouette."""
        return min(MAX_CLUSTERS, len(self.members) - 1)


def build_panel(levels: Levels, selection: Selection, *, keep_all: bool) -> Panel:
    """Take the longest span that all series cover or, without `keep_all`, the fullest window."""
    values = fill_days(levels.values)
    known = ~np.isnan(values) & _within(levels.dates, selection)[:, None]
    reasons = np.where(known.any(axis=0), "", "has no data in these dates").astype(object)
    days = _shared_days(known, levels) if keep_all else _fullest_days(known)
    first, last = levels.dates[days][[0, -1]]
    reasons[(reasons == "") & ~known[days].all(axis=0)] = f"does not cover {first} to {last}"
    check_series_count(reasons.tolist().count(""))

    values = values[days]
    changes = difference(values, selection.differences)
    max_lag = min(MAX_LAG, longest_lag(len(changes)))
    reasons[(reasons == "") & is_constant(values)] = "is constant"
    reasons[(reasons == "") & is_constant(changes, values)] = "is constant once differenced"
    varying = np.flatnonzero(reasons == "")
    scores = zscores(changes[:, varying])
    repeats = repeats_exactly(scores, max_lag)
    reasons[varying[repeats]] = "is constant for nearly all days, or repeats itself exactly"

    kept, left_out = reasons == "", _left_out(levels.members, reasons.tolist())
    _check_enough_series(int(kept.sum()), left_out)
    scores, members = np.ascontiguousarray(scores[:, ~repeats]), levels.members[kept]
    filled = Counter(np.repeat(members.places, (~levels.measured[days, kept]).sum(axis=0)).tolist())
    orders = bic_orders(scores, max_lag)
    values = values[:, kept]
    described = values, values.mean(axis=0), values.std(axis=0)
    return Panel(levels.dates[days], *described, scores, members, orders, max_lag, dict(filled), left_out)


def _within(dates: NDArray[np.datetime64], selection: Selection) -> Mask:
    first, last = selection.first or date.min, selection.last or date.max
    if first > last:
        raise InputError(f"The first day, {first}, comes after the last, {last}.", "Swap them.")
    within = (dates >= np.datetime64(first)) & (dates <= np.datetime64(last))
    if np.count_nonzero(within) < MIN_DAYS:
        raise InputError(
            f"The dates hold {np.count_nonzero(within)} days of data, and {MIN_DAYS} are needed.",
            f"The data runs from {dates[0]} to {dates[-1]}: choose or import more days.",
        )
    return within


def _shared_days(known: Mask, levels: Levels) -> slice:
    present = known.any(axis=0)
    days = longest_shared_span(known[:, present]) if present.any() else slice(0, 0)
    if days.stop - days.start < MIN_DAYS:
        coverage = known.sum(axis=0)
        thinnest = int(np.where(present, coverage, len(known) + 1).argmin())
        raise InputError(
            f"The series share {days.stop - days.start} days in a row, and {MIN_DAYS} are needed. "
            f"{levels.members.names[thinnest]} has the fewest: {coverage[thinnest]:,} in all.",
            "Choose other regions or dates, or import the missing days.",
        )
    return days


def _fullest_days(known: Mask) -> slice:
    days = fullest_window(known, MIN_DAYS, MIN_SERIES)
    if days.stop == days.start:
        raise InputError(
            f"No {MIN_SERIES} buildings have daily totals for the same {MIN_DAYS} days in a row.",
            "Choose other buildings or dates, or import daily or finer readings.",
        )
    return days


def _left_out(members: Members, reasons: list[str]) -> dict[str, str]:
    """Name a region once where all of its series are out for the same reason."""
    places = members.places.tolist()
    size, alike = Counter(places), Counter(zip(places, reasons, strict=True))
    return {
        place if alike[place, reason] == size[place] else name: reason
        for name, place, reason in zip(members.names.tolist(), places, reasons, strict=True)
        if reason
    }


def _check_enough_series(count: int, left_out: dict[str, str]) -> None:
    if count < MIN_SERIES:
        examples = "".join(f" {name} {reason}." for name, reason in list(left_out.items())[:3])
        raise InputError(
            f"Clustering needs {MIN_SERIES} series, and there are {count}.{examples}",
            "Choose or import more regions or buildings.",
        )
