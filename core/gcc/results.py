"""The cached results that pages, the command line and notebooks share.

Wherever a lag is asked for, EUCLIDEAN in its place selects the Euclidean distance. A lag is in days, and a
selection has its method settled, as `Selection.for_dataset` returns it.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints
from core.gcc import trees
from core.gcc.chance import Chance, chance_levels
from core.gcc.grouping import Grouping, grouping
from core.gcc.groups import find_groups
from core.gcc.levels import READS, read_levels
from core.gcc.panel import Panel, build_panel
from core.gcc.selection import Selection
from core.gcc.stationarity import Correlogram, correlogram, dickey_fuller
from core.gcc.validation import silhouettes
from core.runtime.cache import cached
from core.runtime.progress import progress
from core.store import Dataset

EUCLIDEAN = None
MOST_SAMPLED = 192  # a larger picture slows the lag slider, and shows no more structure
Lag = int | None
Sweep = Iterator[tuple[dict[str, Lag], Any]]


@dataclass(frozen=True)
class Hierarchy:
    tree: trees.Tree
    silhouettes: Floats
    """The mean silhouette for 2, 3, 4... clusters."""
    series_silhouettes: Floats
    """(cuts, series)"""
    sample: Ints
    """At most `MOST_SAMPLED` series, evenly spaced along the leaves."""
    sample_distances: NDArray[np.float32]
    """The square matrix of those, so that a picture need not read the whole."""
    grouping: Grouping | None
    """The branches that are closer than chance; for own movement only."""

    @property
    def best_clusters(self) -> int:
        return int(self.silhouettes.argmax()) + 2


@dataclass(frozen=True)
class Coordinates:
    points: Floats
    """(series, 2)"""
    shares: Floats


@dataclass(frozen=True)
class Stationarity:
    """Each series' Dickey-Fuller p-value."""

    before: Floats
    after: Floats


@cached(reads=READS, slow=True)
def panel(dataset: Dataset, selection: Selection) -> Panel:
    """Return the days × series table: all chosen regions, or as many buildings as pay their way."""
    progress("Lining up the series", 0.0)
    levels = read_levels(dataset, selection.only)
    return build_panel(levels, selection.for_dataset(dataset), keep_all=dataset.kind == "regions")


@cached(reads=READS, slow=True)
def distances(dataset: Dataset, selection: Selection, lag: Lag) -> Floats:
    """Return the condensed distance matrix.

    GCC distances run from 0 to 1 (Alonso and Peña); Euclidean ones are in standard deviations.
    """
    from core.gcc.distance import gcc_distances

    scores = panel(dataset, selection).scores
    return trees.euclidean_distances(scores) if lag is EUCLIDEAN else gcc_distances(scores, [lag])[0]


@distances.sweep
def _distances_at_every_lag(dataset: Dataset, selection: Selection) -> Sweep:
    from core.gcc.distance import gcc_distances

    table = panel(dataset, selection)
    euclidean = trees.euclidean_distances(table.scores)
    for lag, row in enumerate(gcc_distances(table.scores, range(table.max_lag + 1))):
        yield {"lag": lag}, row.copy()  # a view would keep every lag in memory
    yield {"lag": EUCLIDEAN}, euclidean


@cached(reads=READS, slow=True)
def chance(dataset: Dataset, selection: Selection, lag: int) -> Chance:
    """Return how close unrelated series come at a lag in days."""
    return chance_levels(panel(dataset, selection).scores, [lag])[0]


@chance.sweep
def _chance_at_every_lag(dataset: Dataset, selection: Selection) -> Sweep:
    table = panel(dataset, selection)
    for lag, levels in enumerate(chance_levels(table.scores, range(table.max_lag + 1))):
        yield {"lag": lag}, levels


