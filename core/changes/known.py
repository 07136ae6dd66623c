"""A dataset as it stood at the end of a day, so that nothing later can reach a result by any route."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from datetime import date

import numpy as np

from core import meters
from core.errors import InputError
from core.meters import weather
from core.meters.clock import grid
from core.meters.days import LONGEST_DAY
from core.runtime.cache import cached
from core.store import Dataset, Series
from core.times import DAY, HOUR, local_seconds


@dataclass(frozen=True, eq=False)
class Known(Dataset):
    """Its readings, bills, temperatures and prices stop at the local midnight after `day`."""

    day: date = date.max
    meter_ends: Mapping[str, int] = field(default_factory=dict)  # Unix seconds
    station_ends: Mapping[str, int] = field(default_factory=dict)
    other_end: int = 0

    @property
    def fingerprint(self) -> str:
        return f"{super().fingerprint} {self.day} {self.other_end} {sorted(self.station_ends.items())}"

    def iter_series(
        self, table: str, names: Iterable[str] | None = None, since: int | None = None
    ) -> Iterator[tuple[str, Series]]:
        ends = self.station_ends if table == weather.TABLE else self.meter_ends
        for name, series in super().iter_series(table, names, since):
            yield name, series[series.ends() <= ends.get(name, self.other_end)]


def known_on(dataset: Dataset, day: date) -> Known:
    zones = meters.all_buildings(dataset)["timezone"]
    end_in = {zone: _end_of(day, zone) for zone in set(zones)}
    meter_ends = meters.all_meters(dataset)["building"].map(zones.map(end_in)).to_dict()
    station_ends: dict[str, int] = {}
    for station, zone in weather.stations(dataset).values():
        station_ends[station] = min(end_in[zone], station_ends.get(station, end_in[zone]))
    stated = {each.name: getattr(dataset, each.name) for each in fields(Dataset)}
    other_end = min(end_in.values())
    return Known(**stated, day=day, meter_ends=meter_ends, station_ends=station_ends, other_end=other_end)


@cached(reads=meters.READS, slow=True)
def watched_days(dataset: Dataset) -> tuple[date, date]:
    """The first local day with a reading of a day or less, and the last day that one reaches the end of."""
    firsts = []
    lasts = []
    for record in meters.iter_records(dataset, meters.all_meters(dataset).index):
        if len(readings := interval_readings(record)):
            # A file that is stamped in UTC, or at the ends of its hours, stops an hour short.
            moments = np.array([readings.start[0], readings.ends()[-1] + HOUR - DAY])
            first, last = local_seconds(moments, record.timezone) // DAY
            firsts.append(first)
            lasts.append(max(first, last))
    if not firsts:
        raise InputError(
            "Changes need readings of a day or less, and there are none", "Import some beside the bills"
        )
    return np.datetime64(int(min(firsts)), "D").item(), np.datetime64(int(max(lasts)), "D").item()


def interval_readings(record: meters.Record) -> Series:
    """Those of a day or less. Estimates and bills show nothing of one week."""
    readings = record.readings
    return readings[np.isfinite(readings.value) & (readings.seconds > 0) & (readings.seconds <= LONGEST_DAY)]


def _end_of(day: date, timezone: str) -> int:
    number = int(np.datetime64(day).astype(np.int64))
    clock = grid(timezone, (number - 1) * DAY, (number + 2) * DAY)
    return int(clock.midnights[number + 1 - clock.first_day])
