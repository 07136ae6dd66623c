"""Views of finished clusterings, for charts and downloads. None reads the store."""

from dataclasses import dataclass
from itertools import compress
from typing import Literal

import numpy as np
import pandas as pd

from core.shapes.arrays import Counts, crosstab
from core.shapes.results import NO_DOMINANT_NAME, NONE, Clustering
from core.shapes.validation import adjusted_rand

PERCENTILES = (10, 25, 50, 75, 90)


@dataclass(frozen=True)
class Comparison:
    flows: Counts  # days in each cluster of the left (rows) and of the right (columns)
    adjusted_rand: float
    sampled: bool  # whether `flows` counts a sample of a very large selection


def compare(left: Clustering, right: Clustering) -> Comparison:
    """Two clusterings of the same selection."""
    flows = crosstab(left.sample_labels, right.sample_labels, (len(left.clusters), len(right.clusters)))
    return Comparison(flows, adjusted_rand(flows), len(left.sample_labels) < left.census.profiles)


def categories(clustering: Clustering, field: str, scale: float = 1.0) -> pd.Series:
    """Each building's ordered category: commonest first with the rare ones grouped, or bins of a number.

    A number is first multiplied by `scale`, so that its bins have round edges in any unit.
    """
    return clustering.categories.of(field, scale)


def composition(clustering: Clustering, field: str, scale: float = 1.0) -> pd.DataFrame:
    """Buildings counted by dominant shape (rows, those that have any) and by `categories` (columns).

    field: one of CATEGORY_FIELDS or NUMBER_FIELDS. scale: converts m² or kWh per m² to the unit shown.
    """
    (groups, names) = _groups(clustering, "shape")
    (codes, kinds) = _groups(clustering, field, scale)
    counts = crosstab(groups, codes.astype(np.uint8), (len(names), len(kinds)))
    used = counts.sum(axis=1) > 0
    return pd.DataFrame(counts[used], list(compress(names, used)), kinds)


def eui_spread(clustering: Clustering, by: Literal["use", "shape"], scale: float = 1.0) -> pd.DataFrame:
    """For each group with a known EUI: `buildings`, and percentiles of kWh per m² times `scale`."""
    groups, names = _groups(clustering, by)
    eui = clustering.metadata["eui"].to_numpy() * scale
    members = {name: eui[(groups == group) & np.isfinite(eui)] for group, name in enumerate(names)}
    rows = {
        name: (len(some), *np.percentile(some, PERCENTILES)) for name, some in members.items() if len(some)
    }
    return pd.DataFrame(list(rows.values()), list(rows), ["buildings", *(f"p{p}" for p in PERCENTILES)])


def heatmap_order(clustering: Clustering, by_runner_up: bool = False) -> Counts:
    """Row numbers of `buildings`: grouped by dominant cluster, and by falling share within a group."""
    table = clustering.buildings
    shares = clustering.shares
    first = table["dominant"].to_numpy()
    second = table["runner_up"].to_numpy()
    within = np.where((first == NONE) | by_runner_up, second, 0)
    return np.lexsort([-shares.max(axis=1), within, first % (len(clustering.clusters) + 1)])


def building_table(clustering: Clustering) -> pd.DataFrame:
    """A row per building, to download: its metadata, dominant shape, entropy, shares and swing.

    `eui_kwh_m2` is per year. Shares are of the building's days, and `swing` of its mean load.
    """
    columns = [
        "name",
        "industry",
        "use",
        "climate",
        "area_m2",
        "eui",
        "extrapolated",
        "days",
        "shape",
        "entropy",
    ]
    table = clustering.buildings[columns].rename(
        columns={"eui": "eui_kwh_m2", "extrapolated": "eui_extrapolated"}
    )
    table = table.rename(columns={"shape": "dominant", "entropy": "entropy_bits"})
    shares = pd.DataFrame(clustering.shares, table.index, [f"share: {name}" for name in clustering.names])
    return table.join([shares, clustering.buildings["swing"]]).rename_axis("id").reset_index()


def _groups(clustering: Clustering, field: str, scale: float = 1.0) -> tuple[Counts, list[str]]:
    """Each building's group as a number, and the groups' names."""
    if field == "shape":
        names = [*clustering.names, NO_DOMINANT_NAME]
        return clustering.buildings["dominant"].to_numpy() % len(names), names
    kinds = categories(clustering, field, scale).array
    return kinds.codes, kinds.categories.tolist()
