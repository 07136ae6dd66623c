"""K-means (Lloyd, 1982) for every k at once: search on a small sample, polish on a large one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.shapes.arrays import Labels, Points, best_row, blocks, closeness, spans, totals

SEARCH_DAYS = 10_000
RANDOM_STARTS = 4
SETTLED = 5e-4  # a solution is left alone once no centre moves further, in any hour


@dataclass(frozen=True)
class NearestCentre:
    solutions: list[Floats]  # for each k, its centre x hour

    @property
    def sizes(self) -> list[int]:
        return [len(centres) for centres in self.solutions]

    def label(self, points: Points) -> Labels:
        scores = closeness(np.concatenate(self.solutions), points)
        return np.array([best_row(scores[span]) for span in spans(self.sizes)])


def fit(sample: Points, largest: int) -> NearestCentre:
    """Solutions for k = 2 to `largest`. `sample` must be in random order.

    sample: z-scored days x 24 hours. By Lloyd's algorithm; see docs/methods/load-shapes.md.
    """
    solutions = search(sample[:SEARCH_DAYS], largest)
    for days, steps in ((5 * SEARCH_DAYS, 20), (len(sample), 12)):
        solutions, _ = lloyd(sample[:days], solutions, steps)
    return NearestCentre(solutions)


def search(points: Points, largest: int) -> list[Floats]:
    """For each k, the best of some random starts and of each split of the solution for k - 1."""
    rng = np.random.default_rng(0)
    solutions = [points.mean(axis=0, dtype=np.float64, keepdims=True)]
    for k in range(2, largest + 1):
        starts = [spread_centres(points, k, rng) for _ in range(RANDOM_STARTS)]
        solutions.append(best_of(points, starts + splits(points, solutions[-1])))
    return solutions[1:]


def best_of(points: Points, starts: Sequence[Floats]) -> Floats:
    """Run every start a little, and the two most promising to the end."""
    solutions, errors = lloyd(points, starts, steps=8)
    solutions, errors = lloyd(points, [solutions[i] for i in np.argsort(errors)[:2]], steps=25)
    return solutions[int(np.argmin(errors))]


def lloyd(points: Points, starts: Sequence[Floats], steps: int) -> tuple[list[Floats], Floats]:
    """Improve several solutions in the same passes; also their sums of squared errors."""
    solutions = list(starts)
    explained = np.zeros(len(starts))
    moving = list(range(len(starts)))
    for _ in range(steps):
        if not moving:
            break
        assigned = _assign(points, [solutions[i] for i in moving])
        for i, (sums, counts) in zip(moving.copy(), assigned, strict=True):
            means = np.where(counts[:, None] > 0, sums / np.maximum(counts, 1)[:, None], solutions[i])
            if np.abs(means - solutions[i]).max() < SETTLED:
                moving.remove(i)
            solutions[i] = means
            explained[i] = np.vdot(sums, means)
    return solutions, np.einsum("ij,ij->i", points, points).sum(dtype=np.float64) - explained


def spread_centres(points: Points, k: int, rng: np.random.Generator) -> Floats:
    """k-means++ (Arthur and Vassilvitskii, 2007): draw each centre far from the earlier ones."""
    norms = np.einsum("ij,ij->i", points, points)
    chosen = [int(rng.integers(len(points)))]
    nearest = np.full(len(points), np.inf)
    while len(chosen) < k:
        distances = norms - 2 * closeness(points[chosen[-1:]], points)[0]
        nearest = np.minimum(nearest, distances.clip(0))
        odds = nearest.cumsum()
        chosen.append(int(np.searchsorted(odds, rng.random() * odds[-1])))
    return points[chosen].astype(np.float64)


def splits(points: Points, centres: Floats) -> list[Floats]:
    """Starts with one centre more: each cluster in turn is cut across its widest direction."""
    labels = best_row(closeness(centres, points))
    starts = []
    for cluster, centre in enumerate(centres):
        offsets = points[labels == cluster] - centre
        variances, directions = np.linalg.eigh(offsets.T @ offsets / max(len(offsets), 1))
        step = directions[:, -1] * np.sqrt(abs(variances[-1]))
        starts.append(np.vstack([np.delete(centres, cluster, 0), centre - step, centre + step]))
    return starts


def _assign(points: Points, solutions: list[Floats]) -> list[tuple[Floats, Floats]]:
    """For each solution, the sum and the number of the days nearest to each centre."""
    model = NearestCentre(solutions)
    labels = np.hstack([model.label(points[block]) for block in blocks(len(points))])
    sums, counts = totals(points, labels, model.sizes)
    return [(sums[span], counts[span]) for span in spans(model.sizes)]
