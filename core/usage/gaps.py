"""Finding the gaps that pass for readings, and estimating what was used in a gap."""

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.meters.service import LONGEST_DELAY
from core.store import Series
from core.tariffs.load import Timeline
from core.times import DAY, HOUR

SHORTEST_ZERO_RUN = 6 * HOUR
# Floodlights, or a roof of solar panels, draw nothing for hours as a matter of course.
ROUTINE_RUNS = 5
ROUTINE_EVERY = 10 * DAY
SHORTEST_UNUSUAL_RUN = 7 * DAY
YEAR = 365 * DAY
SAME_SEASON = 0.5  # of a run's dates in the years around it
MEMORY_DAYS = 14
PRIOR_DAYS = 2.0  # the weight of the signature's own level against that of nearby days


def false_zeros(readings: Series, generates: bool, is_only_supply: bool) -> Mask:
    """Which readings of an electricity meter are in a run of zeros that is too long to be true.

    `generates` says that its building makes electricity of its own.
    """
    zero = readings.value == 0
    if not zero.any():
        return zero
    run = np.cumsum(np.diff(zero, prepend=False) & zero)
    seconds = np.bincount(run, readings.seconds * zero)
    count = (seconds >= SHORTEST_ZERO_RUN).sum()
    is_routine = generates or count >= max(ROUTINE_RUNS, readings.seconds.sum() / ROUTINE_EVERY)
    is_long = seconds >= (SHORTEST_UNUSUAL_RUN if is_routine else SHORTEST_ZERO_RUN)
    seen, repeated = _in_other_years(readings, run, zero)
    # With no other year to go by: a chiller may rest for months, but a whole building does not.
    may_rest = (seconds > LONGEST_DELAY) & (not is_only_supply)
    is_seasonal = np.where(seen >= SHORTEST_UNUSUAL_RUN, repeated >= SAME_SEASON * seen, may_rest)
    return zero & (is_long & ~is_seasonal)[run]


def _in_other_years(readings: Series, run: Ints, zero: Mask) -> tuple[Floats, Floats]:
    """For each run, the seconds on record a year before and after it, and those in another run of zeros."""
    zeros = readings[zero]
    own = run[zero]
    seen, repeated = np.zeros((2, run[-1] + 1))
    for moments in (zeros.start - YEAR, zeros.start + YEAR):
        then = (np.searchsorted(readings.start, moments, side="right") - 1).clip(0)
        on_record = (moments >= readings.start[then]) & (moments < readings.ends()[then])
        seen += np.bincount(own, zeros.seconds * on_record, len(seen))
        repeated += np.bincount(own, zeros.seconds * (on_record & zero[then] & (run[then] != own)), len(seen))
    return seen, repeated


def likely_use(timeline: Timeline, quantity: Floats, covered: Floats, expected: Floats, rest: Mask) -> Floats:
    """What each step would be expected to hold, had it been metered.

    That is the `expected` use of its day, at the level of the metered days around it, shared among
    the hours as on metered days of its kind. `covered` is the share of each step that `quantity` covers.
    """
    if not covered.any():
        return np.zeros(len(quantity))
    hour = rest[timeline.day] * 24 + timeline.wall % DAY // HOUR
    seen = np.bincount(hour, covered, 48)
    mean = quantity.sum() / covered.sum()
    profile = (
        np.where(seen > 0, np.bincount(hour, quantity, 48) / np.maximum(seen, 1e-9), mean)
        .reshape(2, 24)
        .clip(0)
    )
    shape = profile / np.maximum(profile.mean(axis=1, keepdims=True), 1e-12)
    by_signature = expected[timeline.day] * shape.ravel()[hour] * (timeline.step / DAY)
    if not by_signature.any():  # no day was metered whole
        return profile.ravel()[hour]
    prior = PRIOR_DAYS * expected.mean()
    metered, foreseen = (_nearby(timeline.per_day(each)) for each in (quantity, by_signature * covered))
    return by_signature * ((metered.clip(0) + prior) / (foreseen + prior))[timeline.day]


def _nearby(daily: Floats) -> Floats:
    reach = 8 * MEMORY_DAYS
    return np.convolve(daily, np.exp(-np.abs(np.arange(-reach, reach + 1)) / MEMORY_DAYS))[reach:-reach]
