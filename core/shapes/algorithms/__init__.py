"""The clustering algorithms. Each is fitted once, on a sample, for the whole range of its slider."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from core.shapes.algorithms import bisecting, density, kmeans, mixture, ward
from core.shapes.arrays import Labels, Points, blocks

K_RANGE = range(2, 11)


class Model(Protocol):
    """An algorithm's solutions, one for each position of its slider."""

    @property
    def sizes(self) -> list[int]:
        """How many labels each solution has."""

    def label(self, points: Points) -> Labels:
        """Solution x day labels."""


@dataclass(frozen=True)
class Algorithm:
    title: str
    fit: Callable[[Points, int], Model]  # from days in random order, and the most clusters wanted
    settings: Sequence[float] = K_RANGE
    leaves_noise: bool = False  # whether each solution's last label means "in no cluster"


ALGORITHMS = {
    "kmeans": Algorithm("K-means", kmeans.fit),
    "bisecting": Algorithm("Bisecting K-means", bisecting.fit),
    "gmm": Algorithm("Gaussian mixture", mixture.fit),
    "ward": Algorithm("Ward", ward.fit),
    "dbscan": Algorithm("DBSCAN", density.fit, density.RADII, leaves_noise=True),
}
K_ALGORITHMS = tuple(name for name, algorithm in ALGORITHMS.items() if algorithm.settings is K_RANGE)


def label_all(model: Model, points: Points, report: Callable[[float], None] = lambda done: None) -> Labels:
    """Solution x day labels of any number of days, a block at a time.

    points: z-scored days x 24 hours. report: takes the share that is done.
    """
    labels = np.empty((len(model.sizes), len(points)), np.uint8)
    for block in blocks(len(points)):
        report(block.start / len(points))
        labels[:, block] = model.label(points[block])
    return labels


def most_clusters(sample: Points) -> int:
    """The largest k on offer: there cannot be more clusters than different days."""
    return min(len(np.unique(sample[:2000].round(2) + 0.0, axis=0)), K_RANGE[-1])
