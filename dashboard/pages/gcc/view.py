"""The page's settings, and the results that they point to."""

from datetime import date
from functools import cached_property
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from core import gcc
from core.gcc import results
from core.gcc.levels import places
from core.gcc.limits import MAX_CLUSTERS
from dashboard.components.view import View

Linkage = Literal["auto", "average", "weighted", "complete", "single", "centroid", "median", "ward"]
Leaves = Literal["cluster", "group", "time"]


class GccView(View):
    lag: Annotated[int, Field(ge=0)] | None = None  # None takes BIC's
    clusters: Annotated[int, Field(ge=2, le=MAX_CLUSTERS)] = gcc.DEFAULT_CLUSTERS
    linkage: Linkage = "auto"
    distance: Literal["gcc", "euclidean"] = "gcc"
    first: date | None = None
    last: date | None = None
    only: tuple[str, ...] = ()
    daily: bool = True
    weekly: bool = True
    leaves: Leaves = "cluster"
    time: Annotated[float, Field(ge=0, lt=24)] = 12
    focus: Annotated[int, Field(ge=0)] = 0  # the selected cluster's number; 0 for none
    series: str = ""
    span: Literal["quarter", "year"] = "quarter"  # of the trend's moving mean

    @cached_property
    def selection(self) -> gcc.Selection:
        only = sorted(places(self.data).keys() & set(self.only)) if self.only else ()
        return gcc.Selection(self.first, self.last, tuple(only), (1,) * self.daily + (7,) * self.weekly)

    @cached_property
    def panel(self) -> gcc.Panel:
        return results.panel(self.data, self.selection)

    @property
    def shown_lag(self) -> int:
        return self.panel.suggested_lag if self.lag is None else min(self.lag, self.panel.max_lag)

    @cached_property
    def clustering(self) -> gcc.Clustering:
        linkage = None if self.linkage == "auto" else self.linkage
        # A command may have left one lag in the cache. Asking for lag 0 starts the jobs for all of them.
        gcc.cluster(self.data, self.selection, 0, linkage=linkage)
        lag = gcc.EUCLIDEAN if self.distance == "euclidean" else self.shown_lag
        clusters = min(self.clusters, self.panel.max_clusters)
        return gcc.cluster(self.data, self.selection, lag, clusters, linkage).anchored()

    @cached_property
    def both(self) -> tuple[gcc.Clustering, gcc.Clustering]:
        """The clusters by GCC and by Euclidean distance; the one not chosen has its usual linkage."""
        shown, by_gcc = self.clustering, self.distance == "gcc"
        other = gcc.cluster(
            self.data, self.selection, gcc.EUCLIDEAN if by_gcc else self.shown_lag, shown.count
        )
        return (shown, other.numbered_like(shown)) if by_gcc else (other.numbered_like(shown), shown)

    @property
    def time_step(self) -> float:
        """Hours between one time of day and the next."""
        return float(np.diff(np.unique(self.panel.members.minutes), append=24 * 60).min() / 60)

    @property
    def selected(self) -> int | None:
        """The selected cluster's label, if this cut has it."""
        return self.focus - 1 if 1 <= self.focus <= self.clustering.count else None

    @property
    def column(self) -> int:
        """The series whose autocorrelations are shown."""
        return int((self.panel.members.names == self.series).argmax())
