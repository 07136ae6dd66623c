"""The outlines on which a dataset's regions are drawn."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.regions.names import match_key
from core.regions.tables import READINGS, region_names
from core.runtime.cache import cached
from core.runtime.workspace import SHIPPED
from core.store import Dataset

MAP = "map"


@dataclass(frozen=True)
class Outline:
    region: str | None
    """The dataset's name for it, or None where the map shows a place without data."""
    points: np.ndarray
    """All its rings as (points, 2), each followed by a row of NaN. Both axes have one scale."""
    label: tuple[float, float]


@dataclass(frozen=True)
class RegionMap:
    outlines: tuple[Outline, ...]
    attribution: str


@cached(reads=(READINGS, MAP))
def region_map(dataset: Dataset) -> RegionMap | None:
    """Return the attached map, or else France if most regions are French, or else None."""
    regions = region_names(dataset)
    attached = dataset.document(MAP)
    geojson = attached or json.loads((SHIPPED / "france_regions.geojson").read_bytes())
    features = geojson["features"]
    matches = match_features(features, regions)
    if len(set(matches) - {None}) <= (0 if attached else len(regions) / 2):
        return None
    labels = np.array([feature["label"] for feature in features])
    in_degrees = (np.abs(labels) <= (360, 90)).all()
    scale = np.array([np.cos(np.radians(np.median(labels[:, 1]))) if in_degrees else 1, 1])
    outlines = (
        Outline(region, _rings(feature["geometry"]) * scale, tuple((label * scale).tolist()))
        for region, feature, label in zip(matches, features, labels, strict=True)
    )
    return RegionMap(tuple(outlines), geojson["attribution"])


def match_features(features: Sequence[dict[str, Any]], regions: Sequence[str]) -> list[str | None]:
    """Return each feature's region, by whichever of their properties names the most regions.

    features: of GeoJSON. regions: the dataset's names. A feature that matches none gives None.
    """
    by_key = {match_key(region): region for region in regions}
    fields = dict.fromkeys(field for feature in features for field in feature["properties"])
    candidates = (
        [by_key.get(match_key(feature["properties"].get(field, ""))) for feature in features]
        for field in fields
    )
    unmatched: list[str | None] = [None] * len(features)
    return max(candidates, key=lambda matches: len(set(matches) - {None}), default=unmatched)


def _rings(multipolygon: dict[str, Any]) -> np.ndarray:
    rings = (ring for polygon in multipolygon["coordinates"] for ring in polygon)
    return np.array([point for ring in rings for point in (*ring, (np.nan, np.nan))])
