"""Daily profiles: every complete local day, z-scored so that only its shape remains."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core import meters
from core.arrays import Floats, Mask
from core.errors import InputError
from core.runtime.progress import progress
from core.shapes.arrays import HOURS, Counts, Points
from core.shapes.selection import Selection, selected_buildings
from core.store import Dataset

SAMPLE_DAYS = 300_000
# A day is flat when its spread is this small a part of its level: rounding, and no more.
FLAT = 1e-6


@dataclass(frozen=True)
class Census:
    """What became of the selected days, from each building's first reading to its last."""

    complete: int  # all 24 hours metered
    flat: int  # complete, but the same in every hour
    incomplete: int  # an hour is missing or excluded, or the clock changed
    buildings: int  # with at least one profile
    buildings_left_out: int  # with none

    @property
    def profiles(self) -> int:
        return self.complete - self.flat


@dataclass(frozen=True)
class Profiles:
    """Days that have a shape, one a row, in order of building and date."""

    points: Points
    building: NDArray[np.int32]  # the day's row in `buildings`
    date: NDArray[np.int32]  # days since 1970
    day_type: NDArray[np.int8]
    buildings: pd.DataFrame  # core.meters.buildings, with `annual_kwh`, `eui` and `extrapolated`
    census: Census

    @cached_property
    def sample_rows(self) -> Counts:
        return draw(len(self.points))

    @cached_property
    def sample(self) -> Points:
        return self.points[self.sample_rows]


def draw(days: int) -> Counts:
    """Row numbers in a random order that never changes: all of them, up to `SAMPLE_DAYS`."""
    return np.random.default_rng(0).choice(days, min(days, SAMPLE_DAYS), replace=False)


def z_score(hourly: Floats) -> tuple[Points, Mask]:
    """The shapes (x - mean) / std of those days that have one, and which days they are."""
    level = hourly @ np.full(HOURS, 1 / HOURS)
    centred = hourly - level[:, None]
    spread = np.sqrt(np.einsum("ij,ij->i", centred, centred) / HOURS)
    shaped = spread > FLAT * np.abs(level)
    return (centred[shaped] / spread[shaped, None]).astype(np.float32), shaped


def read_profiles(dataset: Dataset, selection: Selection) -> Profiles:
    """Stream the store a building at a time, keeping 105 bytes of each day."""
    table = selected_buildings(dataset, selection)
    countries, areas = table["country"].to_dict(), table["area_m2"].to_dict()
    wanted = np.isin(meters.DAY_TYPES, selection.day_types or meters.DAY_TYPES)
    # A bytearray grows in place, where joining arrays would hold every profile twice.
    points, dates, types = bytearray(), bytearray(), bytearray()
    tally: Counter[str] = Counter()
    found = {}
    for done, days in enumerate(meters.iter_days(dataset, table.index)):
        progress("Reading the days", 0.3 * done / len(table))
        day_type = meters.day_types(days.dates, countries[days.building])
        complete = np.flatnonzero(days.complete & wanted[day_type])
        shapes, shaped = z_score(days.hourly[complete])
        tally.update(days=int(wanted[day_type].sum()), complete=len(complete), profiles=len(shapes))
        if len(shapes):
            points += shapes.tobytes()
            dates += days.dates[complete[shaped]].astype(np.int32).tobytes()
            types += day_type[complete[shaped]].tobytes()
            use = meters.annual_use(days, areas[days.building])
            found[days.building] = len(shapes), use.kwh, use.eui, use.extrapolated
    flat, incomplete = tally["complete"] - tally["profiles"], tally["days"] - tally["complete"]
    census = Census(tally["complete"], flat, incomplete, len(found), len(table) - len(found))
    _require_profiles(census)
    totals = pd.DataFrame(found.values(), list(found), ["days", "annual_kwh", "eui", "extrapolated"])
    return Profiles(
        points=np.frombuffer(points, np.float32).reshape(-1, HOURS),
        building=np.repeat(np.arange(len(found), dtype=np.int32), totals["days"]),
        date=np.frombuffer(dates, np.int32),
        day_type=np.frombuffer(types, np.int8),
        buildings=table.join(totals, how="inner"),
        census=census,
    )


def _require_profiles(census: Census) -> None:
    if not census.complete and not census.incomplete:
        raise InputError("No day passes these filters", "Remove the filter by day type")
    if not census.complete:
        raise InputError(
            f"There is no complete day among {census.incomplete:,}: a day's shape needs all of its 24 hours",
            "Import readings of an hour or less that run from midnight to midnight",
        )
    if not census.profiles:
        raise InputError(
            "Every complete day is flat, with the same reading in each hour, so none has a shape",
            "Check that the meter is not stuck, and that the right column was imported",
        )
