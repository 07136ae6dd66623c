"""Read a regions or meters dataset as one column of daily values per series."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
from numpy.typing import NDArray

from core import meters
from core.arrays import Floats, Ints, Mask
from core.errors import InputError
from core.gcc.gaps import fill_hours
from core.gcc.limits import check_series_count
from core.regions import READINGS, match_key, ranked_tables, region_names
from core.store import Dataset, Series
from core.times import DAY

READS = (READINGS, *meters.READS)
SLOT_MINUTES = (15, 20, 30, 60, 120, 180, 240, 360, 480, 720, 1440)

Texts = NDArray[np.str_]


@dataclass(frozen=True)
class Members:
    """What each series is. A place is a region or a building's id; a group, a region or a use."""

    names: Texts
    places: Texts
    groups: Texts
    minutes: Ints
    """Time of day, in minutes after midnight; 0 for daily series."""

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, which: Mask | Ints) -> "Members":
        return Members(self.names[which], self.places[which], self.groups[which], self.minutes[which])

    @property
    def has_times(self) -> bool:
        """Whether the series differ in their time of day."""
        return bool(np.ptp(self.minutes) > 0)


@dataclass(frozen=True)
class Levels:
    """Consecutive days × series, NaN where nothing is known."""

    dates: NDArray[np.datetime64]
    values: Floats
    measured: Mask
    members: Members


def clock(minutes: int) -> str:
    """Write minutes after midnight as 08:30."""
    return f"{minutes // 60:02}:{minutes % 60:02}"


def places(dataset: Dataset) -> dict[str, str]:
    """Return the name of each region or building that can be chosen, by id."""
    if dataset.kind == "meters":
        return {str(key): name for key, name in meters.buildings(dataset)["name"].items()}
    return {name: name for name in region_names(dataset)}


def read_levels(dataset: Dataset, only: Sequence[str]) -> Levels:
    """Read the places in `only`, or all of them if it is empty."""
    chosen = _choose(places(dataset), only)
    return _buildings(dataset, chosen) if dataset.kind == "meters" else _regions(dataset, chosen)


def _choose(available: Mapping[str, str], only: Sequence[str]) -> list[str]:
    by_key = {match_key(text): place for place, name in available.items() for text in (name, place)}
    chosen = set()
    for name in only:
        if name not in available and match_key(name) not in by_key:
            nearest = get_close_matches(match_key(name), by_key, cutoff=0)
            raise InputError(
                f"This dataset has nothing called {name!r}.",
                f"The nearest names are {', '.join(by_key[key] for key in nearest)}.",
            )
        chosen.add(name if name in available else by_key[match_key(name)])
    return [place for place in available if place in chosen or not only]


def _buildings(dataset: Dataset, ids: list[str]) -> Levels:
    totals = {
        days.building: (days.dates.astype(np.int64), days.total) for days in meters.iter_days(dataset, ids)
    }
    dates = _calendar(days for days, _ in totals.values())
    values = np.full((len(dates), len(ids)), np.nan)
    for column, building in enumerate(ids):
        if building in totals:
            days, total = totals[building]
            values[days - dates[0].astype(np.int64), column] = total
    uses = meters.group_rare(meters.buildings(dataset).loc[ids, "use"]).to_numpy(dtype=str)
    members = Members(np.array(ids), np.array(ids), uses, np.zeros(len(ids), dtype=np.int64))
    return Levels(dates, values, ~np.isnan(values), members)


def _regions(dataset: Dataset, names: list[str]) -> Levels:
    check_series_count(len(names))
    readings: dict[str, list[Series]] = {name: [] for name in names}
    for table in ranked_tables(dataset):
        stored = [name for name in dataset.series_names(table) if name in readings]
        for name, series in dataset.iter_series(table, stored):
            readings[name].append(series)
    parts = [series for ranks in readings.values() for series in ranks]
    coarsest = max(int(series.seconds.max()) for series in parts)
    step = next(minutes for minutes in SLOT_MINUTES if minutes * 60 >= coarsest)
    members = _region_members(names, step)
    check_series_count(len(members))
    dates = _calendar(series.start // DAY for series in parts)
    grids = [_day_by_slot(ranks, dates, step * 60) for ranks in readings.values()]
    values = np.hstack([fill_hours(grid) for grid in grids])
    return Levels(dates, values, ~np.isnan(np.hstack(grids)), members)


def _region_members(names: list[str], step: int) -> Members:
    minutes = np.arange(0, 1440, step)
    times = [f" {clock(minute)}" for minute in minutes.tolist()] if len(minutes) > 1 else [""]
    regions = np.repeat(names, len(minutes))
    labels = np.array([name + time for name in names for time in times])
    return Members(labels, regions, regions, np.tile(minutes, len(names)))


def _day_by_slot(ranks: Iterable[Series], dates: NDArray[np.datetime64], step: int) -> Floats:
    """Average a region's readings into slots; later, better-ranked ones replace earlier ones."""
    grid = np.full(len(dates) * (DAY // step), np.nan)
    for series in ranks:
        slot = (series.start - dates[0].astype(np.int64) * DAY) // step
        count = np.bincount(slot, minlength=len(grid))
        np.divide(np.bincount(slot, series.value, len(grid)), count, out=grid, where=count > 0)
    return grid.reshape(len(dates), -1)


def _calendar(day_numbers: Iterable[Ints]) -> NDArray[np.datetime64]:
    ends = [day for days in day_numbers for day in (days[0], days[-1])]
    if not ends:
        raise InputError("There are no readings to compare.", "Import some, or choose others.")
    return np.arange(min(ends), max(ends) + 1).astype("datetime64[D]")
