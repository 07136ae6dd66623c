"""How good a cut is, and how far two cuts agree."""

from collections.abc import Iterable

import numpy as np

from core.arrays import Floats, Ints
from core.gcc.trees import Tree, square


def silhouettes(distances: Floats, tree: Tree, cuts: Iterable[Ints]) -> Floats:
    """Return Rousseeuw's silhouette (cuts, series) for each of `cuts`.

    distances: condensed. cuts: the leaf positions at which clusters start, as `Tree.bounds` gives them.
    Clusters are runs of leaves, so one running sum of the ordered matrix serves every cut.
    """
    count = len(tree.order)
    running = np.zeros((count + 1, count))
    np.cumsum(square(distances)[tree.order], axis=0, out=running[1:])
    leaf = np.argsort(tree.order)
    return np.array([_silhouette(running, bounds, leaf) for bounds in cuts])


def _silhouette(running: Floats, bounds: Ints, leaf: Ints) -> Floats:
    sizes = np.diff(bounds)
    means = np.diff(running[bounds], axis=0) / sizes[:, None]
    own = np.searchsorted(bounds, leaf, side="right") - 1
    series = np.arange(len(leaf))
    within = means[own, series] * sizes[own] / np.maximum(sizes[own] - 1, 1)
    means[own, series] = np.inf
    nearest = means.min(axis=0)
    scale = np.maximum(within, nearest)
    defined = (sizes[own] > 1) & (scale > 0) & np.isfinite(scale)  # a lone cluster has no nearest
    widths: Floats = np.divide(nearest - within, scale, out=np.zeros(len(leaf)), where=defined)
    return widths


def overlap(a: Ints, b: Ints) -> Ints:
    """Count the series in each pair of groups, both numbered from 0."""
    table = np.zeros((a.max() + 1, b.max() + 1), dtype=np.int64)
    np.add.at(table, (a, b), 1)
    return table


def adjusted_rand(a: Ints, b: Ints) -> float:
    """Return Hubert and Arabie's index: 1 for the same groups, about 0 for chance.

    The stability chart needs it 41 times per slider move, which scikit-learn's checks make slow.
    """
    table = overlap(a, b)
    both, in_a, in_b, total = (
        float(np.sum(n * (n - 1)) / 2) for n in (table, table.sum(1), table.sum(0), table.sum())
    )
    chance = in_a * in_b / total
    best = (in_a + in_b) / 2
    return (both - chance) / (best - chance) if best > chance else 1.0


def renumbered_like(labels: Ints, reference: Ints) -> Ints:
    """Renumber clusters so that as many series as possible keep their number in `reference`.

    labels, reference: each series' cluster from 0, with equally many clusters.
    """
    from scipy.optimize import linear_sum_assignment

    numbers: Ints = linear_sum_assignment(overlap(labels, reference), maximize=True)[1]
    return numbers[labels]
