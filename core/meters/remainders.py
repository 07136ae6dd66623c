"""What a meter used in the time that its readings lack, worked out from its sub-meters or from a bill."""

from dataclasses import replace

import numpy as np

from core.arrays import Floats, Mask
from core.meters.bills import Bills, Shares
from core.store.series import EMPTY, Series, spread_evenly

FULL_COVER = 0.99  # loggers stamp a few seconds early or late
LEAST_COVER = 0.95  # of a bill's period, for readings to stand for all of it
UNLIKE = 4  # times the load of the rest of a bill's period
MOST_OF_A_PARENT = 0.8


def from_parts(parent: Series, parts: list[Series]) -> Series:
    """The sum of sub-meters that explain most of their parent, scaled to it, where all have a figure."""
    if not all(map(len, [parent, *parts])):
        return EMPTY
    steps = min(parts, key=len)
    sums, is_covered = zip(*(_over(part, steps) for part in parts), strict=True)
    together = replace(steps, value=np.sum(sums, axis=0))[np.all(is_covered, axis=0)]
    own, in_both = _over(parent, together)
    explained = together.value[in_both].sum() / own[in_both].sum() if own[in_both].sum() > 0 else 0
    if not MOST_OF_A_PARENT <= explained <= 1 / MOST_OF_A_PARENT:
        return EMPTY
    return replace(together, value=together.value / explained)[~in_both]


def less_readings(pieces: Shares, bills: Bills, held: Series) -> Shares:
    """Where readings cover part of a bill, its other pieces get what they leave of it.

    Not if that leaves too little time to judge by, or a load so unlike theirs that the two disagree.
    """
    is_read = Series(pieces.start, pieces.seconds, pieces.share).overlaps(held)
    if not is_read.any():
        return pieces
    read, _ = _over(held, Series(bills.start, bills.seconds, bills.quantity))
    read_share = np.bincount(pieces.period, pieces.share * is_read, len(bills))
    with np.errstate(divide="ignore", invalid="ignore"):
        factor = (1 - read / bills.quantity) / (1 - read_share)
        against_readings = factor * bills.quantity * read_share / read
    is_likely = (against_readings >= 1 / UNLIKE) & (against_readings <= UNLIKE)
    is_sound = is_likely & (read_share < LEAST_COVER) & ~bills.estimated
    return replace(pieces, share=pieces.share * np.where(is_sound, factor, 1)[pieces.period])


def _over(series: Series, steps: Series) -> tuple[Floats, Mask]:
    """A series' quantity within each of these steps, and whether it covers that step."""
    series = series[np.isfinite(series.value)]
    edges = np.column_stack([steps.start, steps.ends()]).ravel()
    quantity, seconds = spread_evenly(series, np.array([series.value, series.seconds]), edges)[:, ::2]
    return quantity, seconds >= FULL_COVER * steps.seconds
