"""What is left of a series once its routine, the weather and what all series share are taken out.

Arrays are (days, series). See "Buildings: own movement" in docs/methods/gcc.md.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Mask
from core.gcc.routine import ROUNDING, WEEKS_AROUND, departures, less_routine
from core.gcc.shared import close_circles, shared_weights
from core.runtime.progress import progress

BALANCE_POINTS = (10.0, 15.5)  # °C; with the temperature itself, they let the response bend twice
MEMORY = (1, 2, 7)  # days
DAYS_PER_TERM = 4
FEWEST_DAYS = 14
LEAST_VARIANCE = 0.05


@dataclass(frozen=True)
class Drivers:
    """What moves one series from outside, day by day."""

    celsius: Floats | None = None
    holiday: Mask | None = None


def own_movement(levels: Floats, drivers: Sequence[Drivers], days: slice = slice(None)) -> Floats:
    """Return each day's surprise as a normal score, and 0 where a meter was silent, at zero or stuck.

    levels: daily values in any unit, NaN where unknown. drivers: one for each series.
    days: the part of both to use.
    """
    levels = levels[days]
    if not levels.size:
        return levels
    live = np.isfinite(levels) & (levels != 0) & (np.diff(levels, axis=0, prepend=np.nan) != 0)
    live &= live.sum(axis=0) >= FEWEST_DAYS
    distinct = {id(driver): driver for driver in drivers}
    terms = {key: _outside_terms(driver, days) for key, driver in distinct.items()}
    outside = [terms[id(driver)] for driver in drivers]
    series = list(zip(map(departures, levels.T, live.T), live.T, outside, strict=True))
    rest, fresh = np.stack([_unexplained(*each) for each in series], axis=-1)
    spread = np.maximum(fresh.std(axis=0), ROUNDING)
    kin = close_circles(fresh / spread, live)
    weights = shared_weights(fresh / spread, kin) / spread[:, None]
    shared = rest @ weights
    own = np.zeros(levels.shape)
    for column, (values, known, explaining) in enumerate(series):
        progress("Taking out the weather and what all share", column / len(series))
        others = shared - rest[:, kin[column]] @ weights[kin[column]]
        surprises = _unexplained(values, known, [*others.T, *explaining])[1]
        own[:, column] = _normal_scores(_evened(_normal_scores(surprises, known), known), known)
    return own


def _normal_scores(values: Floats, live: Mask) -> Floats:
    """Ranks on a normal scale, so that a few wild days cannot make or hide a link."""
    from scipy.special import ndtri

    _, rank, ties = np.unique(values[live], return_inverse=True, return_counts=True)
    scores = np.zeros(len(values))
    scores[live] = ndtri((ties.cumsum() - ties / 2) / max(live.sum(), 1))[rank]
    return scores


def _outside_terms(drivers: Drivers, days: slice) -> list[Floats]:
    terms = [] if drivers.holiday is None else [drivers.holiday[days].astype(np.float64)]
    if drivers.celsius is not None:
        celsius = drivers.celsius[days]
        terms += [celsius, *(np.maximum(point - celsius, 0) for point in BALANCE_POINTS)]
    today = [less_routine(term, np.isfinite(term)) for term in terms]
    return today + [_delayed(term, 1) for term in today]  # a building is slow to cool


def _delayed(values: Floats, days: int) -> Floats:
    return np.concatenate([np.zeros_like(values[:days]), values[:-days]])


def _unexplained(series: Floats, live: Mask, terms: list[Floats]) -> tuple[Floats, Floats]:
    """What the terms leave of a series, and what the days before do not foretell of that.

    One round of Cochrane and Orcutt's regression: without it, two slow drifts match far too easily.
    A short series takes only the first of the terms.
    """
    table = np.column_stack([series, np.ones(len(series)), *terms[: live.sum() // DAYS_PER_TERM]])
    table[~live] = 0
    rest = table @ _fit(table)
    memory = _fit(np.column_stack([rest, *(_delayed(rest, days) for days in MEMORY)]))
    fresh = table + sum(share * _delayed(table, days) for share, days in zip(memory[1:], MEMORY, strict=True))
    fresh[~live] = 0
    weights = _fit(fresh)
    return table @ weights, fresh @ weights


def _fit(table: Floats) -> Floats:
    """The weights that turn a table into the least-squares residual of its first column on the others."""
    products = table.T @ table
    return np.append(1, -np.linalg.lstsq(products[1:, 1:], products[1:, 0], rcond=1e-12)[0])


def _evened(scores: Floats, live: Mask) -> Floats:
    """Scale each day by the spread of its season and its weekday, so that quiet days count as well."""
    from scipy.ndimage import uniform_filter1d

    squares = np.square(scores)
    width = 14 * WEEKS_AROUND + 1
    seasonal = uniform_filter1d(squares, width) / np.maximum(uniform_filter1d(live * 1.0, width), 1 / width)
    weekday = np.arange(len(scores)) % 7
    weekly = np.bincount(weekday, squares) / np.maximum(np.bincount(weekday, live), 1)
    evened: Floats = scores / np.sqrt(np.maximum(seasonal * weekly[weekday], LEAST_VARIANCE))
    return evened
