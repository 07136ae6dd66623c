"""The optional table of where the locations are."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd

from core.errors import InputError
from core.ingest.files import gather
from core.ingest.numbers import read_numbers
from core.ingest.options import Options, WrongTable
from core.ingest.reading import read_tables
from core.ingest.report import Report
from core.ingest.table import Table
from core.ingest.vocabulary import plain, vocabulary

_WORDS = vocabulary("coordinates")


def coordinates(path: Path, locations: Collection[str], options: Options, report: Report) -> pd.DataFrame:
    """A row of location, latitude and longitude for each of `locations` that the file names."""
    by_spelling = {plain(name): name for name in locations}
    tables = read_tables(
        gather([path]), options.for_side_file(), report, lambda table: _placed(table, by_spelling)
    )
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
    latitude, longitude = (read_numbers(table, column, highest=180) for column in columns)
    on_earth = (np.abs(latitude) <= 90) & (np.abs(longitude) <= 180)
    table.set_aside(np.flatnonzero(~on_earth & names.notna()), "Its coordinates are missing or impossible")
    return pd.DataFrame({"location": names, "latitude": latitude, "longitude": longitude})[on_earth].dropna()
