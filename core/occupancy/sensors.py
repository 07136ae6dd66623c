"""What each sensor reads given the head count: stated defaults, corrected by what was seen."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats
from core.floor import NOWHERE, NUMERIC_TYPES, Day, Floor

FALSE_ALARM, DETECTION = 0.05, 0.9
COUNT_NOISE = {"camera": 0.6, "robot": 0.3}
DOOR_DETECTION, DOOR_EXTRA = 0.9, 0.01
# Rise for the first person, noise, and seconds after which a reading is news again.
NUMERIC_DEFAULTS = {
    "co2": (20.0, 70.0, 1800.0),
    "sound": (1.0, 5.0, 900.0),
    "wifi": (0.5, 1.0, 600.0),
    "numeric": (0.0, 1.0, 900.0),
}
DEFAULT_WEIGHT = 4.0
"""The defaults count as this many observations."""
WILD = 1e-4
"""The chance of a reading that has nothing to do with the room."""
CROWDS = np.array([1, 2, 3, 5, 9, 17])


@dataclass(frozen=True)
class Response:
    """`likelihood[k, n]` is the weight of a reading nearest to `values[k]`, given n people."""

    values: Floats
    likelihood: Floats

    def bins(self, readings: NDArray[np.floating]) -> NDArray[np.intp]:
        """The row of `likelihood` for each reading."""
        return np.searchsorted(_edges(self.values), readings)


def _edges(values: Floats) -> Floats:
    return (values[:-1] + values[1:]) / 2


def known_counts(floor: Floor, day: Day) -> NDArray[np.float32]:
    """True counts, and where there are none, what a robot counted on its way through."""
    counts = day.counts.copy()
    for robot in floor.sensors_of("robot"):
        steps = np.flatnonzero(day.places[:, robot] != NOWHERE)
        cells = steps, day.places[steps, robot]
        counts[cells] = np.where(np.isnan(counts[cells]), day.readings[steps, robot], counts[cells])
    return counts


def counts_seen_by(floor: Floor, day: Day, sensor: int, known: NDArray[np.float32]) -> Floats:
    """Per step, the head count that a sensor was looking at; a robot cannot vouch for itself."""
    if floor.sensors[sensor].type != "robot":
        return known[:, floor.watched_by(floor.sensors[sensor])[0]].astype(float)
    places = day.places[:, sensor]
    return np.where(places == NOWHERE, np.nan, day.counts[np.arange(len(day)), places]).astype(float)


def learn_responses(floor: Floor, steps: Day, width: int) -> list[Response]:
    """Each sensor's response to counts below `width`. Door counters keep their default."""
    known = known_counts(floor, steps)
    responses = []
    for i, sensor in enumerate(floor.sensors):
        if sensor.type == "door_counter":
            responses.append(door_response(width))
            continue
        readings, counts = steps.readings[:, i].astype(float), counts_seen_by(floor, steps, i, known)
        both = np.isfinite(readings + counts)
        pairs = readings[both], np.minimum(counts[both], width - 1).astype(int)
        if sensor.type in NUMERIC_TYPES:
            responses.append(_numeric(sensor.type, readings, *pairs, width, floor.step_seconds))
        elif sensor.type == "motion":
            responses.append(_motion(*pairs, width))
        else:
            responses.append(_head_counter(*pairs, width, COUNT_NOISE[sensor.type]))
    return responses


def door_response(width: int, crossings: Floats | None = None, read: Floats | None = None) -> Response:
    """A counter misses some people and adds others: binomial plus Poisson, fitted by regression."""
    from scipy.stats import binom, poisson

    slope, extra = DOOR_DETECTION, DOOR_EXTRA
    if crossings is not None and read is not None:
        both = np.isfinite(read)
        slope, extra = _line(crossings[both], read[both], slope, extra)
    n = np.arange(width)
    seen = binom.pmf(n[:, None], n, np.clip(slope, 0, 0.99))
    added = max(extra, 0.002) + max(slope - 1, 0.01) * n
    table = np.column_stack([np.convolve(seen[:, k], poisson.pmf(n, added[k]))[:width] for k in n])
    return Response(n.astype(float), table + WILD)


