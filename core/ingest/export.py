"""A dataset as a zip of plain files. Its readings import again as they are."""

import re
import zipfile
from collections.abc import Iterator
from typing import IO

import numpy as np
import orjson
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from core import pollutants, regions
from core.floor import Day, Floor, storage
from core.ingest.meters.buildings import Sites
from core.spreadsheet import FORMULA_STARTS, to_csv
from core.store import Dataset, check_whole

SEPARATORS = re.compile(r"[/\\]")


def export(dataset: Dataset, target: IO[bytes]) -> None:
    check_whole(dataset)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for table, file, key, value in _series_files(dataset):
            with archive.open(file, "w", force_zip64=True) as stream:
                _write_series(dataset, table, key, value, stream)
        for file, content in _other_files(dataset):
            archive.writestr(file, content)


def _series_files(dataset: Dataset) -> Iterator[tuple[str, str, str, str]]:
    """Each table of series, with its file and the headings of its names and values."""
    for table in dataset.tables():
        leaf = table.rpartition("/")[2]
        if table == "readings":
            yield table, "readings.csv", "meter", "kWh"
        elif table == "weather/temperature" and dataset.kind == "meters":
            yield table, "weather.csv", "station", "Temperature (°C)"
        elif table.startswith(pollutants.WEATHER):
            yield table, f"{table}.csv", "station", leaf
        elif table.startswith(regions.READINGS):
            yield table, f"{leaf}.csv", "region", "consumption"
        elif table.startswith(pollutants.READINGS):
            yield table, f"{leaf}.csv", "location", f"{leaf} ({pollutants.POLLUTANTS[leaf].unit})"


def _write_series(dataset: Dataset, table: str, key: str, value: str, stream: IO[bytes]) -> None:
    suffix = "" if dataset.kind == "regions" else "Z"  # Regions keep their published wall clock.
    times = ["start", "end"] if table == "readings" else ["time"]
    schema = pa.schema([(key, pa.string()), *((name, pa.string()) for name in times), (value, pa.float64())])
    with arrow_csv.CSVWriter(stream, schema) as writer:
        for name, series in dataset.iter_series(table):
            label = pa.repeat(f"'{name}" if name.startswith(FORMULA_STARTS) else name, len(series))
            edges = (series.start, series.start + series.seconds)[: len(times)]
            stamps = [pa.array(edge, pa.timestamp("s")).cast(pa.string()) for edge in edges]
            texts = [pc.binary_join_element_wise(stamp, suffix, "") for stamp in stamps]
            writer.write_table(pa.table([label, *texts, series.value], schema=schema))


def _other_files(dataset: Dataset) -> Iterator[tuple[str, str | bytes]]:
    if dataset.kind == "meters":
        yield "buildings.csv", _with_mark(Sites.of(dataset).table().rename(columns={"area_m2": "area (m²)"}))
    elif dataset.kind == "occupancy":
        yield "floor.json", orjson.dumps(dataset.document("floor"), option=orjson.OPT_INDENT_2)
        floor = storage.load_floor(dataset)
        for name in storage.day_names(dataset):
            readings = _day_as_imported(floor, storage.load_day(dataset, floor, name))
            yield f"days/{SEPARATORS.sub('_', name)}.csv", _with_mark(readings)
    elif outlines := dataset.document(regions.MAP):
        yield "map.geojson", orjson.dumps(outlines)
    elif (places := dataset.frame(pollutants.LOCATIONS)) is not None:
        yield "locations.csv", _with_mark(places)


def _day_as_imported(floor: Floor, day: Day) -> pd.DataFrame:
    dated = storage.is_date(day.name)
    times = pd.to_datetime(day.clock, unit="s", origin=day.name if dated else "unix")
    table = {"time": times.strftime("%Y-%m-%d %H:%M:%S" if dated else "%H:%M:%S")}
    if floor.cost.price_column:
        table[floor.cost.price_column] = day.price
    table |= {sensor.id: day.readings[:, i] for i, sensor in enumerate(floor.sensors)}
    areas = list(floor.index)
    for i in floor.sensors_of("robot"):
        seen = zip(day.places[:, i], day.readings[:, i], strict=True)
        table[floor.sensors[i].id] = [None if np.isnan(n) else f"{areas[at]}:{n:g}" for at, n in seen]
    if day.has_counts:
        table |= {area: day.counts[:, i] for area, i in floor.index.items()}
    return pd.DataFrame(table)


def _with_mark(table: pd.DataFrame) -> bytes:
    """The byte-order mark tells Excel the encoding."""
    return to_csv(table).encode("utf-8-sig")
