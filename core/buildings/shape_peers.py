"""A building among those that keep the same hours: its days' clusters, its shape group, its neighbours."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from core import meters, shapes
from core.arrays import Dates, Floats, Ints
from core.buildings import peers
from core.buildings.assessment import Assessment
from core.buildings.detail import building_named
from core.buildings.own_records import READS
from core.buildings.survey import Building, survey
from core.errors import InputError
from core.runtime.cache import cached
from core.store import Dataset

SIMILAR = 8


@dataclass(frozen=True)
class DayClusters:
    """Each day's place in `clusters`, or `shapes.NONE` for an incomplete or flat day."""

    dates: Dates
    labels: Ints
    clusters: tuple[shapes.Cluster, ...]


@dataclass(frozen=True)
class Band:
    """Quartile x (weekday, weekend) x hour of some peers, relative to each one's mean load."""

    description: str
    shapes: Floats


@cached(reads=meters.READS)
def day_clusters(dataset: Dataset, building: str, k: int | None = None) -> DayClusters:
    """The building's days, labelled by the K-means shapes of the whole dataset."""
    clustering = shapes.clustering(dataset, k=k)
    days = meters.building_days(dataset, building)
    return DayClusters(days.dates, shapes.day_labels(clustering, days), clustering.clusters)


def use_band(dataset: Dataset, building: str, until: date | None = None) -> Band:
    """The buildings of its use."""
    group = building_named(dataset, building, until).peers
    return Band(group.description, group.shapes)


@cached(reads=READS)
def shape_band(dataset: Dataset, building: str, k: int | None = None, until: date | None = None) -> Band:
    """The other buildings of its dominant shape; those of its use where it has none, or they are too few."""
    members = _members(dataset, until)
    if building in members and len(members) > peers.MIN_PEERS:
        groups = shapes.clustering(dataset, k=k).buildings["shape"]
        name = groups.get(building, shapes.NO_DOMINANT_NAME)
        alike = [
            members[other][1]
            for other in groups.index[groups == name]
            if other in members and other != building
        ]
        if name != shapes.NO_DOMINANT_NAME and len(alike) >= peers.MIN_PEERS:
            return Band(f"{len(alike):,} buildings of the shape “{name}”", peers.shape_band(alike))
    return use_band(dataset, building, until)


@cached(reads=READS)
def most_similar(dataset: Dataset, building: str, until: date | None = None) -> pd.DataFrame:
    """The buildings whose typical weekday and weekend correlate best with this one's."""
    members = _members(dataset, until)
    if building not in members or len(members) < 2:
        raise InputError("There is no other building to set this one beside", "Import more hourly readings")
    weeks = np.stack([year.shapes.ravel() for _, year in members.values()])
    weeks = (weeks - weeks.mean(axis=1, keepdims=True)) / (weeks.std(axis=1, keepdims=True) + 1e-12)
    table = pd.DataFrame(
        [
            (each.site.id, each.site.name, each.site.use, each.eui, year.base_ratio)
            for each, year in members.values()
        ],
        columns=["id", "name", "use", "eui", "base_ratio"],
    ).assign(similarity=weeks @ weeks[list(members).index(building)] / weeks.shape[1])
    return table[table["id"] != building].nlargest(SIMILAR, "similarity").reset_index(drop=True)


def _members(dataset: Dataset, until: date | None) -> dict[str, tuple[Building, Assessment]]:
    return {
        name: (each, each.year)
        for name, each in survey(dataset, until).buildings.items()
        if each.year and each.hourly and each.year.mean_kw > 0
    }
