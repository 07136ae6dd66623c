"""What each sensor reads given the head count: stated defaults, corrected by what was seen."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats
from core.floor import NOWHERE, NUMERIC_TYPES, Day, Floor, joined
from core.occupancy.levels import level_response
from core.occupancy.response import DEFAULT_WEIGHT, Response, bell, edges_of, known_pairs, tally, trails
from core.occupancy.running_summaries import Memory

FALSE_ALARM = 0.05
DETECTION = 0.9
COUNT_NOISE = {"camera": 0.6, "robot": 0.3}
DOOR_DETECTION = 0.9
DOOR_EXTRA = 0.01
WILD = 1e-4
"""The chance of a reading that has nothing to do with the room."""
HOLD_EVIDENCE = 6.0
"""The gain in log-likelihood that shows a motion sensor's reading to depend on its last."""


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


def learn_responses(floor: Floor, days: Sequence[Day], width: int) -> list[Response]:
    """Each sensor's response to counts below `width`. Door counters keep their default."""
    steps = joined(days)
    responses = []
    known = known_counts(floor, steps)
    for i, sensor in enumerate(floor.sensors):
        if sensor.type == "door_counter":
            responses.append(door_response(width))
            continue
        readings = steps.readings[:, i].astype(float)
        counts = np.minimum(counts_seen_by(floor, steps, i, known), width - 1)
        if sensor.type in NUMERIC_TYPES:
            terms = [trails(day.readings[:, i].astype(float), floor.step_seconds, Memory()) for day in days]
            responses.append(level_response(sensor.type, np.vstack(terms), counts, width, floor.step_seconds))
        elif sensor.type == "motion":
            responses.append(_motion_sensor(readings, counts, width))
        else:
            responses.append(_head_counter(*known_pairs(readings, counts), width, COUNT_NOISE[sensor.type]))
    return responses


def door_response(width: int, crossings: Floats | None = None, read: Floats | None = None) -> Response:
    """A counter misses some people and adds others: binomial plus Poisson, fitted by regression."""
    from scipy.stats import binom, poisson

    slope = DOOR_DETECTION
    extra = DOOR_EXTRA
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


def _motion_sensor(readings: Floats, counts: Floats, width: int) -> Response:
    """Many sensors hold their signal for a while, and each step of that is not fresh evidence."""
    before = np.append(np.nan, readings[:-1])
    response = _motion(*known_pairs(readings, counts), width)
    holds = []
    gain = 0.0
    for state in (0, 1):
        fired, people = known_pairs(np.where(before == state, readings, np.nan), counts)
        seen = tally(fired.astype(np.intp), np.minimum(people, 2), (2, 3))
        usual = response.likelihood[:, :3]
        table = (seen + DEFAULT_WEIGHT * usual) / (seen.sum(axis=0) + DEFAULT_WEIGHT)
        holds.append(table[:, np.minimum(np.arange(width), 2)] + WILD)
        gain += np.log(holds[-1] / response.likelihood)[fired.astype(np.intp), people].sum()
    return replace(response, holds=np.array(holds)) if gain > HOLD_EVIDENCE else response


def _motion(fired: Floats, counts: NDArray[np.int64], width: int) -> Response:
    """Firing rates by head count; a count seldom seen continues the trend of those below it."""
    seen = np.bincount(counts, minlength=width)
    hits = np.bincount(counts, fired, width)
    rate = np.zeros(width)
    for n in range(width):
        if n < 2:
            expected = (FALSE_ALARM, DETECTION)[n]
        else:
            expected = 1 - (1 - rate[n - 1]) * min((1 - rate[1]) / (1 - rate[0]), 1)
        rate[n] = (hits[n] + DEFAULT_WEIGHT * expected) / (seen[n] + DEFAULT_WEIGHT)
    return Response(np.array([0.0, 1.0]), np.array([1 - rate, rate]) + WILD)


def _head_counter(read: Floats, counts: NDArray[np.int64], width: int, noise: float) -> Response:
    """A camera or a robot: the table of what it read, smoothed by a fitted line with noise."""
    n = np.arange(width, dtype=float)
    edges = edges_of(n)
    slope, intercept = _line(counts.astype(float), read, 1, 0)
    misses = read - intercept - slope * counts
    spread = np.sqrt((misses @ misses + DEFAULT_WEIGHT * noise**2) / (len(read) + DEFAULT_WEIGHT))
    table = DEFAULT_WEIGHT * bell(edges, intercept + slope * n, spread)
    table += tally(np.searchsorted(edges, read), counts, table.shape)
    return Response(n, table / table.sum(axis=0) + WILD)
