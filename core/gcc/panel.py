"""The gap-free table of days × series that is clustered, and an account of how it was chosen."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints, Mask
from core.errors import InputError
from core.gcc.autoregression import bic_orders, repeats_exactly
from core.gcc.copies import find_copies
from core.gcc.gaps import fill_days, fullest_window, longest_shared_span
from core.gcc.levels import Levels, Members
from core.gcc.limits import MAX_CLUSTERS, MAX_LAG, MIN_DAYS, MIN_SERIES, check_series_count, longest_lag
from core.gcc.own_movement import own_movement
from core.gcc.selection import Selection
from core.gcc.shortfall import Shortfall, shortfall
from core.gcc.transform import difference, is_constant, zscores

SHORT_LAG = 2  # days; a building answers its neighbour within that, and each further day only adds chance


@dataclass(frozen=True)
class Panel:
    """`levels` are the values as imported; `scores` are their differences or own movement, z-scored."""

    dates: NDArray[np.datetime64]
    levels: Floats
    level_means: Floats
    level_spreads: Floats
    scores: Floats
    members: Members
    orders: Ints
    """Each series' autoregressive order by BIC."""
    max_lag: int
    suggested_lag: int
    """Short for own movement; by the thesis's rule, the longest memory of any series."""
    filled: dict[str, int]
    """The number of values filled in, by region or building."""
    left_out: dict[str, str]
    """The reason for each series, or whole region, that is not in the panel."""
    shortfall: Shortfall
    copies: tuple[tuple[str, ...], ...]
    """Sets of regions or buildings that copy each other, also among those left out."""
    with_weather: int
    """How many of the series have an outdoor temperature on most of these days."""

    @property
    def max_clusters(self) -> int:
        """The most clusters that have a silhouette."""
        return min(MAX_CLUSTERS, len(self.members) - 1)


def build_panel(levels: Levels, selection: Selection, *, keep_all: bool) -> Panel:
    """Take the longest span that all series cover or, without `keep_all`, the fullest window.

    selection: with its method settled. See "The panel" in docs/methods/gcc.md.
    """
    values = fill_days(levels.values)
    within = _within(levels.dates, selection)
    known = ~np.isnan(values) & within[:, None]
    days = _shared_days(known, levels) if keep_all else _fullest_days(known)
    reasons = _absences(levels, known, days)
    check_series_count(reasons.tolist().count(""))

    values = values[days]
    reasons[(reasons == "") & is_constant(values)] = "is constant"
    scores, reasons[reasons == ""] = _scores(levels, selection, days, values, reasons == "")
    kept = reasons == ""
    left_out = _left_out(levels.members, reasons.tolist())
    _check_enough_series(int(kept.sum()), left_out)

    members = levels.members[kept]
    values = values[:, kept]
    max_lag = _max_lag(scores)
    orders = bic_orders(scores, max_lag)
    weather = (drivers.celsius for drivers in compress(levels.drivers, kept))
    return Panel(
        dates=levels.dates[days],
        levels=values,
        level_means=values.mean(axis=0),
        level_spreads=values.std(axis=0),
        scores=scores,
        members=members,
        orders=orders,
        max_lag=max_lag,
        suggested_lag=SHORT_LAG if selection.method == "own" else int(orders.max()),
        filled=dict(Counter(np.repeat(members.places, (~levels.measured[days, kept]).sum(axis=0)).tolist())),
        left_out=left_out,
        shortfall=shortfall(known, days, levels.members.places if keep_all else None),
        copies=_copies(levels, within),
        with_weather=sum(each is not None and bool(np.isfinite(each[days]).mean() > 0.5) for each in weather),
    )


def _absences(levels: Levels, known: Mask, days: slice) -> np.ndarray:
    """For each series, why it cannot be compared over `days`, or ""."""
    first, last = levels.dates[days][[0, -1]]
    empty = [levels.unusable.get(place, "has no data in these dates") for place in levels.members.places]
    reasons = np.where(known.any(axis=0), f"does not cover {first} to {last}", empty).astype(object)
    reasons[known[days].all(axis=0)] = ""
    return reasons


def _scores(
    levels: Levels, selection: Selection, days: slice, values: Floats, usable: Mask
) -> tuple[Floats, np.ndarray]:
    """The z-scores of the usable series that vary enough, and for each usable one why it does not, or ""."""
    if selection.method == "own":
        measured = np.where(levels.measured, levels.values, np.nan)[:, usable]
        changes = own_movement(measured, list(compress(levels.drivers, usable)), days)
        reasons = np.where(is_constant(changes), "hardly ever departs from its weekly routine", "")
    else:
        changes = difference(values[:, usable], selection.differences)
        reasons = np.where(is_constant(changes, values[:, usable]), "is constant once differenced", "")
    reasons = reasons.astype(object)
    varying = np.flatnonzero(reasons == "")
    scores = zscores(changes[:, varying])
    repeats = repeats_exactly(scores, _max_lag(scores))
    reasons[varying[repeats]] = "is constant for nearly all days, or repeats itself exactly"
    return np.ascontiguousarray(scores[:, ~repeats]), reasons


def _max_lag(scores: Floats) -> int:
    return min(MAX_LAG, longest_lag(len(scores)))


def _copies(levels: Levels, within: Mask) -> tuple[tuple[str, ...], ...]:
    """A region is judged by the sum of its series."""
    places = levels.members.places
    firsts = np.flatnonzero(np.append(True, places[1:] != places[:-1]))
    values = levels.values[within]
    totals = np.add.reduceat(np.where(np.isnan(values).all(axis=0), 0, values), firsts, axis=1)
    return tuple(tuple(places[firsts[columns]].tolist()) for columns in find_copies(totals))


def _within(dates: NDArray[np.datetime64], selection: Selection) -> Mask:
    first = selection.first or date.min
    last = selection.last or date.max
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
    size = Counter(places)
    alike = Counter(zip(places, reasons, strict=True))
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
