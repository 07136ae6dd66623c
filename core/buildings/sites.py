"""A dataset's buildings, in the form that the plain functions of this package take."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from core import meters
from core.buildings.history import NO_BILL, History
from core.runtime.cache import cached
from core.store import Dataset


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
    for days in meters.iter_days(dataset, ids):
        yield sites(dataset)[days.building], history_of(dataset, days)


def history_of(dataset: Dataset, days: meters.Days) -> History:
    """A building's days with their weather and calendar. A bill's energy lies evenly on its days."""
    weather = meters.temperature(dataset, days)
    temperature = weather.mean if weather else np.full(len(days.dates), np.nan)
    history = History.of(days.dates, days.hourly, temperature, sites(dataset)[days.building].country)
    coarse, bill = np.where(days.complete, np.nan, days.total), np.full(len(history), NO_BILL)
    for number, (first, end) in enumerate(days.periods):
        # A bill may begin or end during a day, and readings may stand in for some of its days.
        billed = first + np.flatnonzero(np.isnan(days.total[first:end]) & (days.coverage[first:end] == 1))
        if len(billed):
            coarse[billed], bill[billed] = days.metered[billed].mean(), number
    return replace(history, coarse_kwh=coarse, bill=bill)
