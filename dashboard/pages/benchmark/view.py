"""The page's settings, and the results that they point to."""

from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field

from core import shapes
from dashboard.components.view import View

Algorithm = Literal["kmeans", "bisecting", "gmm", "ward", "dbscan"]
K = Annotated[int, Field(ge=shapes.K_RANGE[0], le=shapes.K_RANGE[-1])]
MetadataField = Literal["use", "industry", "climate", "timezone", "area_m2", "eui"]


class BenchmarkView(View):
    algorithm: Algorithm = "kmeans"
    k: K = shapes.DEFAULT_K
    radius: float = 0  # DBSCAN's; 0 takes the suggested one
    group: Literal["all", "residential", "non-residential"] = "all"
    use: tuple[str, ...] = ()
    industry: tuple[str, ...] = ()
    climate: tuple[str, ...] = ()
    days: tuple[str, ...] = ()
    runner_up: bool = False
    zoom: tuple[int, ...] = ()  # the rows between which a thinned heatmap is zoomed
    field: MetadataField = "use"
    other: Algorithm = "gmm"
    other_k: K = shapes.DEFAULT_K

    @cached_property
    def selection(self) -> shapes.Selection:
        """The filters, without any value that this dataset does not have."""
        offered = shapes.choices(self.data)
        return shapes.Selection(
            self.group if self.group in offered.groups else "all",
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
    def clusterings(self) -> shapes.Clusterings:
        return shapes.clusterings(self.data, self.selection, self.algorithm)
