"""A dataset's buildings, in the form that the plain functions of this package take."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from core import meters
from core.buildings.history import History
from core.store import Dataset

READS = (*meters.READS, "weather/temperature")
SOME_WEEKS = np.arange("2024-01-01", "2024-03-01", dtype="datetime64[D]")


@dataclass(frozen=True)
class Site:
    """What is known of a building beside its readings. Unknown numbers are NaN."""

    id: str
    name: str
    use: str = meters.UNKNOWN
    area_m2: float = np.nan
    residential: bool = False
    annual_kwh: float = np.nan
    extrapolated: bool = False
    hourly: bool = True  # False for daily readings, which are spread evenly over the day

    @property
    def eui(self) -> float:
        """Energy use intensity in kWh/m² a year."""
        return self.annual_kwh / self.area_m2


def iter_sites(dataset: Dataset, ids: Iterable[str] | None = None) -> Iterator[tuple[Site, History]]:
    """Stream buildings with the user's corrections applied."""
    table = meters.buildings(dataset).to_dict("index")
    for days in meters.iter_days(dataset, ids):
        row = table[days.building]
        year = meters.annual_use(days, row["area_m2"])
        hourly = bool(days.complete.any())
        site = Site(
            id=days.building,
            name=row["name"],
            use=row["use"],
            area_m2=row["area_m2"],
            residential=row["residential"],
            annual_kwh=year.kwh,
            extrapolated=year.extrapolated,
            hourly=hourly,
        )
        weather = meters.temperature(dataset, days)
        history = History(
            dates=days.dates,
            kwh=days.hourly if hourly else np.repeat(days.total[:, None] / 24, 24, axis=1),
            temperature=weather.mean if weather else np.full(len(days.dates), np.nan),
            holiday=meters.day_types(days.dates, row["country"]) == meters.HOLIDAY,
            weekend=_weekend(row["country"]),
        )
        yield site, history


def _weekend(country: str) -> tuple[int, ...]:
    working = np.flatnonzero(meters.day_types(SOME_WEEKS, country) == meters.WEEKDAY) % 7
    return tuple(sorted(set(range(7)) - set(working.tolist())))
