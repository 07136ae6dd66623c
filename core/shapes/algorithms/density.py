"""DBSCAN (Ester et al., 1996) on a sample, at each of a range of radii.

Any other day joins the cluster of a core day within the radius, as a border point would.
"""

from dataclasses import dataclass

import numpy as np

from core.shapes.arrays import Labels, Points, blocks, distances

# Distances between z-scored days; two days at distance r have a correlation of 1 - r² / 48.
RADII = (0.4, 0.6, 0.8, 1.0, 1.25, 1.5, 1.75, 2.0, 2.5, 3.0)
SAMPLE_DAYS = 3_000
NEIGHBOURS = 8
SMALLEST_SHARE = 0.005  # smaller clusters are accidents of the sample, and count as noise


@dataclass(frozen=True)
class DenseRegions:
    """At each radius, the last label is for the days that fit no cluster."""

    sizes: list[int]
    cores: Points  # ordered so that the core days of a radius come before those of larger ones
    clusters: list[Labels]  # for each radius, the cluster of each of its core days

    def label(self, points: Points) -> Labels:
        cores = np.column_stack([-2 * self.cores, np.square(self.cores).sum(axis=1)])
        return np.hstack([self._label(points[block], cores) for block in blocks(len(points), 1024)])

    def _label(self, points: Points, cores: Points) -> Labels:
        padded = np.column_stack([points, np.ones(len(points), np.float32)])
        norms = np.square(points).sum(axis=1)
        nearest = np.zeros(len(points), np.int64)
        squared = np.full(len(points), np.inf)
        labels = np.empty((len(RADII), len(points)), np.uint8)
        searched = 0
        for row, radius, size, clusters in zip(labels, RADII, self.sizes, self.clusters, strict=True):
            if len(clusters) > searched:
                # Only the new core days matter, and only to days that have none within reach yet.
                lonely = np.flatnonzero(squared > radius**2)
                gaps = padded[lonely] @ cores[searched : len(clusters)].T
                closest = gaps.argmin(axis=1)
                gap = gaps[np.arange(len(lonely)), closest] + norms[lonely]
                nearer = gap < squared[lonely]
                nearest[lonely[nearer]] = closest[nearer] + searched
                squared[lonely[nearer]] = gap[nearer]
                searched = len(clusters)
            inside = squared <= radius**2
            row[:] = size - 1
            row[inside] = clusters[nearest[inside]]
        return labels


def fit(sample: Points, largest: int) -> DenseRegions:
    """Keep up to `largest` clusters per radius, by size. `sample` must be in random order.

    sample: z-scored days x 24 hours. The radii are distances between such days. By scikit-learn's DBSCAN.
    """
    from sklearn.cluster import DBSCAN

    points = sample[:SAMPLE_DAYS]
    apart = distances(points)
    fits = [DBSCAN(radius, min_samples=NEIGHBOURS, metric="precomputed").fit(apart) for radius in RADII]
    order = np.array(list(dict.fromkeys(day for one in fits for day in one.core_sample_indices_)), int)
    sizes = []
    clusters = []
    for one in fits:
        found = one.labels_[order[: len(one.core_sample_indices_)]]
        days = np.bincount(one.labels_[one.labels_ >= 0])
        rank = np.argsort(np.argsort(-days, kind="stable"))
        kept = min(int((days >= SMALLEST_SHARE * len(points)).sum()), largest)
        sizes.append(kept + 1)
        clusters.append(np.minimum(rank[found], kept).astype(np.uint8))
    return DenseRegions(sizes, points[order], clusters)
