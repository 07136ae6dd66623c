"""CO2, sound and Wi-Fi: levels that trail the head count, so that their rise and fall tell the most."""

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints, Mask
from core.occupancy.response import DEFAULT_WEIGHT, Response, bell, edges_of, known_pairs, tally

# Rise for the first person, noise, and seconds after which a reading is news again.
DEFAULTS = {
    "co2": (20.0, 70.0, 1800.0),
    "sound": (1.0, 5.0, 900.0),
    "wifi": (0.5, 1.0, 600.0),
    "numeric": (0.0, 1.0, 900.0),
}
CROWDS = np.array([0, 1, 2, 3, 5, 9, 17])
"""The least head count of each class."""
ANY_CROWD = 0.25
"""Each class of crowd reads this much like any other, so that a group can arrive one by one."""
FEWEST_STEPS = 100
MOST_STEPS = 5000
POWERS = 0.6 ** np.arange(12)
RIDGE = 0.003
CROWD = 4
"""More people than this count as this many in the fit: the light is on for them either way."""


def level_response(kind: str, terms: Floats, counts: Floats, width: int, step_seconds: int) -> Response:
    """Quantile bins by class of crowd, tempered as a reading repeats the last. `terms` are its `trails`."""
    if np.isnan(terms[:, 0]).all():
        return Response(np.zeros(1), np.ones((1, width)))
    weights = _fit_weights(terms, counts)
    (rise, noise, memory) = DEFAULTS[kind]
    signal = terms[:, 0] if weights is None else terms @ weights
    values = np.unique(np.nanquantile(signal, 1 - np.linspace(0, 1, 17) ** 1.5, method="nearest"))
    edges = edges_of(values)
    (read, people) = known_pairs(signal, counts)
    bins = np.searchsorted(edges, read)
    seen = tally(bins, _crowd(people), (len(values), len(CROWDS)))
    if weights is None:
        default = bell(edges, np.nanquantile(signal, 0.3) + rise * CROWDS**0.7, noise * (1 + CROWDS) ** 0.3)
        table = _shares(seen + DEFAULT_WEIGHT * default) ** min(step_seconds / memory, 1)
    else:
        slope, intercept = np.polyfit(capped := np.minimum(people, CROWD), read, 1)
        spread = 2 * np.std(read - slope * capped) + 1e-9
        seen += DEFAULT_WEIGHT * bell(edges, intercept + slope * np.minimum(CROWDS, CROWD), spread)
        table = _shares(seen)
        occupied = _shares(seen[:, 1:].sum(axis=1, keepdims=True))
        table[:, 1:] += ANY_CROWD * (occupied - table[:, 1:])
        table **= _fit_tempering((occupied[:, 0] / table[:, 0])[bins], people > 0)
    return Response(values, table[:, _crowd(np.arange(width))], weights)


def _crowd(people: Ints) -> NDArray[np.intp]:
    return np.searchsorted(CROWDS, people, side="right") - 1


def _shares(table: Floats) -> Floats:
    return np.asarray(table / table.sum(axis=0) + 0.005)


def _fit_weights(terms: Floats, counts: Floats) -> Floats | None:
    """The weights by which `trails` best foretell the count; None if too few steps were counted."""
    known = np.isfinite(terms[:, 0] + counts)
    target = np.minimum(counts[known], CROWD)
    if known.sum() < max(FEWEST_STEPS, len(counts) / 4) or not np.ptp(target):
        return None
    scale = terms[known].std(axis=0) + 1e-9
    standard = (terms[known] - terms[known].mean(axis=0)) / scale
    target = target - target.mean()
    gram = standard.T @ standard + RIDGE * len(target) * np.eye(len(scale))
    return np.asarray(np.linalg.solve(gram, standard.T @ target) / scale)


def _fit_tempering(odds: Floats, occupied: Mask) -> float:
    """As how much of an observation a reading should count, since it largely repeats the last.

    It is the power of the readings' `odds` for occupancy with which a two-state chain best follows
    the truth; halved, because the odds were fitted to the same steps.
    """
    odds = odds[-MOST_STEPS:]
    occupied = occupied[-MOST_STEPS:]
    before = occupied[:-1]
    after = occupied[1:]
    fills, stays = ((after[was].sum() + 0.5) / (was.sum() + 1) for was in (~before, before))
    beliefs = odds[:, None] ** POWERS
    belief = np.full(len(POWERS), 0.5)
    for row in beliefs:
        prior = fills + (stays - fills) * belief
        belief = row[:] = prior * row / (prior * row + 1 - prior)
    return float(POWERS[((beliefs - occupied[:, None]) ** 2).sum(axis=0).argmin()]) / 2
