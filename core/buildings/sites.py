"""A dataset's buildings, in the form that the plain functions of this package take."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from cachetools import LRUCache

from core import meters
from core.buildings.history import NO_BILL, History
from core.meters import weather
from core.runtime.cache import cached
from core.store import Dataset

SHARED_CALENDARS = 64  # buildings of one station, country and span have the same weather and holidays


@dataclass(frozen=True)
class Site:
    """What the buildings table says of one. An unknown area is NaN."""

    id: str
    name: str
    use: str = meters.UNKNOWN
    area_m2: float = np.nan
    residential: bool = False
    country: str = ""


@cached(reads=meters.READS)
def sites(dataset: Dataset) -> dict[str, Site]:
    """The buildings that draw the dataset's fuel, by id."""
    table = meters.buildings(dataset)[["name", "use", "area_m2", "residential", "country"]]
    return {row[0]: Site(*row) for row in table.itertuples(name=None)}


def iter_sites(dataset: Dataset, ids: Iterable[str] | None = None) -> Iterator[tuple[Site, History]]:
    """Stream buildings with the user's corrections applied."""
    for site, _, history in iter_histories(dataset, ids):
        yield site, history


def iter_histories(
    dataset: Dataset, ids: Iterable[str] | None = None
) -> Iterator[tuple[Site, meters.Days, History]]:
    """The same, with the days that each history was made from."""
    known = sites(dataset)
    stations = weather.stations(dataset)
    calendars: LRUCache[object, History] = LRUCache(SHARED_CALENDARS)
    for days in meters.iter_days(dataset, ids):
        site = known[days.building]
        if (key := (stations[site.id], site.country, days.dates[0], len(days.dates))) not in calendars:
            outdoors = meters.temperature(dataset, days)
            temperature = outdoors.mean if outdoors else np.full(len(days.dates), np.nan)
            calendars[key] = History.of(days.dates, days.hourly, temperature, site.country)
        yield site, days, _filled(calendars[key], days)


def _filled(calendar: History, days: meters.Days) -> History:
    """A bill's energy lies evenly on its days."""
    coarse = np.where(days.complete, np.nan, days.total)
    bill = np.full(len(calendar), NO_BILL)
    for number, (first, end) in enumerate(days.periods):
        # A bill may begin or end during a day, and readings may stand in for some of its days.
        billed = first + np.flatnonzero(np.isnan(days.total[first:end]) & (days.coverage[first:end] == 1))
        if len(billed):
            coarse[billed] = days.metered[billed].mean()
            bill[billed] = number
    return replace(calendar, kwh=days.hourly, coarse_kwh=coarse, bill=bill, metering=days.metering)
