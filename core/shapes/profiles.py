"""Daily profiles: every complete local day, z-scored so that only its shape remains."""

import datetime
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
from core.shapes.habits import Habits, habits, swing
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
    spread: NDArray[np.float16]  # the day's standard deviation as a share of its mean, which z-scores hide
    buildings: pd.DataFrame  # core.meters.buildings, with `annual_kwh`, `eui`, `extrapolated` and `swing`
    habits: list[Habits]  # for each building, of its selected weekdays or, without any, of its other days
    census: Census

    @cached_property
    def period(self) -> tuple[datetime.date, datetime.date]:
        first, last = np.array([self.date.min(), self.date.max()]).astype("datetime64[D]").tolist()
        return first, last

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
    """Return the shapes (x - mean) / std of those days that have one, and which days they are.

    hourly: complete days x 24 hours, in any unit. After Park et al. (2019).
    """
    return _standardised(hourly)[:2]


def _standardised(hourly: Floats) -> tuple[Points, Mask, NDArray[np.float16]]:
    level = hourly @ np.full(HOURS, 1 / HOURS)
    centred = hourly - level[:, None]
    spread = np.sqrt(np.einsum("ij,ij->i", centred, centred) / HOURS)
    shaped = spread > FLAT * np.abs(level)
    share = spread[shaped] / np.maximum(np.abs(level), spread / HOURS)[shaped]  # a net meter's mean may be 0
    return (centred[shaped] / spread[shaped, None]).astype(np.float32), shaped, share.astype(np.float16)


def read_profiles(dataset: Dataset, selection: Selection) -> Profiles:
    """Stream the store a building at a time, keeping 107 bytes of each day.

    Profiles have no unit; `annual_kwh` is in kWh (water: m³), and `eui` is that per m².
    """
    table = selected_buildings(dataset, selection)
    countries = table["country"].to_dict()
    areas = table["area_m2"].to_dict()
    wanted = np.isin(meters.DAY_TYPES, selection.day_types or meters.DAY_TYPES)
    # A bytearray grows in place, where joining arrays would hold every profile twice.
    points, dates, types, spreads = (bytearray() for _ in range(4))
    routines = []
    tally: Counter[str] = Counter()
    found = {}
    billed = 0
    for done, days in enumerate(meters.iter_days(dataset, table.index)):
        progress("Reading the days", 0.3 * done / len(table))
        if len(days.periods) and np.isnan(days.total).all():
            billed += 1  # its days are not incomplete: they were never read
            continue
        day_type = meters.day_types(days.dates, countries[days.building])
        complete = np.flatnonzero(days.complete & wanted[day_type])
        shapes, shaped, spread = _standardised(days.hourly[complete])
        tally.update(days=int(wanted[day_type].sum()), complete=len(complete), profiles=len(shapes))
        if len(shapes):
            points += shapes.tobytes()
            kept = complete[shaped]
            dates += days.dates[kept].astype(np.int32).tobytes()
            types += day_type[kept].tobytes()
            spreads += spread.tobytes()
            working = kept[day_type[kept] == meters.WEEKDAY]
            typical = working if len(working) else kept
            routines.append(habits(days.dates[typical], days.hourly[typical]))
            use = meters.annual_use(days, areas[days.building])
            found[days.building] = len(shapes), use.kwh, use.eui, use.extrapolated
    flat = tally["complete"] - tally["profiles"]
    incomplete = tally["days"] - tally["complete"]
    census = Census(tally["complete"], flat, incomplete, len(found), len(table) - len(found))
    _require_profiles(census, billed)
    totals = pd.DataFrame(found.values(), list(found), ["days", "annual_kwh", "eui", "extrapolated"])
    return Profiles(
        points=np.frombuffer(points, np.float32).reshape(-1, HOURS),
        building=np.repeat(np.arange(len(found), dtype=np.int32), totals["days"]),
        date=np.frombuffer(dates, np.int32),
        day_type=np.frombuffer(types, np.int8),
        spread=np.frombuffer(spreads, np.float16),
        buildings=table.join(totals.assign(swing=[swing(own.usual) for own in routines]), how="inner"),
        habits=routines,
        census=census,
    )


def _require_profiles(census: Census, billed: int) -> None:
    if billed and billed == census.buildings_left_out and not census.complete:
        raise InputError(
            "These buildings have only bills, and a day's shape needs all of its 24 hours",
            "Import readings of an hour or less",
        )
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
