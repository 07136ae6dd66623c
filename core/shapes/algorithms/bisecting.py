"""Bisecting K-means (Steinbach, Karypis and Kumar, 2000): one tree serves every k."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.shapes.algorithms import kmeans
from core.shapes.arrays import Labels, Points, best_row, closeness

TREE_DAYS = 60_000


@dataclass(frozen=True)
class Tree:
    """Split i divides cluster `parents[i]`; its smaller half becomes cluster i + 1."""

    parents: list[int]
    halves: Floats  # split x 2 x hour

    @property
    def sizes(self) -> list[int]:
        return list(range(2, len(self.parents) + 2))

    @property
    def solutions(self) -> list[Floats]:
        """For each k, the centres of the tree's leaves."""
        leaves = [self.halves[0, 0]]
        solutions = []
        for parent, (kept, new) in zip(self.parents, self.halves, strict=True):
            leaves[parent] = kept
            leaves.append(new)
            solutions.append(np.array(leaves))
        return solutions

    def label(self, points: Points) -> Labels:
        scores = closeness(np.concatenate(self.halves), points)
        second = scores[1::2] > scores[0::2]
        labels = np.zeros((len(self.parents) + 1, len(points)), np.uint8)
        for split, parent in enumerate(self.parents):
            moved = (labels[split] == parent) & second[split]
            labels[split + 1] = labels[split] + moved * np.uint8(split + 1 - parent)
        return labels[1:]


def fit(sample: Points, largest: int) -> Tree:
    """Always split the cluster with the largest total error. `sample` must be in random order.

    sample: z-scored days x 24 hours. largest: the last k. Park et al. (2019) split by the mean error
    instead.
    """
    rng = np.random.default_rng(0)
    leaves = [sample[:TREE_DAYS]]
    errors = [0.0]
    parents = []
    halves = []
    while len(leaves) < largest:
        parent = int(np.argmax(errors))
        points = leaves[parent]
        centres = _halve(points, rng)
        scores = closeness(centres, points)
        kept = points[scores[1] <= scores[0]]
        new = points[scores[1] > scores[0]]
        leaves[parent] = kept
        errors[parent] = _error(kept)
        leaves.append(new)
        errors.append(_error(new))
        parents.append(parent)
        halves.append(centres)
    return Tree(parents, np.array(halves))


def _halve(points: Points, rng: np.random.Generator) -> Floats:
    few = points[: kmeans.SEARCH_DAYS // 2]
    starts = [kmeans.spread_centres(few, 2, rng) for _ in range(kmeans.RANDOM_STARTS)]
    starts += kmeans.splits(few, few.mean(axis=0, dtype=np.float64, keepdims=True))
    (centres,), _ = kmeans.lloyd(points, [kmeans.best_of(few, starts)], steps=15)
    sizes = np.bincount(best_row(closeness(centres, points)), minlength=2)
    return centres[np.argsort(-sizes, kind="stable")]


def _error(points: Points) -> float:
    return float(np.square(points - points.mean(axis=0)).sum()) if len(points) else 0.0
