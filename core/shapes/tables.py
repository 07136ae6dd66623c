"""Views of finished clusterings, for charts and downloads. None reads the store."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from core import meters
from core.shapes.arrays import Counts, crosstab
from core.shapes.results import NO_DOMINANT_NAME, NONE, Clustering
from core.shapes.validation import adjusted_rand

CATEGORY_FIELDS = ("industry", "use", "climate", "timezone")
NUMBER_FIELDS = ("area_m2", "eui")
BINS = 5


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
    values = clustering.metadata[field]
    if field in NUMBER_FIELDS:
        return _binned(values * scale)
    grouped = meters.group_rare(values)
    order = sorted(
        grouped.value_counts().index, key=lambda name: (name == meters.UNKNOWN, name == meters.OTHER)
    )
    return grouped.astype(pd.CategoricalDtype(order, ordered=True))


def composition(clustering: Clustering, field: str, scale: float = 1.0) -> pd.DataFrame:
    """Buildings counted by dominant shape (rows, those that have any) and by `categories` (columns)."""
    kinds, names = categories(clustering, field, scale).cat, [*clustering.names, NO_DOMINANT_NAME]
    groups = clustering.buildings["dominant"].to_numpy() % len(names)
    counts = crosstab(groups, kinds.codes.to_numpy(np.uint8), (len(names), len(kinds.categories)))
    return pd.DataFrame(counts, names, kinds.categories)[counts.any(axis=1)]


def heatmap_order(clustering: Clustering, by_runner_up: bool = False) -> Counts:
    """Row numbers of `buildings`: grouped by dominant cluster, and by falling share within a group."""
    table, shares = clustering.buildings, clustering.shares
    first, second = table["dominant"].to_numpy(), table["runner_up"].to_numpy()
    within = np.where((first == NONE) | by_runner_up, second, 0)
    return np.lexsort([-shares.max(axis=1), within, first % (len(clustering.clusters) + 1)])


def building_table(clustering: Clustering) -> pd.DataFrame:
    """A row per building, to download: its metadata, dominant shape, entropy and share of each cluster."""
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
    return table.join(shares).rename_axis("id").reset_index()


def _binned(values: pd.Series) -> pd.Series:
    """About equally full bins, with edges of two significant digits."""
    numbers = values.to_numpy()
    known = np.isfinite(numbers)
    names, codes = [], np.zeros(len(numbers), np.int64)
    if known.any():
        cuts = np.quantile(numbers[known], np.arange(1, BINS) / BINS)
        edges = np.unique([float(f"{cut:.2g}") for cut in cuts])
        texts = [f"{edge:,.10g}" for edge in edges]
        names = [f"Under {texts[0]}", *map("–".join, pairwise(texts)), f"{texts[-1]} and over"]
        codes = np.digitize(numbers, edges)
    bins = pd.Categorical.from_codes(
        np.where(known, codes, len(names)), pd.Index([*names, meters.UNKNOWN]), True
    )
    return pd.Series(bins.remove_unused_categories(), values.index)
