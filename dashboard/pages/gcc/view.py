"""The page's settings, and the results that they point to."""

from collections.abc import Mapping
from datetime import date
from functools import cached_property
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from core import gcc
from core.gcc import results
from core.gcc.levels import places
from core.gcc.limits import MAX_CLUSTERS
from dashboard.components.estate import EstateView
from dashboard.components.links import not_here
from dashboard.components.view import address

Linkage = Literal["auto", "average", "weighted", "complete", "single", "centroid", "median", "ward"]
Leaves = Literal["cluster", "group", "time"]


class GccView(EstateView):
    method: Literal["own", "thesis"] | None = None  # None takes the dataset's usual one
    lag: Annotated[int, Field(ge=0)] | None = None  # None takes the suggested one
    clusters: Annotated[int, Field(ge=2, le=MAX_CLUSTERS)] | None = None  # None takes the method's own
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

    def unmet(self, values: Mapping[str, Any]) -> list[str]:
        what = "building" if self.data.kind == "meters" else "region"
        return super().unmet(values) + not_here(what, self.only, self.places)

    @cached_property
    def places(self) -> dict[str, str]:
        return places(self.data)

    @cached_property
    def selection(self) -> gcc.Selection:
        only = tuple(sorted(self.places.keys() & set(self.only))) if self.only else ()
        differences = (1,) * self.daily + (7,) * self.weekly
        return gcc.Selection(self.first, self.last, only, differences, self.method).for_dataset(self.data)

    @property
    def shows_groups(self) -> bool:
        return self.selection.method == "own" and self.clusters is None

    def address_with(self, **changes: Any) -> str:
        """A link that opens this view anew, with some settings changed, or removed by None."""
        values = self.model_dump(mode="json", exclude_defaults=True) | changes
        return address("gcc", **{name: value for name, value in values.items() if value is not None})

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
        clusters = self.clusters and min(self.clusters, self.panel.max_clusters)
        return gcc.cluster(self.data, self.selection, lag, clusters, linkage)

    @cached_property
    def both(self) -> tuple[gcc.Clustering, gcc.Clustering]:
        """The clusters by GCC and by Euclidean distance; the one not chosen has its usual linkage."""
        shown = self.clustering
        by_gcc = self.distance == "gcc"
        lag = gcc.EUCLIDEAN if by_gcc else self.shown_lag
        other = gcc.cluster(self.data, self.selection, lag, None if shown.grouping else shown.count)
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
