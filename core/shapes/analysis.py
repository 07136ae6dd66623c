"""The load-shape analysis of a dataset. One job computes all of it; everything else reads."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from core import meters
from core.errors import InputError
from core.runtime.cache import cached
from core.shapes.algorithms import ALGORITHMS, K_ALGORITHMS, K_RANGE
from core.shapes.arrays import Counts
from core.shapes.fitting import Study
from core.shapes.peers import PeerTest, peer_tests
from core.shapes.profiles import read_profiles, z_score
from core.shapes.results import NONE, Cluster, Clustering, Clusterings
from core.shapes.selection import EVERYTHING, Selection
from core.store import Dataset

DEFAULT_K = 3


@dataclass(frozen=True)
class Overview:
    """Every algorithm at every k, for the Tufte grid and the validation curves."""

    grid: dict[str, dict[float, tuple[Cluster, ...]]]  # by algorithm, then by k
    y_range: tuple[float, float]  # of all centroids
    curves: pd.DataFrame  # `algorithm`, `k`, and a column for each of MEASURES


@cached(reads=meters.READS, slow=True)
def clusterings(
    dataset: Dataset, selection: Selection = EVERYTHING, algorithm: str = "kmeans"
) -> Clusterings:
    """An algorithm at every k or radius, and the one that is suggested.

    dataset: of meters, perhaps narrowed by `meters.within`. algorithm: a key of ALGORITHMS. After Park et
    al. (2019).
    """
    if algorithm not in ALGORITHMS:
        raise InputError(f"There is no algorithm “{algorithm}”", f"Choose from: {', '.join(ALGORITHMS)}")
    return Study(read_profiles(dataset, selection)).clusterings(algorithm)


@clusterings.sweep
def every_algorithm(dataset: Dataset, selection: Selection) -> Iterator[tuple[dict[str, Any], Clusterings]]:
    """Fit all algorithms on one reading of the days."""
    study = Study(read_profiles(dataset, selection))
    for algorithm in ALGORITHMS:
        yield {"algorithm": algorithm}, study.clusterings(algorithm)
    overview(dataset, selection)


def clustering(
    dataset: Dataset,
    selection: Selection = EVERYTHING,
    algorithm: str = "kmeans",
    k: int | None = None,
    radius: float | None = None,
) -> Clustering:
    """One clustering. DBSCAN reads `radius` (by default the suggested one), and the others read `k`.

    algorithm: a key of ALGORITHMS. k: 2 to 10; by default 3, or 2 where the days allow no more.
    radius: one of RADII, a distance between z-scored days. After Park et al. (2019).
    """
    if k is not None and k not in K_RANGE:
        raise InputError(f"k cannot be {k}", f"Choose a k from {K_RANGE[0]} to {K_RANGE[-1]}")
    found = clusterings(dataset, selection, algorithm)
    if algorithm not in K_ALGORITHMS:
        if radius is not None and radius not in found.by_setting:
            offered = ", ".join(f"{radius:g}" for radius in found.by_setting)
            raise InputError(f"There is no radius {radius:g}", f"Choose from: {offered}")
        return found.by_setting[radius or found.suggested]
    largest = max(found.by_setting)
    if k is not None and k > largest:
        raise InputError(
            f"{k} shapes cannot be found among only {largest} different days",
            f"Choose a k of {largest} or less, remove a filter, or import more days",
        )
    return found.by_setting[k or min(DEFAULT_K, largest)]


@cached(reads=meters.READS)
def overview(dataset: Dataset, selection: Selection = EVERYTHING) -> Overview:
    """Return the shapes and the measures of fit of every algorithm that has a k, at each k."""
    grid = {algorithm: clusterings(dataset, selection, algorithm).by_setting for algorithm in K_ALGORITHMS}
    cells = [cell for row in grid.values() for cell in row.values()]
    centroids = np.array([cluster.centroid for cell in cells for cluster in cell.clusters])
    curves = pd.DataFrame(
        [{"algorithm": cell.algorithm, "k": cell.setting, **cell.metrics} for cell in cells]
    )
    shown = {name: {k: cell.clusters for k, cell in row.items()} for name, row in grid.items()}
    return Overview(shown, (float(centroids.min()), float(centroids.max())), curves)


def peer_test(dataset: Dataset, selection: Selection = EVERYTHING, k: int = DEFAULT_K) -> PeerTest:
    """Shape groups from K-means against use types, on held-out weeks.

    k: the number of shapes. Scores are shares of variance; see "Which peers are better?" in the method's
    page.
    """
    return _peer_tests(dataset, selection).get(k, PeerTest(None, None))


@cached(reads=meters.READS, slow=True)
def _peer_tests(dataset: Dataset, selection: Selection) -> dict[int, PeerTest]:
    return peer_tests(read_profiles(dataset, selection))


def day_labels(clustering: Clustering, days: meters.Days) -> Counts:
    """For each of a building's days, its place in `clustering.clusters`; NONE if incomplete or flat."""
    complete = np.flatnonzero(days.complete)
    shapes, shaped = z_score(days.hourly[complete])
    labels = np.full(len(days.dates), NONE)
    labels[complete[shaped]] = clustering.label(shapes)
    return labels
