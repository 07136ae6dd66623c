"""One cut of one tree: what the sliders select. Everything here reads cached results and fits nothing."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from core.arrays import Floats, Ints
from core.errors import InputError
from core.gcc import results
from core.gcc.describe import Patterns, cluster_names, patterns
from core.gcc.grouping import Grouping
from core.gcc.panel import Panel
from core.gcc.results import EUCLIDEAN, Hierarchy, Lag
from core.gcc.selection import Selection
from core.gcc.trees import LINKAGES, square
from core.gcc.validation import adjusted_rand, renumbered_like
from core.store import Dataset

DEFAULT_CLUSTERS = 5
ALONE = "Moving alone"


@dataclass(frozen=True)
class Clustering:
    dataset: Dataset
    selection: Selection
    panel: Panel
    lag: Lag
    linkage: str
    hierarchy: Hierarchy
    partition: Ints
    """Each series' cluster, from 0. A series that moves alone is a cluster of its own."""
    grouping: Grouping | None = None
    """Set where the clusters are the groups that are closer than chance, rather than a cut."""

    @property
    def alone(self) -> int | None:
        """The one label that all series in no group share; None for a cut."""
        return len(self.grouping.branches) if self.grouping else None

    @cached_property
    def labels(self) -> Ints:
        """The partition, with all series that move alone under the last label."""
        return self.partition if self.alone is None else np.minimum(self.partition, self.alone)

    @property
    def groups(self) -> list[list[str]]:
        """The series of each group that is closer than chance, the closest first; own movement only."""
        found = self.hierarchy.grouping.groups if self.hierarchy.grouping else ()
        return [self.panel.members.names[group.columns].tolist() for group in found]

    @property
    def count(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.labels)

    @property
    def silhouette(self) -> float:
        if self.grouping:
            return float(self.grouping.silhouettes.mean())
        return float(self.hierarchy.silhouettes[self.count - 2])

    @property
    def noun(self) -> str:
        return "building" if self.dataset.kind == "meters" else "region"

    @property
    def unit(self) -> str:
        """What one series is called."""
        return "time slot" if self.panel.members.has_times else self.noun

    @cached_property
    def names(self) -> tuple[str, ...]:
        names = cluster_names(self.panel.members, self.labels, self.noun)
        return tuple(ALONE if label == self.alone else name for label, name in enumerate(names))

    @property
    def distances(self) -> Floats:
        """The condensed matrix. It is large, so it is read only when asked for."""
        return results.distances(self.dataset, self.selection, self.lag)

    @property
    def series_silhouettes(self) -> Floats:
        if self.grouping:
            return self.grouping.silhouettes
        widths: Floats = self.hierarchy.series_silhouettes[self.count - 2].astype(float)
        return widths

    def assignments(self) -> pd.DataFrame:
        """Return each series' cluster, from 1."""
        return pd.DataFrame({"series": self.panel.members.names, "cluster": self.partition + 1})

    def distance_table(self) -> pd.DataFrame:
        """Return the square matrix, after a first column of names."""
        names = self.panel.members.names
        table = pd.DataFrame(square(self.distances), columns=names)
        table.insert(0, "series", names, allow_duplicates=True)
        return table

    @cached_property
    def patterns(self) -> Patterns:
        return patterns(self.panel, self.labels)

    @cached_property
    def stability(self) -> Floats:
        """The adjusted Rand index between these clusters and those found in the same way at each lag."""
        forest = results.forest(self.dataset, self.selection, self.linkage)
        partitions = (
            grouping.partition if grouping and self.grouping else tree.cut(self.count)
            for tree, grouping in forest
        )
        return np.array([adjusted_rand(self.partition, partition) for partition in partitions])

    def numbered_like(self, other: "Clustering") -> "Clustering":
        """Return this cut with the numbers of the clusters in `other` that it overlaps most."""
        if self.grouping:
            return self
        return replace(self, partition=renumbered_like(self.partition, other.partition))


def cluster(
    dataset: Dataset,
    selection: Selection | None = None,
    lag: Lag | Literal["auto"] = "auto",
    clusters: int | None = None,
    linkage: str | None = None,
) -> Clustering:
    """Cluster a regions or meters dataset. See docs/methods/gcc.md.

    lag: the days of delay to allow; "auto" takes the suggested one, and EUCLIDEAN swaps the distance.
    clusters: how many to cut the tree into. By default the thesis's procedure takes five, and own movement
    the groups that are closer than chance.
    linkage: one of LINKAGES; by default the thesis's, average for GCC and Ward for the Euclidean distance.
    """
    linkage = linkage or ("ward" if lag is EUCLIDEAN else "average")
    if linkage not in LINKAGES:
        raise InputError(f"There is no linkage called {linkage!r}.", f"Choose from {', '.join(LINKAGES)}.")
    selection = (selection or Selection()).for_dataset(dataset)
    panel = results.panel(dataset, selection)
    if clusters is not None and not 2 <= clusters <= panel.max_clusters:
        raise InputError(
            f"{len(panel.members):,} series cannot be cut into {clusters} clusters here.",
            f"Choose from 2 to {panel.max_clusters}.",
        )
    chosen = panel.suggested_lag if lag == "auto" else lag
    hierarchy = results.hierarchy(dataset, selection, chosen, linkage)
    if clusters is None and (grouping := hierarchy.grouping):
        return Clustering(dataset, selection, panel, chosen, linkage, hierarchy, grouping.partition, grouping)
    clusters = clusters or min(DEFAULT_CLUSTERS, panel.max_clusters)
    # Numbered like the default tree's clusters, so that colours outlast a change of lag or linkage.
    default = results.hierarchy(dataset, selection, panel.suggested_lag, "average").tree
    partition = renumbered_like(hierarchy.tree.cut(clusters), default.cut(clusters))
    return Clustering(dataset, selection, panel, chosen, linkage, hierarchy, partition)
