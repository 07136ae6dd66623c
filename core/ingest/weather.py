"""Outdoor temperature, for any kind of dataset that takes `--weather`."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Sequence

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.ingest import clock
from core.ingest.files import File
from core.ingest.namesakes import Source, distinct_names
from core.ingest.numbers import read_numbers
from core.ingest.options import Options, WrongTable
from core.ingest.reading import read_tables
from core.ingest.report import Report
from core.ingest.stamps import read_stamps
from core.ingest.table import Column, Part, Table
from core.ingest.vocabulary import vocabulary
from core.store import Series
from core.times import DAY

_WORDS = vocabulary("weather")
_COLDEST, _HOTTEST = -90.0, 60.0
_PERIOD = re.compile(r"(?<![^\W_])(?:19[7-9]|20\d)\d(?:[-_. ]?[01]\d(?:[-_. ]?[0-3]\d)?)?(?![^\W_])")


def read_weather(
    files: Sequence[File],
    options: Options,
    report: Report,
    zone_of: Callable[[str], str | None],
    known: Container[str] = (),
) -> dict[str, Series]:
    """°C by station, as instants; a daily mean stands at noon.

    A station is named by its column, or else by its file without any year or date, unless that
    name is `known`. `zone_of` gives its clock.
    """
    own = Options(dates=options.dates)
    given_clock = getattr(options, "clock", None)

    def clock_of(station: str) -> str | None:
        return clock.zone_named(given_clock) if given_clock else zone_of(station)

    tables = read_tables(files, own, report, lambda table: _stations(table, clock_of, known))
    sources = [source for found in tables for source in found]
    pieces = defaultdict(list)
    for station, source in zip(distinct_names(sources, "station", report), sources, strict=True):
        pieces[station].append((source.times, source.values))
    stations = {}
    for station, parts in pieces.items():
        times, celsius = map(np.concatenate, zip(*parts, strict=True))
        kept = clock.last_of_each(times)
        stations[station] = Series(times[kept], np.zeros(len(kept), np.int64), celsius[kept])
    report.count("Weather stations", len(stations))
    return stations


def _stations(table: Table, zone_of: Callable[[str], str | None], known: Container[str]) -> list[Source]:
    columns = table.find("temperature", _WORDS)
    if not columns:
        remedy = "Head its column “Temperature (°C)” or “Temperature (°F)”."
        raise WrongTable("No column holds the outdoor temperature.", remedy, file=table.name)
    stamps = read_stamps(table)
    celsius = _celsius(table, columns[0])
    table.usable &= (celsius > _COLDEST) & (celsius < _HOTTEST)  # Stations write -9999 for a gap.
    if not table.usable.any():
        raise WrongTable("It holds no temperatures.", "Export it again.", file=table.name)
    found = []
    for part, names, rows in table.groups(*table.find("station", _WORDS)[:1]):
        station, own = names[0] if names else _named_after(part, known), stamps[rows]
        zone = zone_of(station)
        if zone is None and own.need_zone:
            raise clock.ask_zone(part.name)
        noon = 0 if (own.wall % DAY).any() else DAY // 2
        times = clock.place(own, zone or "UTC") + noon
        folder = None if names else (*part.folder, part.stem)
        found.append(Source(station, folder, "temperature", times, celsius[rows]))
    return found


def _named_after(part: Part, known: Container[str]) -> str:
    """`bedford/2018.csv` and `bedford_2019.csv` are both `bedford`."""
    if part.stem in known:
        return part.stem
    names = (_PERIOD.sub("", name).strip("-_. ") for name in (*part.folder, part.stem.rpartition("/")[2]))
    return [name for name in ("weather", *names) if name][-1]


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
