"""How well a clustering fits: the seven measures of Park et al. (2019), and the silhouette.

The definitions are those of Liu et al. (2010), "Understanding of internal clustering validation measures".
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats
from core.shapes.arrays import HOURS, Counts, Labels, Points, blocks, closeness, membership, spans, totals


@dataclass(frozen=True)
class Measure:
    title: str
    plain: str
    meaning: str
    higher_is_better: bool


MEASURES = {
    "r_squared": Measure(
        "R-squared", "Variation explained", "The share of the variation between days that is explained", True
    ),
    "silhouette": Measure(
        "Silhouette",
        "Days in the right group",
        "How much nearer a day is to its own group than to the next",
        True,
    ),
    "cohesion": Measure(
        "Cohesion", "Total misfit", "The sum of squared distances from each day to its shape", False
    ),
    "separation": Measure("Separation", "Gaps between shapes", "The sum of squares between the shapes", True),
    "calinski_harabasz": Measure(
        "Calinski-Harabasz", "Gaps against misfit", "Separation over cohesion, allowing for k", True
    ),
    "davies_bouldin": Measure(
        "Davies-Bouldin", "Overlap of groups", "How much each group overlaps its nearest rival", False
    ),
    "rmsstd": Measure(
        "RMSSTD",
        "Misfit in a typical hour",
        "The typical gap between a day and its shape, in one hour",
        False,
    ),
    "xie_beni": Measure(
        "Xie-Beni",
        "Blur of the closest two",
        "Spread in the groups over the gap between the closest two",
        False,
    ),
}


@dataclass(frozen=True)
class Spread:
    """All that the measures need to know of each cluster."""

    days: Counts
    centroids: Floats
    distance: Floats  # the sum of its days' distances to the centroid
    squared: Floats  # the sum of their squares

    def __getitem__(self, rows: slice | NDArray[np.integer]) -> "Spread":
        return Spread(self.days[rows], self.centroids[rows], self.distance[rows], self.squared[rows])


def spreads(points: Points, labels: Labels, sizes: Sequence[int]) -> list[Spread]:
    """For each of several solutions, in two shared passes over the days.

    points: z-scored days x 24 hours. labels: solution x day. sizes: each solution's number of clusters.
    """
    sums, days = totals(points, labels, sizes)
    distance, squared = np.zeros((2, len(days)))
    centroids = sums / np.maximum(days, 1)[:, None]
    for block in blocks(len(points)):
        gaps = closeness(centroids, points[block])
        gaps -= np.einsum("ij,ij->i", points[block], points[block]) / 2
        gaps *= membership(labels[:, block], sizes)
        squared += 2 * np.abs(gaps, out=gaps).sum(axis=1)
        distance += np.sqrt(2) * np.sqrt(gaps, out=gaps).sum(axis=1)
    every = Spread(days.astype(np.int64), centroids, distance, squared)
    return [every[span] for span in spans(sizes)]


def measures(spread: Spread) -> dict[str, float | None]:
    """The seven measures of clusters that are not empty; None where one is undefined."""
    k = len(spread.days)
    days = spread.days.sum()
    if k < 2:
        return dict.fromkeys(name for name in MEASURES if name != "silhouette")
    overall = spread.days @ spread.centroids / days
    cohesion = spread.squared.sum()
    separation = spread.days @ np.square(spread.centroids - overall).sum(axis=1)
    apart = np.linalg.norm(spread.centroids[:, None] - spread.centroids, axis=2)
    np.fill_diagonal(apart, np.inf)
    radius = spread.distance / spread.days
    with np.errstate(divide="ignore", invalid="ignore"):
        values = {
            "r_squared": separation / (cohesion + separation),
            "cohesion": cohesion,
            "separation": separation,
            "calinski_harabasz": separation / (k - 1) / (cohesion / (days - k)),
            "davies_bouldin": ((radius[:, None] + radius) / apart).max(axis=1).mean(),
            "rmsstd": np.sqrt(cohesion / (HOURS * (days - k))),
            "xie_beni": cohesion / (days * apart.min() ** 2),
        }
    return {name: float(value) if np.isfinite(value) else None for name, value in values.items()}


def silhouette(apart: Points, labels: Labels, k: int) -> float | None:
    """The mean silhouette (Rousseeuw, 1987), from distances between days. Labels from k up are noise."""
    member = membership(labels[None], [k])
    counts = member.sum(axis=1)
    days = np.flatnonzero(labels < k)
    if np.count_nonzero(counts) < 2:
        return None
    summed = (member @ apart)[:, days]
    own = (labels[days], np.arange(len(days)))
    others = counts[labels[days]] - 1
    inside = summed[own] / np.maximum(others, 1)
    means = np.where(counts[:, None] > 0, summed / np.maximum(counts, 1)[:, None], np.inf)
    means[own] = np.inf
    outside = means.min(axis=0)
    scores = (outside - inside) / np.maximum(inside, outside).clip(1e-12)
    return float(np.where(others > 0, scores, 0).mean())


def adjusted_rand(table: Counts) -> float:
    """Agreement of two clusterings from their cross-table (Hubert and Arabie, 1985): 1 same, 0 chance."""

    def pairs(counts: Counts) -> float:
        return float((counts * (counts - 1.0)).sum() / 2)

    left = pairs(table.sum(axis=1))
    right = pairs(table.sum(axis=0))
    chance = left * right / max(pairs(table.sum()), 1)
    most = (left + right) / 2
    return (pairs(table) - chance) / (most - chance) if most > chance else 1.0


def elbow(explained: Sequence[float]) -> tuple[int, str]:
    """The k after which more clusters explain little, and why, from R-squared at k = 2, 3, ..."""
    curve = np.array([0.0, *explained])
    above_the_chord = curve - np.linspace(0, curve[-1], len(curve))
    k = int(above_the_chord[1:].argmax()) + 2
    reason = f"{k} shapes explain {curve[k - 1]:.0%} of the variation between days"
    if k == len(curve):
        return k, f"{reason}."
    last, further = 100 * np.diff(curve)[k - 2 : k]
    outlook = f"one more would add only {further:.1f}" if further > 0 else "one more would add nothing"
    return k, f"{reason}. The last of them adds {last:.1f} points, and {outlook}."
