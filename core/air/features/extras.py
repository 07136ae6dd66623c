"""Features that need optional data. The default model keeps a family only if it helps in validation."""

import bottleneck as bn
import numpy as np

from core.air.features.moving import Columns, change, moving
from core.air.grid import STEPS_PER_DAY, STEPS_PER_HOUR, Grid

NEIGHBOURS = 5


def available(grid: Grid) -> tuple[str, ...]:
    held = {"weather": grid.weather, "neighbours": len(grid.coordinates) > 1, "indoor": grid.indoor}
    return tuple(family for family, data in held.items() if data)


def weather(grid: Grid) -> Columns:
    return {f"weather.{name}": values for name, values in grid.weather.items()}


def indoor(grid: Grid, row: int) -> Columns:
    """Warmth and moisture that people bring in, against the room's own last day."""
    columns = {}
    for name, rows in grid.indoor.items():
        values = rows[row].astype(np.float64)
        columns[f"indoor.{name}_rate"] = change(values, STEPS_PER_HOUR)
        columns[f"indoor.{name}_unusual"] = values - moving("mean", values, STEPS_PER_DAY)
    return columns


def nearest_rows(grid: Grid) -> dict[str, list[int]]:
    """The rows of each location's five nearest others, on a map that is flat around the site."""
    from scipy.spatial import KDTree

    names = list(grid.coordinates)
    latitude, longitude = np.array(list(grid.coordinates.values())).T
    places = np.column_stack([latitude, longitude * np.cos(np.radians(latitude.mean()))])
    _, found = KDTree(places).query(places, min(NEIGHBOURS + 1, len(names)))
    row_of = {name: row for row, name in enumerate(grid.locations)}
    return {
        name: [row_of[names[i]] for i in near if names[i] != name and names[i] in row_of][:NEIGHBOURS]
        for name, near in zip(names, found, strict=True)
    }


def neighbours(margin: np.ndarray, theirs: np.ndarray) -> Columns:
    """The neighbours' rolling mean, the location's divergence from it, and their covariance over 8 hours."""
    around = bn.nanmean(theirs, axis=0)
    ours, around = margin + 0 * around, around + 0 * margin  # the same gaps in both
    product, first, second = (
        moving("mean", values, 8 * STEPS_PER_HOUR) for values in (ours * around, ours, around)
    )
    return {
        "neighbours.mean": moving("mean", around, STEPS_PER_HOUR),
        "neighbours.divergence": ours - around,
        "neighbours.covariance": product - first * second,
    }
