"""Outdoor weather, for any kind of dataset that takes `--weather`. See docs/formats/weather.md."""

from collections import defaultdict
from collections.abc import Callable, Container, Sequence

import numpy as np

from core.ingest import clock
from core.ingest.files import File
from core.ingest.namesakes import Source, distinct_names
from core.ingest.options import Options
from core.ingest.reading import read_tables
from core.ingest.report import Report
from core.ingest.weather.publishers import epw_table, is_epw
from core.ingest.weather.tables import Reader, is_weather
from core.ingest.wording import listed, spelled_alike
from core.store import Series

__all__ = ["is_epw", "is_weather", "read_outdoors", "read_weather"]


def read_weather(
    files: Sequence[File],
    options: Options,
    report: Report,
    zone_of: Callable[[str], str | None],
    known: Container[str] = (),
) -> dict[str, Series]:
    """°C by station. See `read_outdoors`."""
    return read_outdoors(files, options, report, zone_of, known, also=())["temperature"]


def read_outdoors(
    files: Sequence[File],
    options: Options,
    report: Report,
    zone_of: Callable[[str], str | None],
    known: Container[str] = (),
    also: Sequence[str] = ("humidity", "precipitation", "dew_point"),
) -> dict[str, dict[str, Series]]:
    """Instants by measure and station: the temperature in °C, and what else the files have of `also`.

    A daily mean stands at noon. A station is named by its column, or else by its file without any
    year or date, unless that name is `known`. `zone_of` gives the zone in which it stands.
    """
    given_clock = getattr(options, "clock", None)
    reader = Reader(zone_of, clock.zone_named(given_clock) if given_clock else None, known, also)
    own = options.for_side_file()

    def special(file: File, data: bytes) -> list[Source] | None:
        return reader(epw_table(file, data, own, report)) if is_epw(data) else None

    sources = [source for found in read_tables(files, own, report, reader, [special]) for source in found]
    names = spelled_alike([source.name for source in sources], (len(source.times) for source in sources))
    sources = [source._replace(name=name) for source, name in zip(sources, names, strict=True)]
    pieces = defaultdict(list)
    for station, source in zip(distinct_names(sources, "station", Report()), sources, strict=True):
        pieces[source.measure, station].append((source.times, source.values))
    weather: dict[str, dict[str, Series]] = defaultdict(dict)
    for (measure, station), parts in pieces.items():
        times, values = map(np.concatenate, zip(*parts, strict=True))
        kept = clock.last_of_each(times)
        weather[measure][station] = Series(times[kept], np.zeros(len(kept), np.int64), values[kept])
    report.note(f"Weather, by station: {listed(sorted(weather['temperature']))}.")
    return weather
