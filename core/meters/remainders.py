"""What a meter used in the time that its readings lack, worked out from its sub-meters or from a bill."""

from dataclasses import replace

import numpy as np

from core.arrays import Floats, Mask
from core.meters.bills import Bills, Shares
from core.meters.filled import Filled
from core.meters.service import Stint, successors
from core.store.series import Series, spread_evenly
from core.times import DAY

FULL_COVER = 0.99  # loggers stamp a few seconds early or late
LEAST_COVER = 0.95  # of a bill's period, for readings to stand for all of it
UNLIKE = 4  # times the load of the rest of a bill's period
MOST_OF_A_PARENT = 0.8
SHORTEST_STEP = 300


def from_parts(parent: Series, parts: list[Filled]) -> Series:
    """Where the parent lacks a figure and its sub-meters explain most of it: their sum, scaled to it."""
    stints = list(map(Stint.of, parts))
    step = int(np.clip(max(np.median(part.series.seconds) for part in parts), SHORTEST_STEP, DAY))
    start = np.arange(min(stint.start for stint in stints), max(stint.end for stint in stints), step)
    steps = Series(start, np.full(len(start), step), np.zeros(len(start)))
    whole, is_read = _over(parent, steps)
    total, explained = np.zeros((2, len(steps)))
    heirs = successors(stints)
    shares: dict[int, float] = {}
    for number in sorted(range(len(parts)), key=lambda number: -stints[number].start):
        own, is_covered = _over(parts[number].series, steps)
        is_covered &= start < (stints[heirs[number]].start if number in heirs else np.inf)
        beside = whole[is_covered & is_read].sum()
        # One that was replaced before the parent came has the share of the one that replaced it.
        share = (
            own[is_covered & is_read].sum() / beside if beside > 0 else shares.get(heirs.get(number, -1), 0)
        )
        shares[number] = share
        total += own * is_covered * (share > 0)
        explained += share * is_covered
    stands_in = ~is_read & (explained >= MOST_OF_A_PARENT) & (explained <= 1 / MOST_OF_A_PARENT)
    return replace(steps[stands_in], value=total[stands_in] / explained[stands_in])


def less_readings(pieces: Shares, bills: Bills, held: Series, *, heats: bool) -> Shares:
    """Where readings cover part of a bill, its other pieces get what they leave of it.

    Not if that leaves too little time to judge by, or a load so unlike theirs that the two disagree. A meter
    that `heats` may well draw many times as much in one season as in another.
    """
    is_read = Series(pieces.start, pieces.seconds, pieces.share).overlaps(held)
    if not is_read.any():
        return pieces
    read, _ = _over(held, Series(bills.start, bills.seconds, bills.quantity))
    read_share = np.bincount(pieces.period, pieces.share * is_read, len(bills))
    with np.errstate(divide="ignore", invalid="ignore"):
        factor = (1 - read / bills.quantity) / (1 - read_share)
        against_readings = factor * bills.quantity * read_share / read
    is_likely = factor >= 0 if heats else (against_readings >= 1 / UNLIKE) & (against_readings <= UNLIKE)
    is_sound = is_likely & (read_share < LEAST_COVER) & ~bills.estimated
    return replace(pieces, share=pieces.share * np.where(is_sound, factor, 1)[pieces.period])


def _over(series: Series, steps: Series) -> tuple[Floats, Mask]:
    """A series' quantity within each of these steps, and whether it covers that step."""
    series = series[np.isfinite(series.value)]
    edges = np.column_stack([steps.start, steps.ends()]).ravel()
    quantity, seconds = spread_evenly(series, np.array([series.value, series.seconds]), edges)[:, ::2]
    return quantity, seconds >= FULL_COVER * steps.seconds
