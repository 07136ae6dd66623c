"""How close unrelated series come by chance, learnt by shifting the series in time against each other."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats

FALSE_ALARMS = 0.01  # the chance that any pair of unrelated series passes
SHIFTED = (128, 384)  # the fewest and the most shifted series: up to 73,000 unrelated pairs
BLUR = 0.05  # noise, so that two shifts of one series are never singular, which is slow
TAIL = 150  # of those pairs, the closest describe the tail
FITTED_DAYS = 12  # about as many days' worth as taking out the weather and the estate uses up


@dataclass(frozen=True)
class Chance:
    """Levels of closeness, -log(distance), between unrelated series."""

    typical: float
    highest: float
    """What even the closest pair of all passes only with the probability `FALSE_ALARMS`."""


def closeness(distances: Floats) -> Floats:
    """Return -log(distance): about r² for a weak correlation r, and large for a copy."""
    return -np.log(np.maximum(distances, 1e-12))


def chance_levels(scores: Floats, lags: Sequence[int]) -> list[Chance]:
    """Return the levels at each of `lags`, in days, for the (days, series) in `scores`.

    A circular shift keeps all that a series is in itself and breaks its links to others. Closeness is then a
    sum of squared correlations, whose tail is exponential, and is extended as such to the odds needed.
    """
    from core.gcc.distance import gcc_distances

    days, count = scores.shape
    random = np.random.default_rng(0)
    size = int(np.clip(4 * count, *SHIFTED))
    columns = random.permutation(max(count, size))[:size] % count
    shifts = random.integers(days, size=size)
    shifted = scores[(np.arange(days)[:, None] + shifts) % days, columns]
    shifted += random.normal(0, BLUR, shifted.shape)
    first, second = np.triu_indices(size, 1)
    apart = np.abs((shifts[first] - shifts[second] + days // 2) % days - days // 2)
    odds = FALSE_ALARMS / (count * (count - 1) / 2)
    found = []
    for lag, distances in zip(lags, gcc_distances(shifted, lags), strict=True):
        unrelated = (apart > lag + 1) & (columns[first] != columns[second])
        levels = np.sort(closeness(distances[unrelated])) * days / (days - FITTED_DAYS)
        beyond = max(np.log(TAIL / len(levels) / odds), 0)
        highest = levels[-TAIL] + beyond * (levels[-TAIL:] - levels[-TAIL]).mean()
        found.append(Chance(float(np.median(levels)), float(highest)))
    return found