@cached(reads=READS, slow=True)
def hierarchy(dataset: Dataset, selection: Selection, lag: Lag, linkage: str) -> Hierarchy:
    """Return the tree, and the silhouette of each way to cut it.

    linkage: one of `trees.LINKAGES`.
    """
    between = distances(dataset, selection, lag)
    tree = trees.grow_tree(between, linkage)
    cuts = map(tree.bounds, range(2, panel(dataset, selection).max_clusters + 1))
    widths = silhouettes(between, tree, cuts)
    sample = tree.order[:: -(-len(tree.order) // MOST_SAMPLED)]
    sampled = trees.square(between)[np.ix_(sample, sample)].astype(np.float32)
    grouped = _grouping(dataset, selection, lag, tree) if selection.method == "own" else None
    return Hierarchy(tree, widths.mean(axis=1), widths.astype(np.float32), sample, sampled, grouped)


def _grouping(dataset: Dataset, selection: Selection, lag: Lag, tree: trees.Tree) -> Grouping:
    """The Euclidean distance compares the same days, so its branches are judged at lag 0."""
    table = panel(dataset, selection)
    days = lag or 0
    levels = chance(dataset, selection, days)
    found = find_groups(table.scores, distances(dataset, selection, days), tree, levels, days)
    return grouping(found, table, tree, distances(dataset, selection, lag))


@hierarchy.sweep
def _hierarchy_at_every_lag(dataset: Dataset, selection: Selection, linkage: str) -> Sweep:
    distances.sweep_for(dataset, selection, 0)  # all lags at once cost little more than one
    if selection.method == "own":
        chance.sweep_for(dataset, selection, 0)
    yield from _every_lag("Growing a tree for every lag", hierarchy, dataset, selection, linkage)
    forest(dataset, selection, linkage)


@cached(reads=READS)
def forest(dataset: Dataset, selection: Selection, linkage: str) -> list[tuple[trees.Tree, Grouping | None]]:
    """Return the tree and its groups at each lag from 0."""
    lags = range(panel(dataset, selection).max_lag + 1)
    grown = (hierarchy(dataset, selection, lag, linkage) for lag in lags)
    return [(each.tree, each.grouping) for each in grown]


@cached(reads=READS, slow=True)
def cophenetic_by_linkage(dataset: Dataset, selection: Selection, lag: Lag) -> dict[str, float]:
    """Return how faithfully each of the seven linkages keeps the distances."""
    between = distances(dataset, selection, lag)
    return {linkage: trees.grow_tree(between, linkage).cophenetic for linkage in trees.LINKAGES}


@cophenetic_by_linkage.sweep
def _cophenetic_at_every_lag(dataset: Dataset, selection: Selection) -> Sweep:
    return _every_lag("Comparing the linkages", cophenetic_by_linkage, dataset, selection)


@cached(reads=READS, slow=True)
def coordinates(dataset: Dataset, selection: Selection, lag: Lag) -> Coordinates:
    """Return the first two principal coordinates."""
    return Coordinates(*trees.principal_coordinates(distances(dataset, selection, lag)))


@coordinates.sweep
def _coordinates_at_every_lag(dataset: Dataset, selection: Selection) -> Sweep:
    return _every_lag("Laying the series out in a plane", coordinates, dataset, selection)


@cached(reads=READS, slow=True)
def stationarity(dataset: Dataset, selection: Selection) -> Stationarity:
    """Test every series before and after differencing."""
    table = panel(dataset, selection)
    return Stationarity(dickey_fuller(table.levels), dickey_fuller(table.scores))


@cached(reads=READS, slow=True)
def correlograms(dataset: Dataset, selection: Selection, column: int) -> tuple[Correlogram, Correlogram]:
    """Return one series' autocorrelations before and after differencing.

    column: its place in the panel.
    """
    table = panel(dataset, selection)
    return correlogram(table.levels[:, column]), correlogram(table.scores[:, column])


def _every_lag(
    step: str, result: Callable[..., Any], dataset: Dataset, selection: Selection, *rest: str
) -> Sweep:
    lags = [*range(panel(dataset, selection).max_lag + 1), EUCLIDEAN]
    for done, lag in enumerate(lags):
        progress(step, done / len(lags))
        yield {"lag": lag}, result(dataset, selection, lag, *rest)
