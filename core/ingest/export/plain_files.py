"""The files of an export that people and other programs read."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

import numpy as np
import orjson
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core import meters, pollutants, regions
from core.floor import Day, Floor, storage
from core.meters.estate import BUILDING_FIELDS
from core.spreadsheet import FORMULA_STARTS, to_csv
from core.store import Dataset, Series

UNSAFE = re.compile(r'[/\\<>:"|?*\x00-\x1f]|^[.~_]')  # in a file's name, or taken for clutter by an import
METER_COLUMNS = ("building", "fuel", "direction", "parent", "in_service_from", "in_service_to", "timezone")

Long = tuple[str, Iterator[pa.Table]]  # a file's name without its suffix, and its rows


def long_tables(dataset: Dataset) -> Iterator[Long]:
    if dataset.kind == "meters":
        yield from _of_meters(dataset)
    for table in dataset.tables():
        leaf = table.rpartition("/")[2]
        if table == "weather/temperature" and dataset.kind == "meters":
            yield "weather", _rows(dataset.iter_series(table), "station", "Temperature (°C)")
        elif table.startswith(pollutants.WEATHER):
            yield table, _rows(dataset.iter_series(table), "station", leaf)
        elif table.startswith(regions.READINGS):  # which keep their published wall clock
            yield leaf, _rows(dataset.iter_series(table), "region", "consumption", zone="")
        elif table.startswith(pollutants.READINGS):
            yield (
                leaf,
                _rows(dataset.iter_series(table), "location", f"{leaf} ({pollutants.POLLUTANTS[leaf].unit})"),
            )


def _of_meters(dataset: Dataset) -> Iterator[Long]:
    """A file for each fuel and direction, so that no column adds unlike things."""
    for (fuel, direction), own in meters.all_meters(dataset).groupby(["fuel", "direction"]):
        labels = [
            str(label) for label in (fuel, direction) if label not in (meters.ELECTRICITY, meters.DRAWN)
        ]
        for table in ("readings", "estimates"):
            records = meters.iter_records(
                dataset, own.index.intersection(dataset.series_names(table)), whole=True
            )
            named = ((record.meter, getattr(record, table)) for record in records)
            yield "-".join([table, *labels]), _rows(named, "meter", meters.unit_of(str(fuel)), ends=True)


def _rows(
    named: Iterable[tuple[str, Series]], key: str, value: str, zone: str = "Z", ends: bool = False
) -> Iterator[pa.Table]:
    for name, series in named:
        label = pa.repeat(f"'{name}" if name.startswith(FORMULA_STARTS) else name, len(series))
        edges = (
            {"start": series.start, "end": series.start + series.seconds} if ends else {"time": series.start}
        )
        stamps = {heading: _stamps(edge, zone) for heading, edge in edges.items()}
        yield pa.table({key: label, **stamps, value: series.value})


def _stamps(seconds: np.ndarray, zone: str = "Z") -> pa.Array:
    return pc.binary_join_element_wise(pa.array(seconds, pa.timestamp("s")).cast(pa.string()), zone, "")


def small_files(dataset: Dataset) -> Iterator[tuple[str, str | bytes]]:
    if dataset.kind == "meters":
        yield "buildings.csv", _with_mark(_buildings(dataset))
        yield (
            "meters.csv",
            _with_mark(meters.all_meters(dataset)[list(METER_COLUMNS)].reset_index(names="meter")),
        )
        if billed := dataset.series_names("bills/quantity"):
            yield "bills.csv", _with_mark(pd.concat(_bills(dataset, billed)))
    elif dataset.kind == "occupancy":
        floor = storage.load_floor(dataset)
        yield "floor.json", floor.model_dump_json(indent=2).encode()
        taken: set[str] = set()
        for name in storage.day_names(dataset):
            readings = _day_as_imported(floor, storage.load_day(dataset, floor, name))
            stem = UNSAFE.sub("-", unicodedata.normalize("NFC", name))
            while stem.casefold() in taken:
                stem += "-"
            taken.add(stem.casefold())
            yield f"days/{stem}.csv", _with_mark(readings)
    elif outlines := dataset.document(regions.MAP):
        yield "map.geojson", orjson.dumps(outlines)
    elif (places := dataset.frame(pollutants.LOCATIONS)) is not None:
        yield "locations.csv", _with_mark(places)


def _buildings(dataset: Dataset) -> pd.DataFrame:
    """What has been stated of each building, with or without readings, and its meters in one cell."""
    owned = meters.all_meters(dataset).reset_index().groupby("building")
    stated = pd.DataFrame.from_dict(meters.Estate.of(dataset).buildings, "index")
    table = stated.reindex(sorted({*stated.index, *owned.groups}), columns=list(BUILDING_FIELDS))
    table["timezone"] = table["timezone"].astype("str").fillna(owned["timezone"].first())
    table["meters"] = owned["id"].agg("; ".join)
    return table.rename(columns={"area_m2": "area (m²)"}).reset_index(names="id")


def _bills(dataset: Dataset, billed: list[str]) -> Iterator[pd.DataFrame]:
    table = meters.all_meters(dataset)
    for record in meters.iter_records(dataset, billed, whole=True):
        meter = table.loc[record.meter]
        bills = record.bills
        columns = {"meter": record.meter, "fuel": meter["fuel"], "direction": meter["direction"]}
        columns |= {"start": _stamps(bills.start).to_pylist(), "end": _stamps(bills.end).to_pylist()}
        columns |= {"quantity": bills.quantity, "unit": meters.unit_of(meter["fuel"])}
        columns |= {"cost": bills.cost, "currency": meter["currency"], "demand (kW)": bills.demand_kw}
        yield pd.DataFrame(columns | {"estimated": bills.estimated})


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
