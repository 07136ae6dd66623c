"""The optional files: outdoor weather, and where the locations are."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd

from core.errors import InputError
from core.ingest import clock
from core.ingest.files import gather
from core.ingest.numbers import read_numbers
from core.ingest.options import Options, WrongTable
from core.ingest.reading import read_tables
from core.ingest.report import Report
from core.ingest.stamps import read_stamps
from core.ingest.table import Table
from core.ingest.vocabulary import plain, vocabulary
from core.ingest.weather import read_weather
from core.store import Series

_WORDS = vocabulary("surroundings")
_POSSIBLE = {"humidity": (0, 100), "precipitation": (0, 1000), "dew_point": (-90, 60)}


def outdoor_weather(path: Path, options: Options, report: Report, zone: str) -> dict[str, dict[str, Series]]:
    """Series by measure and station: temperature, and whichever of the others the files have."""
    files = gather([path])
    weather = defaultdict(dict, temperature=read_weather(files, options, report, lambda station: zone))
    pieces = defaultdict(list)
    # Faulty rows were reported with the temperature.
    for found in read_tables(
        files, Options(dates=options.dates), Report(), lambda table: _others(table, zone)
    ):
        for measure, times, values in found:
            pieces[measure].append((times, values))
    for measure, parts in pieces.items():
        times, values = map(np.concatenate, zip(*parts, strict=True))
        kept = clock.last_of_each(times)
        weather[measure]["outdoors"] = Series(times[kept], np.zeros(len(kept), np.int64), values[kept])
    report.fact("Weather", ", ".join(weather).replace("_", " "))
    return weather


def _others(table: Table, zone: str) -> list[tuple[str, np.ndarray, np.ndarray]]:
    stamps, found = read_stamps(table), []
    for measure, (low, high) in _POSSIBLE.items():
        for column in table.find(measure, _WORDS)[:1]:
            values, unit = read_numbers(table, column), vocabulary("weather").unit_in(column.heading)
            values = unit.convert(values) if unit else values
            if (rows := table.usable & (values >= low) & (values <= high)).any():
                found.append((measure, clock.place(stamps[rows], zone), values[rows]))
    return found


def coordinates(path: Path, locations: Collection[str], report: Report) -> pd.DataFrame:
    """A row of location, latitude and longitude for each of `locations` that the file names."""
    by_spelling = {plain(name): name for name in locations}
    tables = read_tables(gather([path]), Options(), report, lambda table: _placed(table, by_spelling))
    placed = pd.concat(tables).drop_duplicates("location", keep="last")
    report.fact("Coordinates", f"{len(placed):,} of {len(locations):,} locations")
    return placed


def _placed(table: Table, by_spelling: dict[str, str]) -> pd.DataFrame:
    columns = [found[0] for role in ("latitude", "longitude") if (found := table.find(role, _WORDS))]
    if len(columns) < 2:
        cause = f"It needs a latitude and a longitude, and has: {', '.join(table.layout.headings)}."
        raise WrongTable(cause, "Head them “latitude” and “longitude”.", file=table.name)
    spelled = (pd.Series(column.text()).map(plain).map(by_spelling) for column in table.columns)
    names = max(spelled, key=pd.Series.count)
    if not names.count():
        remedy = f"Add a column with names such as “{min(by_spelling.values())}”."
        raise InputError("It names none of the dataset's locations.", remedy, file=table.name)
    latitude, longitude = (read_numbers(table, column) for column in columns)
    on_earth = (np.abs(latitude) <= 90) & (np.abs(longitude) <= 180)
    table.set_aside(np.flatnonzero(~on_earth & names.notna()), "Its coordinates are missing or impossible")
    return pd.DataFrame({"location": names, "latitude": latitude, "longitude": longitude})[on_earth].dropna()
