"""Ward's hierarchy (1963) over micro-clusters, each weighted by the days that it stands for."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.shapes.algorithms import kmeans
from core.shapes.arrays import Counts, Labels, Points, best_row, closeness

MICRO_CLUSTERS = 200
MICRO_DAYS = 30_000


@dataclass(frozen=True)
class Hierarchy:
    centres: Floats  # micro-cluster x hour
    cuts: Labels  # for each k, the cluster of each micro-cluster

    @property
    def sizes(self) -> list[int]:
        return list(range(2, len(self.cuts) + 2))

    def label(self, points: Points) -> Labels:
        return self.cuts.take(best_row(closeness(self.centres, points)), axis=1)


def fit(sample: Points, largest: int) -> Hierarchy:
    """Cuts at k = 2 to `largest`. `sample` must be in random order.

    sample: z-scored days x 24 hours. Ward's rule merges micro-clusters, each weighted by its days.
    """
    points = sample[:MICRO_DAYS]
    count = min(MICRO_CLUSTERS, len(points))
    start = kmeans.spread_centres(points[: kmeans.SEARCH_DAYS], count, np.random.default_rng(0))
    (centres,), _ = kmeans.lloyd(points, [start], steps=8)
    used, weights = np.unique(best_row(closeness(centres, points)), return_counts=True)
    return Hierarchy(centres[used], merge(centres[used], weights)[: largest - 1])


def merge(centres: Floats, weights: Counts) -> Labels:
    """Each centre's cluster for k = 2, 3, ..., by always merging the pair that adds the least error.

    SciPy's and scikit-learn's Ward take no weights, so they would count a rare shape as a common one.
    """
    centres = centres.copy()
    weights = weights.copy()
    owner = np.arange(len(centres))

    def added_error(i: int) -> Floats:
        error = np.square(centres - centres[i]).sum(axis=1) * weights * weights[i] / (weights + weights[i])
        return np.where((weights > 0) & (np.arange(len(centres)) != i), error, np.inf)

    costs = np.array([added_error(i) for i in range(len(centres))])
    cuts = []
    for _ in range(len(centres) - 1):
        cuts.append(np.unique(owner, return_inverse=True)[1])
        kept, gone = divmod(int(costs.argmin()), len(centres))
        centres[kept] = np.average(centres[[kept, gone]], axis=0, weights=weights[[kept, gone]])
        weights[kept] = weights[kept] + weights[gone]
        weights[gone] = 0
        owner[owner == gone] = kept
        costs[kept] = costs[:, kept] = added_error(kept)
        costs[gone] = costs[:, gone] = np.inf
    return np.array(cuts[::-1], np.uint8)
