"""Adding up a building's meters, slot by slot, so that a missing one never passes for a drop in load."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, Mask
from core.meters.clock import Grid
from core.meters.records import Filled
from core.times import DAY

FULL_COVER = 0.99  # loggers stamp a few seconds early or late
HANDOVER = 2 * DAY  # a meter that starts this near another's end has replaced it
LONGEST_DELAY = 35 * DAY  # a meter's readings may come a month later than its neighbour's


def sum_meters(meters: Sequence[Filled], clock: Grid, shift: int) -> tuple[Floats, Floats]:
    """Per slot, the building's use and its longest reading in seconds (infinite if not covered).

    A slot needs every meter that is in service.
    """
    if len(meters) == 1:
        return _spread(meters[0], clock, shift)
    total = np.zeros(len(clock.cells))
    longest = np.zeros(len(clock.cells))
    for meter in meters:
        quantity, resolution = _spread(meter, clock, shift)
        covered = np.isfinite(resolution)
        total += np.where(covered, quantity, 0.0)
        needed = covered | _in_service(meter, meters, clock, shift)
        longest = np.maximum(longest, np.where(needed, resolution, 0.0))
    return total, np.where(longest > 0, longest, np.inf)


def _in_service(meter: Filled, meters: Sequence[Filled], clock: Grid, shift: int) -> Mask:
    """Its stated dates; failing those, from its first reading to its last, unless the rest may yet come."""
    since, until = meter.service
    first = int(meter.series.start[0])
    if until is None:
        until = _end(meter)
        latest = max(map(_end, meters))
        others = (each for each in meters if each is not meter)
        replaced = any(abs(each.series.start[0] - until) <= HANDOVER for each in others)
        if not replaced and latest - until <= min(LONGEST_DELAY, (until - first) / 4):
            until = latest
    slots = clock.origin - shift + clock.step * np.arange(len(clock.cells))
    return (slots >= (first if since is None else since)) & (slots + clock.step <= until)


def _end(meter: Filled) -> int:
    return int(meter.series.start[-1] + meter.series.seconds[-1])


def _spread(meter: Filled, clock: Grid, shift: int) -> tuple[Floats, Floats]:
    """One meter's use and longest reading per slot; a reading is prorated over those it spans."""
    step = clock.step
    size = len(clock.cells)
    series = meter.series
    read_over = meter.read_over
    usable = np.isfinite(series.value) & (series.seconds > 0)
    if not usable.all():
        series = series[usable]
        read_over = read_over[usable]
    start = series.start + (shift - clock.origin)
    slot = start // step
    seconds = series.seconds
    quantity = series.value
    pieces = (start + seconds - 1) // step - slot + 1
    if (pieces > 1).any():
        reading = np.repeat(np.arange(len(slot)), pieces)
        slot = np.arange(len(reading)) + (slot - np.cumsum(pieces) + pieces)[reading]
        start = start[reading]
        length = seconds[reading]
        read_over = read_over[reading]
        seconds = np.minimum(start + length, (slot + 1) * step) - np.maximum(start, slot * step)
        quantity = quantity[reading] * (seconds / length)
    longest = np.zeros(size, np.int64)
    np.maximum.at(longest, slot, read_over)
    covered = np.bincount(slot, seconds, size) >= FULL_COVER * step
    return np.bincount(slot, quantity, size).astype(np.float64), np.where(covered, longest, np.inf)
