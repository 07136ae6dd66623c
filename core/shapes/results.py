"""What a clustering holds. Wherever there is a column per cluster, it follows the order of `clusters`."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.arrays import Floats
from core.shapes.algorithms import Model, label_all
from core.shapes.arrays import Counts, Labels, Points
from core.shapes.metadata import Categories
from core.shapes.naming import FLAT_NAME
from core.shapes.profiles import Census
from core.shapes.standouts import Standout

NONE = -1  # no cluster, and the colour of DBSCAN's noise
NOISE_NAME = "No common shape"
NO_DOMINANT_NAME = "No dominant shape"
DAYS_FOR_A_DOMINANT = 30


@dataclass(frozen=True)
class Cluster:
    """Shapes are 24 z-scores, from the hour that starts at midnight."""

    name: str
    colour: int  # 0 to 9, or NONE for DBSCAN's noise
    days: int
    share: float
    centroid: Floats
    quartiles: Floats  # 3 x 24: lower quartile, median, upper quartile
    line_width: float  # for the Tufte grid

    @property
    def nearly_flat(self) -> bool:
        return self.name.startswith(FLAT_NAME)

    @property
    def peak_hour(self) -> int:
        return int(self.centroid.argmax())


@dataclass(frozen=True)
class Clustering:
    """One algorithm at one k or radius."""

    algorithm: str
    setting: float  # k, or DBSCAN's radius
    clusters: tuple[Cluster, ...]  # in order of colour, with any noise last
    metrics: dict[str, float | None]  # by the names in MEASURES; None where undefined
    census: Census
    period: tuple[date, date]  # the first and the last day that has a shape
    by_building: Counts  # days, with rows as in `buildings`
    by_day_type: Counts  # days, with rows as in core.meters.DAY_TYPES
    by_week: Counts  # days, in 52 weeks from the first of January
    metadata: pd.DataFrame
    categories: Categories
    sample_labels: Labels  # of the same days in every clustering of a selection
    model: Model
    solution: int  # which of the model's
    positions: Labels  # for each of the model's labels, its place in `clusters`

    @property
    def names(self) -> list[str]:
        return [cluster.name for cluster in self.clusters]

    @cached_property
    def shares(self) -> Floats:
        """Building x cluster; each row sums to 1."""
        return self.by_building / self.by_building.sum(axis=1, keepdims=True)

    @cached_property
    def buildings(self) -> pd.DataFrame:
        """`core.meters.buildings`, with `days`, `annual_kwh`, `eui`, `extrapolated`, `swing` (its usual
        day's rise from lowest to highest hour, as a share of the mean), `entropy` in bits,
        `dominant` and `runner_up` (places in `clusters`, or NONE), and `shape`, the dominant's name.
        """
        shaped = self.by_building * [cluster.colour != NONE for cluster in self.clusters]
        first = dominant(shaped, self.by_building.sum(axis=1))
        rest = np.where(np.arange(len(self.clusters)) == first[:, None], 0, self.by_building)
        bits = self.shares * np.log2(1 / np.where(self.shares > 0, self.shares, 1))
        return self.metadata.assign(
            dominant=first,
            runner_up=np.where(rest.any(axis=1), rest.argmax(axis=1), NONE),
            shape=np.array([*self.names, NO_DOMINANT_NAME])[first],
            entropy=bits.sum(axis=1),
        )

    @property
    def share_with_dominant(self) -> float:
        return float((self.buildings["dominant"] != NONE).mean())

    def label(self, points: Points) -> NDArray[np.int64]:
        """The place in `clusters` of any z-scored days; NONE if in a cluster that no selected day fell in."""
        places = self.positions[label_all(self.model, points)[self.solution]].astype(np.int64)
        return np.where(places < len(self.clusters), places, NONE)


@dataclass(frozen=True)
class Clusterings:
    """One algorithm along the whole of its slider."""

    by_setting: dict[float, Clustering]
    suggested: float
    reason: str
    standouts: tuple[Standout, ...]  # the same for every algorithm


def dominant(days: Counts, totals: Counts) -> Counts:
    """For each building, the cluster that holds more than half of its 30 or more days, or NONE.

    days: buildings x clusters. totals: each building's days, noise included. After Park et al. (2019).
    """
    clear = (2 * days.max(axis=1) > totals) & (totals >= DAYS_FOR_A_DOMINANT)
    return np.where(clear, days.argmax(axis=1), NONE)
