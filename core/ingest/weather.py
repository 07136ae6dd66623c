"""Outdoor temperature, for any kind of dataset that takes `--weather`."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats
from core.errors import InputError
from core.ingest import clock
from core.ingest.files import File
from core.ingest.numbers import read_numbers
from core.ingest.options import Options, WrongTable
from core.ingest.reading import read_tables
from core.ingest.report import Report
from core.ingest.stamps import read_stamps
from core.ingest.table import Column, Table
from core.ingest.vocabulary import vocabulary
from core.store import Series
from core.times import DAY

_WORDS = vocabulary("weather")
_COLDEST, _HOTTEST = -90.0, 60.0


def read_weather(
    files: Sequence[File], options: Options, report: Report, zone_of: Callable[[str], str | None]
) -> dict[str, Series]:
    """°C by station, as instants; a daily mean stands at noon.

    A station is named by its column or else its file. `zone_of` gives its clock.
    """
    pieces = defaultdict(list)
    own = Options(dates=options.dates)
    for found in read_tables(files, own, report, lambda table: _stations(table, zone_of)):
        for station, times, celsius in found:
            pieces[station].append((times, celsius))
    stations = {}
    for station, parts in pieces.items():
        times, celsius = map(np.concatenate, zip(*parts, strict=True))
        kept = clock.last_of_each(times)
        stations[station] = Series(times[kept], np.zeros(len(kept), np.int64), celsius[kept])
    report.count("Weather stations", len(stations))
    return stations


def _stations(
    table: Table, zone_of: Callable[[str], str | None]
) -> list[tuple[str, NDArray[np.int64], Floats]]:
    columns = table.find("temperature", _WORDS)
    if not columns:
        remedy = "Head its column “Temperature (°C)” or “Temperature (°F)”."
        raise WrongTable("No column holds the outdoor temperature.", remedy, file=table.name)
    stamps = read_stamps(table)
    celsius = _celsius(table, columns[0])
    table.usable &= (celsius > _COLDEST) & (celsius < _HOTTEST)  # Stations write -9999 for a gap.
    found = []
    for part, names, rows in table.groups(*table.find("station", _WORDS)[:1]):
        station, own = names[0] if names else part.stem, stamps[rows]
        zone = zone_of(station)
        if zone is None and own.need_zone:
            raise clock.ask_zone(part.name)
        noon = 0 if (own.wall % DAY).any() else DAY // 2
        found.append((station, clock.place(own, zone or "UTC") + noon, celsius[rows]))
    return found


def _celsius(table: Table, column: Column) -> Floats:
    table.use(column, "temperature")
    values = read_numbers(table, column)
    if unit := _WORDS.unit_in(column.heading):
        return unit.convert(values)
    if (values > 50).sum() > 0.01 * len(values):
        cause = f"“{column.heading}” has no unit, and its values are too high for °C."
        raise InputError(cause, "Add the unit to its heading, as in “Temperature (°F)”.", file=table.name)
    table.report.note("Outdoor temperature has no unit, and was taken as °C.")
    return values
