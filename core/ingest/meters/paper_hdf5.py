"""The `meta.hdf5` of Park, Yang, Miller, Arjunan and Nagy (2019).

`/<source>/<building>/<year>` is an N×2 array of byte strings: a stamp and its kWh. A building's
attributes describe it. The sources `genome` and `genome2` are in UTC, the others on the local clock.
"""

import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import h5py
import numpy as np
import pyarrow as pa

from core.errors import InputError
from core.ingest import clock, limits
from core.ingest.files import File
from core.ingest.meters.buildings import WORDS as BUILDING_WORDS
from core.ingest.meters.channel import Channel, Origin
from core.ingest.meters.claims import Claim
from core.ingest.meters.options import UNITS, MeterOptions
from core.ingest.meters.periods import marks_end
from core.ingest.numbers import read_numbers
from core.ingest.report import Report
from core.ingest.stamps import read_stamps
from core.ingest.table import MISSING, Column, Part, Table
from core.runtime.progress import progress

MAGIC = b"\x89HDF\r\n\x1a\n"
_IN_UTC = ("genome", "genome2")
_ATTRIBUTES = {"Industry": "industry", "PSU": "use", "Timezone": "timezone", "Climatezone": "climate"}


def paper_buildings(
    file: File, data: bytes, options: MeterOptions, report: Report
) -> Iterator[tuple[Channel, dict[str, str | float]]]:
    """Each building's readings and attributes, one building at a time."""
    try:
        with h5py.File(io.BytesIO(data), "r") as root:
            found = [
                (source, name, building)
                for source, group in _children(file, root, h5py.Group)
                for name, building in _children(file, group, h5py.Group)
            ]
            years = [[year for _, year in _children(file, building, h5py.Dataset)] for *_, building in found]
            _check(file, [year for own in years for year in own])
            uses = Counter(name for _, name, _ in found)
            for index, ((source, name, building), own) in enumerate(zip(found, years, strict=True)):
                progress(f"Reading {name}", 0.8 * index / len(found))
                if any(map(len, own)):
                    table = _table(f"{file.name}, {building.name}", own, options, report)
                    meter = f"{source}/{name}" if uses[name] > 1 else name
                    yield _channel(table, meter, source in _IN_UTC), _attributes(building)
    except (OSError, KeyError, RuntimeError, pa.ArrowInvalid) as error:
        raise InputError(f"It cannot be opened ({error}).", "Download it again.", file=file.name) from error


def _children(file: File, group: h5py.Group, kind: type) -> Iterator[tuple[str, h5py.HLObject]]:
    for name in group:
        if not isinstance(group.get(name, getlink=True), h5py.HardLink):
            raise _points_elsewhere(file, f"{group.name.rstrip('/')}/{name}")
        if isinstance(group[name], kind):
            yield name, group[name]


def _points_elsewhere(file: File, place: str) -> InputError:
    cause = "It links to data elsewhere, and links are not followed."
    return InputError(cause, "Copy that data into the file.", file=file.name, place=place)


def _check(file: File, years: list[h5py.Dataset]) -> None:
    layout = "It should hold /source/building/year, each an N×2 array of stamps and kWh as text."
    if not years:
        raise InputError(
            "It is not laid out like the benchmarking paper's meta.hdf5.", layout, file=file.name
        )
    for year in years:
        if year.external or year.is_virtual:
            raise _points_elsewhere(file, year.name)
        if year.size != 0 and (
            year.ndim != 2 or year.shape[1] != 2 or not h5py.check_string_dtype(year.dtype)
        ):
            raise InputError(
                "This is no array of stamps and values.", layout, file=file.name, place=year.name
            )
    sizes = [year.nbytes for year in years]
    if sum(sizes) > limits.UNPACKED_BYTES or max(sizes) > limits.FILE_BYTES:
        raise InputError("It unpacks to more than the limit.", "Split it by source.", file=file.name)


def _table(name: str, years: list[h5py.Dataset], options: MeterOptions, report: Report) -> Table:
    cells = np.concatenate([year[()].astype(bytes) for year in years if len(year)])
    columns = [
        Column(heading, pa.chunked_array([pa.array(cells[:, at]).cast(pa.string())]))
        for at, heading in enumerate(("timestamp", "kWh"))
    ]
    lines = np.arange(1, len(cells) + 1, dtype=np.int32)
    return Table(columns, [Part(name, name)], np.zeros_like(lines), lines, options, report)


def _channel(table: Table, meter: str, in_utc: bool) -> Channel:
    stamps = read_stamps(table)
    assert isinstance(table.options, MeterOptions)
    stamps = replace(stamps, marks_end=marks_end(stamps[table.usable], table.options.stamps))
    if in_utc:
        stamps = replace(stamps, offset=np.zeros(len(table), np.int64))
    values = read_numbers(table, table.columns[1])
    rows = np.arange(len(table))
    channel = Channel(
        Origin(table.name, meter, meter),
        "kWh",
        Claim(unit=UNITS["kWh"]),
        stamps,
        values,
        rows,
        table.set_aside,
    )
    return channel[table.usable]


def _attributes(building: h5py.Group) -> dict[str, str | float]:
    def text(name: str) -> str:
        value = building.attrs.get(name, "")
        found = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
        return "" if found.strip().lower() in MISSING else found.strip()

    stated: dict[str, str | float] = {field: text(name) for name, field in _ATTRIBUTES.items() if text(name)}
    if "timezone" in stated:
        stated["timezone"] = clock.zone_named(text("Timezone"))
    if text("Sqft").replace(".", "", 1).isdecimal() and float(text("Sqft")) > 0:
        stated["area_m2"] = float(text("Sqft")) * BUILDING_WORDS.units["ft²"].factor
    return stated
