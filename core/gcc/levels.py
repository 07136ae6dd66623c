"""Read a regions or meters dataset as one column of daily values per series."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core import meters
from core.arrays import Floats, Ints, Mask
from core.errors import InputError
from core.gcc.gaps import fill_hours
from core.gcc.limits import check_series_count
from core.gcc.own_movement import Drivers
from core.meters.weather import daily_celsius, stations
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
    titles: Texts
    """What a reader calls it: a building's name rather than its id."""
    places: Texts
    groups: Texts
    minutes: Ints
    """Time of day, in minutes after midnight; 0 for daily series."""

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, which: Mask | Ints) -> "Members":
        return Members(*(values[which] for values in vars(self).values()))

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
    drivers: Sequence[Drivers]
    unusable: Mapping[str, str]
    """Why a place has no daily values at all."""


def clock(minutes: int) -> str:
    """Write minutes after midnight as 08:30."""
    return f"{minutes // 60:02}:{minutes % 60:02}"


def places(dataset: Dataset) -> dict[str, str]:
    """Return the name of each region or building that can be chosen, by id."""
    if dataset.kind == "meters":
        names = meters.buildings(dataset)["name"]
        names = names.mask(names.duplicated(keep=False), names + " (" + names.index + ")")
        return {str(key): name for key, name in names.items()}
    return {name: name for name in region_names(dataset)}


def sites(dataset: Dataset) -> pd.DataFrame:
    """Return the `longitude` and `latitude`, in degrees, of the buildings that have both, by id."""
    columns = ["longitude", "latitude"]
    return (
        meters.buildings(dataset)[columns].dropna()
        if dataset.kind == "meters"
        else pd.DataFrame(columns=columns)
    )


def read_levels(dataset: Dataset, only: Sequence[str]) -> Levels:
    """Read the places in `only`, or all of them if it is empty.

    only: names or ids. Buildings give daily totals in kWh (water: m³), and regions their load as imported.
    """
    available = places(dataset)
    chosen = {place: available[place] for place in _choose(available, only)}
    return _buildings(dataset, chosen) if dataset.kind == "meters" else _regions(dataset, list(chosen))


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


def _buildings(dataset: Dataset, names: Mapping[str, str]) -> Levels:
    totals = {}
    unusable = {}
    for days in meters.iter_days(dataset, names):
        if np.isfinite(days.total).any():
            totals[days.building] = days.dates.astype(np.int64), days.total
        elif len(days.periods):
            unusable[days.building] = "has only bills, or readings longer than a day"
    if unusable and not totals:
        raise InputError(
            f"These buildings have only bills for {meters.fuel_of(dataset)}, and no daily totals to compare.",
            "Import daily or finer readings.",
        )
    dates = _calendar(days for days, _ in totals.values())
    values = np.full((len(dates), len(names)), np.nan)
    for column, building in enumerate(names):
        if building in totals:
            numbers, total = totals[building]
            values[numbers - dates[0].astype(np.int64), column] = total
    ids = np.array(list(names))
    table = meters.buildings(dataset).loc[ids]
    uses = meters.group_rare(table["use"]).to_numpy(dtype=str)
    members = Members(ids, np.array(list(names.values())), ids, uses, np.zeros(len(ids), dtype=np.int64))
    drivers = _drivers(dataset, table["country"].to_dict(), dates)
    return Levels(dates, values, ~np.isnan(values), members, drivers, unusable)


def _drivers(dataset: Dataset, countries: Mapping[Any, str], dates: NDArray[np.datetime64]) -> list[Drivers]:
    """Buildings with one station and one calendar share one object."""
    station_of = stations(dataset)
    alike = {(station_of[building], country): building for building, country in countries.items()}
    drivers = {
        (station, country): Drivers(
            daily_celsius(dataset, building, dates), meters.day_types(dates, country) == meters.HOLIDAY
        )
        for (station, country), building in alike.items()
    }
    return [drivers[station_of[building], country] for building, country in countries.items()]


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
    return Levels(dates, values, ~np.isnan(np.hstack(grids)), members, [Drivers()] * len(members), {})


def _region_members(names: list[str], step: int) -> Members:
    minutes = np.arange(0, 1440, step)
    times = [f" {clock(minute)}" for minute in minutes.tolist()] if len(minutes) > 1 else [""]
    regions = np.repeat(names, len(minutes))
    labels = np.array([name + time for name in names for time in times])
    return Members(labels, labels, regions, regions, np.tile(minutes, len(names)))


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
