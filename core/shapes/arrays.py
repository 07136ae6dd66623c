"""Array types and the small steps that every algorithm shares.

Scores are laid out cluster x day, so that NumPy's inner loops run along the days.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats

HOURS = 24
# Days per step: few enough for a block's scores to stay in the processor's cache.
BLOCK = 4096

Points = NDArray[np.float32]  # day x hour, z-scored
Counts = NDArray[np.int64]
Labels = NDArray[np.uint8]


def blocks(count: int, size: int = BLOCK) -> Iterator[slice]:
    """Slices that cover `count` rows, `size` at a time."""
    return (slice(start, start + size) for start in range(0, count, size))


def spans(sizes: Sequence[int]) -> list[slice]:
    """Where each of several solutions lies once their clusters are stacked."""
    return [slice(*ends) for ends in pairwise(accumulate(sizes, initial=0))]


def closeness(centres: NDArray[np.floating], points: Points) -> Points:
    """Centre x day scores, highest for the nearest centre: x·c - |c|²/2."""
    centres = centres.astype(np.float32, copy=False)
    scores: Points = centres @ points.T
    scores -= np.square(centres).sum(axis=1, keepdims=True) / 2
    return scores


def best_row(scores: Points) -> Labels:
    """For each column, the row of its highest score: argmax, but several times faster."""
    rows = np.arange(len(scores), dtype=np.uint8)[:, None]
    best: Labels = ((scores == scores.max(axis=0)).view(np.uint8) * rows).max(axis=0)
    return best


def membership(labels: Labels, sizes: Sequence[int]) -> Points:
    """Solution x day labels as stacked cluster x day indicators, to sum by a matrix product."""
    member = np.empty((sum(sizes), labels.shape[1]), np.bool_)
    for row, span, size in zip(labels, spans(sizes), sizes, strict=True):
        np.equal(row, np.arange(size, dtype=np.uint8)[:, None], out=member[span])
    return member.astype(np.float32)


def totals(points: Points, labels: Labels, sizes: Sequence[int]) -> tuple[Floats, Floats]:
    """The sum and the number of the days in each of the stacked clusters."""
    sums = np.zeros((sum(sizes), HOURS))
    counts = np.zeros(sum(sizes))
    for block in blocks(len(points)):
        member = membership(labels[:, block], sizes)
        sums += member @ points[block]
        counts += member @ np.ones(member.shape[1], np.float32)
    return sums, counts


def distances(points: Points) -> Points:
    """The Euclidean distance between every two days."""
    squared = np.square(points).sum(axis=1) - 2 * closeness(points, points)
    np.fill_diagonal(squared, 0)
    apart: Points = np.sqrt(squared.clip(0))
    return apart


def crosstab(rows: NDArray[np.integer], labels: Labels, shape: tuple[int, int]) -> Counts:
    """How many days have each pair of a row number and a label."""
    counts = np.zeros(shape[0] * shape[1], np.int64)
    for block in blocks(len(labels), 64 * BLOCK):
        counts += np.bincount(rows[block].astype(np.int64) * shape[1] + labels[block], minlength=len(counts))
    return counts.reshape(shape)
