"""The swings that a whole estate shares. Arrays are (days, series), of z-scores."""

import numpy as np

from core.arrays import Floats, Mask

FEWEST_FOR_SHARED = 8  # among fewer series, what all share cannot be told from a group
MOST_SHARED = 4
GAP = 0.65  # the ratio of one distance, 1 - r, to the next
WIDE_SHARE = 0.2  # a further pattern is the estate's when it spreads over this share of the series
FEWEST_WIDE = 7
STRONG_SHARE = 0.12  # and explains this much of what stronger patterns leave


def close_circles(scores: Floats, live: Mask) -> Mask:
    """Mark each series itself and its close circle, which are no yardstick for what all share.

    A circle ends at a gap in the sorted distances; what all share leaves none, however unevenly it is felt.
    """
    squares = np.square(scores).T @ live
    distances = 1 - scores.T @ scores / np.sqrt(np.maximum(squares * squares.T, 1))
    nearest = np.sort(distances)[:, : len(distances) // 2 + 1]
    edge = np.where(nearest[:, :-1] < GAP * nearest[:, 1:], nearest[:, :-1], 0).max(axis=1, initial=0)
    kin: Mask = (distances <= edge[:, None]) | np.eye(len(distances), dtype=bool)
    return kin


def shared_weights(scores: Floats, kin: Mask) -> Floats:
    """(series, patterns): the mean, and strong principal components that run through many series.

    Kin share one vote, so that five copies of a meter do not pass for the estate.
    """
    from scipy.linalg import eigh

    count = scores.shape[1]
    if count < FEWEST_FOR_SHARED:
        return np.zeros((count, 0))
    votes = 1 / kin.sum(axis=1)
    weighted = scores * np.sqrt(votes)
    products = weighted.T @ weighted
    sizes, components = eigh(products, subset_by_index=[count - MOST_SHARED, count - 1])
    remaining = np.trace(products) - sizes.sum() + sizes.cumsum()
    wide = 1 / (components**4).sum(axis=0) >= max(WIDE_SHARE * count, FEWEST_WIDE)
    further = (wide & (sizes >= STRONG_SHARE * remaining))[:-1]  # the strongest, which is last, is the mean
    return np.column_stack([votes, components[:, :-1][:, further] * np.sqrt(votes)[:, None]])
