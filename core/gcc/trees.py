"""Hierarchical clustering of a condensed distance matrix."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints

LINKAGES = ("average", "weighted", "complete", "single", "centroid", "median", "ward")


@dataclass(frozen=True)
class Tree:
    """A dendrogram laid out left to right. A cluster is always a run of neighbouring leaves."""

    order: Ints
    """The series at each leaf position."""
    spans: Ints
    """For each merge, first to last: its first leaf, its right branch's first leaf, and its end."""
    heights: Floats
    children: Ints
    """The left and right node of each merge; as in SciPy, merge m is node `len(order) + m`."""
    cophenetic: float
    """Correlation between the distances and the heights at which the tree joins each pair."""

    def bounds(self, clusters: int) -> Ints:
        """Return the leaf positions at which the clusters start, and the end of the last."""
        return np.sort(np.append(self._undone(clusters)[:, 1], [0, len(self.order)]))

    def runs(self, partition: Ints) -> Ints:
        """Return the `bounds` of any clusters that are runs of leaves, given each series' cluster."""
        return np.flatnonzero(np.diff(partition[self.order], prepend=-1, append=-1))

    def cut(self, clusters: int) -> Ints:
        """Number each series' cluster from 0. At a split, the larger part keeps its number."""
        by_leaf = np.zeros(len(self.order), dtype=np.int64)
        for new, (first, middle, end) in enumerate(self._undone(clusters), start=1):
            smaller = slice(first, middle) if middle - first < end - middle else slice(middle, end)
            by_leaf[smaller] = new
        labels = np.empty_like(by_leaf)
        labels[self.order] = by_leaf
        return labels

    def cut_height(self, clusters: int) -> float:
        """Return the height midway between the last merge kept and the first undone."""
        heights = np.append(0.0, self.heights)
        return float(heights[len(heights) - clusters :][:2].mean())

    def _undone(self, clusters: int) -> Ints:
        return self.spans[::-1][: clusters - 1]


def grow_tree(distances: Floats, linkage: str) -> Tree:
    """Cluster bottom-up with one of LINKAGES.

    distances: condensed, in SciPy's order. The tree's heights are in their unit.
    """
    from scipy.cluster import hierarchy

    merges = hierarchy.linkage(distances, linkage)
    children, spans, order = _lay_out(merges[:, :2].astype(np.int64).tolist())
    return Tree(order, spans, merges[:, 2], children, _correlation(hierarchy.cophenet(merges), distances))


def _lay_out(merges: list[list[int]]) -> tuple[Ints, Ints, Ints]:
    """Put the branch with the earlier series on the left, so that similar trees look alike."""
    leaves = len(merges) + 1
    size = [1] * leaves
    total = list(range(leaves))
    for pair in merges:
        pair.sort(key=lambda node: total[node] / size[node])
        size.append(size[pair[0]] + size[pair[1]])
        total.append(total[pair[0]] + total[pair[1]])
    first = [0] * len(size)
    for node in range(len(size) - 1, leaves - 1, -1):
        left, right = merges[node - leaves]
        first[left] = first[node]
        first[right] = first[node] + size[left]
    spans = [(first[a], first[b], first[b] + size[b]) for a, b in merges]
    return np.array(merges), np.array(spans), np.argsort(first[:leaves])


def _correlation(a: Floats, b: Floats) -> float:
    """Pearson's r; 1 where all distances are equal, as any tree then reproduces them."""
    return float(np.corrcoef(a, b)[0, 1]) if np.ptp(a) > 0 and np.ptp(b) > 0 else 1.0


def square(distances: Floats) -> Floats:
    """Return the symmetric matrix of a condensed one."""
    from scipy.spatial.distance import squareform

    matrix: Floats = squareform(distances, checks=False)
    return matrix


def euclidean_distances(scores: Floats) -> Floats:
    """Return the condensed Euclidean distances between the columns of (days, series)."""
    from scipy.spatial.distance import pdist

    distances: Floats = pdist(np.ascontiguousarray(scores.T))
    return distances


def principal_coordinates(distances: Floats) -> tuple[Floats, Floats]:
    """Return Gower's first two coordinates (series, 2) and each one's share of the variation.

    distances: condensed. The coordinates are in their unit.
    """
    from scipy.linalg import eigh

    inner = -0.5 * square(distances) ** 2
    inner -= inner.mean(axis=0)
    inner -= inner.mean(axis=1, keepdims=True)
    values, vectors = eigh(inner, subset_by_index=[len(inner) - 2, len(inner) - 1])
    values = np.maximum(values[::-1], 0)
    vectors = vectors[:, ::-1]
    # An axis's sign is arbitrary: fix it, or the picture flips from one lag to the next.
    signs = np.where(np.arange(len(inner)) @ vectors < 0, -1, 1)
    return vectors * signs * np.sqrt(values), values / (np.trace(inner) or 1.0)
