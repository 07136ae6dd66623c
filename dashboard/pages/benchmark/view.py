"""The page's settings, and the results that they point to."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from core import shapes
from core.store import Dataset
from dashboard.components.estate import EstateView
from dashboard.components.links import not_here
from dashboard.theme import METRIC, Units

Algorithm = Literal["kmeans", "bisecting", "gmm", "ward", "dbscan"]
K = Annotated[int, Field(ge=shapes.K_RANGE[0], le=shapes.K_RANGE[-1])]
MetadataField = Literal["use", "industry", "climate", "timezone", "area_m2", "eui"]


class BenchmarkView(EstateView):
    algorithm: Algorithm = "kmeans"
    k: K = shapes.DEFAULT_K
    radius: float = 0  # DBSCAN's; 0 takes the suggested one
    sector: Literal["all", "residential", "non-residential"] = "all"
    use: tuple[str, ...] = ()
    industry: tuple[str, ...] = ()
    climate: tuple[str, ...] = ()
    days: tuple[str, ...] = ()
    runner_up: bool = False
    zoom: tuple[int, ...] = ()  # the rows between which a thinned heatmap is zoomed
    field: MetadataField = "use"
    other: Algorithm = "gmm"
    other_k: K = shapes.DEFAULT_K
    standout: str = ""  # the one that is drawn

    @classmethod
    def of(cls, values: Mapping[str, Any], data: Dataset | None = None, units: Units = METRIC) -> Self:
        """As on the command line, a group may name a sector."""
        if data and shapes.names_a_sector(data, values.get("group")):
            values = {**values, "sector": values["group"]}
        return super().of(values, data, units)

    def unmet(self, values: Mapping[str, Any]) -> list[str]:
        return [
            *super().unmet(values),
            *not_here("use", self.use, self.selection.uses),
            *not_here("industry", self.industry, self.selection.industries),
            *not_here("climate", self.climate, self.selection.climates),
        ]

    @cached_property
    def selection(self) -> shapes.Selection:
        """The filters, without any value that this dataset does not have."""
        offered = shapes.choices(self.estate)
        return shapes.Selection(
            self.sector if self.sector in offered.groups else "all",
            tuple(set(self.use) & set(offered.uses)),
            tuple(set(self.industry) & set(offered.industries)),
            tuple(set(self.climate) & set(offered.climates)),
            tuple(set(self.days) & set(offered.day_types)),
        )

    @cached_property
    def clustering(self) -> shapes.Clustering:
        radius = self.radius if self.radius in shapes.RADII else None
        return shapes.clustering(self.data, self.selection, self.algorithm, self.k, radius)

    @cached_property
    def other_clustering(self) -> shapes.Clustering:
        return shapes.clustering(self.data, self.selection, self.other, self.other_k)

    @property
    def setting(self) -> str:
        """The field that this algorithm's slider sets."""
        return "k" if self.algorithm in shapes.K_ALGORITHMS else "radius"

    @property
    def clusterings(self) -> shapes.Clusterings:
        return shapes.clusterings(self.data, self.selection, self.algorithm)
