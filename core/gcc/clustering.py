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
from core.gcc.panel import Panel, Selection
from core.gcc.results import EUCLIDEAN, Hierarchy, Lag
from core.gcc.trees import LINKAGES, square
from core.gcc.validation import adjusted_rand, renumbered_like
from core.store import Dataset

DEFAULT_CLUSTERS = 5


@dataclass(frozen=True)
class Clustering:
    dataset: Dataset
    selection: Selection
    panel: Panel
    lag: Lag
    linkage: str
    hierarchy: Hierarchy
    labels: Ints
    """Each series' cluster, from 0."""

    @property
    def count(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.labels)

    @property
    def silhouette(self) -> float:
        return float(self.hierarchy.silhouettes[self.count - 2])

    @property
    def noun(self) -> str:
        return "building" if self.dataset.kind == "meters" else "region"

    @cached_property
    def names(self) -> tuple[str, ...]:
        return cluster_names(self.panel.members, self.labels, self.noun)

    @property
    def distances(self) -> Floats:
        """The condensed matrix. It is large, so it is read only when asked for."""
        return results.distances(self.dataset, self.selection, self.lag)

    @property
    def series_silhouettes(self) -> Floats:
        widths: Floats = self.hierarchy.series_silhouettes[self.count - 2].astype(float)
        return widths

    def assignments(self) -> pd.DataFrame:
        """Return each series' cluster, from 1."""
        return pd.DataFrame({"series": self.panel.members.names, "cluster": self.labels + 1})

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
        """The adjusted Rand index between this cut and the same cut at each lag from 0."""
        forest = results.forest(self.dataset, self.selection, self.linkage)
        return np.array([adjusted_rand(self.labels, tree.cut(self.count)) for tree in forest])

    def anchored(self) -> "Clustering":
        """Number the clusters like the default tree's, so that colours outlast a change of lag or linkage."""
        return self.numbered_like(cluster(self.dataset, self.selection, clusters=self.count))

    def numbered_like(self, other: "Clustering") -> "Clustering":
        return replace(self, labels=renumbered_like(self.labels, other.labels))


def cluster(
    dataset: Dataset,
    selection: Selection | None = None,
    lag: Lag | Literal["auto"] = "auto",
    clusters: int | None = None,
    linkage: str | None = None,
) -> Clustering:
    """Cluster a regions or meters dataset. The lag "auto" is BIC's, and EUCLIDEAN swaps the distance.

    The linkage is by default the thesis's: average for GCC, and Ward for the Euclidean distance.
    """
    linkage = linkage or ("ward" if lag is EUCLIDEAN else "average")
    if linkage not in LINKAGES:
        raise InputError(f"There is no linkage called {linkage!r}.", f"Choose from {', '.join(LINKAGES)}.")
    selection = selection or Selection()
    panel = results.panel(dataset, selection)
    clusters = min(DEFAULT_CLUSTERS, panel.max_clusters) if clusters is None else clusters
    if not 2 <= clusters <= panel.max_clusters:
        raise InputError(
            f"{len(panel.members):,} series cannot be cut into {clusters} clusters here.",
            f"Choose from 2 to {panel.max_clusters}.",
        )
    chosen = panel.suggested_lag if lag == "auto" else lag
    hierarchy = results.hierarchy(dataset, selection, chosen, linkage)
    labels = hierarchy.tree.cut(clusters)
    return Clustering(dataset, selection, panel, chosen, linkage, hierarchy, labels)
