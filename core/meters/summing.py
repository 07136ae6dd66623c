"""Adding up a building's meters, slot by slot, so that a missing one never passes for a drop in load."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, Ints
from core.meters.clock import Grid
from core.meters.filled import Filled
from core.meters.remainders import FULL_COVER
from core.meters.service import MATERIAL, Roster, Stint, roster


def sum_meters(meters: Sequence[Filled], clock: Grid, shift: int) -> tuple[Floats, Floats]:
    """Per slot, the building's use and its longest reading in seconds (infinite if not covered).

    A slot needs every meter that is in service.
    """
    if len(meters) == 1:
        return _spread(meters[0], clock, shift)
    total = np.zeros(len(clock.cells))
    longest = np.zeros(len(clock.cells))
    slots = clock.origin - shift + clock.step * np.arange(len(clock.cells))
    for meter, (since, until) in zip(meters, _roster(meters).in_service, strict=True):
        quantity, resolution = _spread(meter, clock, shift)
        covered = np.isfinite(resolution)
        total += np.where(covered, quantity, 0.0)
        needed = covered | ((slots >= since) & (slots + clock.step <= until))
        longest = np.maximum(longest, np.where(needed, resolution, 0.0))
    return total, np.where(longest > 0, longest, np.inf)


def metering(meters: Sequence[Filled], moments: Ints) -> Ints:
    """A number for each moment, which differs where the sum lacks a supply that it has at others."""
    lacking = np.zeros(len(moments))
    for absence in _roster(meters).absences if len(meters) > 1 else ():
        lacking += absence.share * ((moments >= absence.start) & (moments < absence.end))
    shares, number = np.unique(lacking, return_inverse=True)
    return np.cumsum(np.diff(shares, prepend=shares[0]) > MATERIAL, dtype=np.int64)[number]


def _roster(meters: Sequence[Filled]) -> Roster:
    stints = list(map(Stint.of, meters))
    return roster(stints, min(stint.start for stint in stints), max(stint.end for stint in stints))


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