def default_motion(width: int) -> Response:
    """A motion sensor of which nothing has been seen."""
    return _motion(np.zeros(0), np.zeros(0, np.int64), width)


def _line(x: Floats, y: Floats, slope: float, intercept: float) -> tuple[float, float]:
    """Least squares, with a few points of the default line mixed in."""
    anchors = np.repeat([0.0, 1.0], int(DEFAULT_WEIGHT) // 2)
    fitted = np.polyfit(np.append(x, anchors), np.append(y, intercept + slope * anchors), 1)
    return float(fitted[0]), float(fitted[1])


def _motion(fired: Floats, counts: NDArray[np.int64], width: int) -> Response:
    """Firing rates by head count; a count seldom seen continues the trend of those below it."""
    seen, hits = np.bincount(counts, minlength=width), np.bincount(counts, fired, width)
    rate = np.zeros(width)
    for n in range(width):
        if n < 2:
            expected = (FALSE_ALARM, DETECTION)[n]
        else:
            expected = 1 - (1 - rate[n - 1]) * min((1 - rate[1]) / (1 - rate[0]), 1)
        rate[n] = (hits[n] + DEFAULT_WEIGHT * expected) / (seen[n] + DEFAULT_WEIGHT)
    return Response(np.array([0.0, 1.0]), np.array([1 - rate, rate]) + WILD)


def _bell(edges: Floats, centre: Floats, spread: Floats | float) -> Floats:
    """Bins x counts: a normal distribution's share in each bin."""
    from scipy.special import ndtr

    return np.diff(ndtr((edges[:, None] - centre) / spread), axis=0, prepend=0, append=1)


def _tally(bins: NDArray[np.intp], columns: NDArray[np.intp], shape: tuple[int, ...]) -> Floats:
    cells = np.ravel_multi_index((bins, columns), shape)
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape).astype(float)


def _head_counter(read: Floats, counts: NDArray[np.int64], width: int, noise: float) -> Response:
    """A camera or a robot: the table of what it read, smoothed by a fitted line with noise."""
    n = np.arange(width, dtype=float)
    edges = _edges(n)
    slope, intercept = _line(counts.astype(float), read, 1, 0)
    misses = read - intercept - slope * counts
    spread = np.sqrt((misses @ misses + DEFAULT_WEIGHT * noise**2) / (len(read) + DEFAULT_WEIGHT))
    table = DEFAULT_WEIGHT * _bell(edges, intercept + slope * n, spread)
    table += _tally(np.searchsorted(edges, read), counts, table.shape)
    return Response(n, table / table.sum(axis=0) + WILD)


def _numeric(
    kind: str, all_read: Floats, read: Floats, counts: NDArray[np.int64], width: int, step: int
) -> Response:
    """CO2, sound, Wi-Fi: quantile bins by crowd size, tempered as a reading repeats the last."""
    present = all_read[np.isfinite(all_read)]
    if not len(present):
        return Response(np.zeros(1), np.ones((1, width)))
    rise, noise, memory = NUMERIC_DEFAULTS[kind]
    values = np.unique(np.quantile(present, 1 - np.linspace(0, 1, 17) ** 1.5, method="nearest"))
    edges = _edges(values)
    sizes = np.append(0, CROWDS)
    empty = np.quantile(present, 0.3)
    table = DEFAULT_WEIGHT * _bell(edges, empty + rise * sizes**0.7, noise * (1 + sizes) ** 0.3)
    crowd = np.searchsorted(CROWDS, counts, side="right")
    table += _tally(np.searchsorted(edges, read), crowd, table.shape)
    table = (table / table.sum(axis=0) + 0.005) ** min(step / memory, 1)
    return Response(values, table[:, np.searchsorted(CROWDS, np.arange(width), side="right")])
