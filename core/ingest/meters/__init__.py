"""Meter readings, with the table of buildings and their weather. See docs/formats/meters.md."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from core.errors import InputError
from core.ingest import clock
from core.ingest.files import File, gather
from core.ingest.importer import Importer, Parsed
from core.ingest.meters.buildings import Sites
from core.ingest.meters.channel import Piece
from core.ingest.meters.combine import join_files, overlap
from core.ingest.meters.formats import Reader
from core.ingest.meters.options import MeterOptions
from core.ingest.report import Report, counted
from core.ingest.weather import read_weather
from core.store import Dataset, Draft, Series
from core.times import DAY

__all__ = ["IMPORTER", "MeterOptions"]


def read(files: Sequence[File], options: MeterOptions, report: Report, existing: Dataset | None) -> Parsed:
    reader = Reader(options, report, Sites.of(existing))
    readings = [file for file in files if file.stem.lower() != "weather"] or files
    weather = (
        gather([options.weather]) if options.weather else [f for f in files if f.stem.lower() == "weather"]
    )
    meters = join_files(reader.read(readings), report)
    if not meters and not reader.found.buildings:
        raise InputError(
            "It holds no readings; a register needs two.", "Export a longer period.", file=files[0].name
        )
    for meter in sorted(meters):
        report.fact("Meters", meter)
    zones = Sites(zones={meter: piece.zone for meter, piece in meters.items()})
    sites = reader.found.updated(zones)
    stations = _weather(weather, options, report, reader.known.updated(zones)) if weather else {}
    if existing:
        _compare(existing, meters, report)
    if options.buildings:
        unlisted = [
            meter for meter in meters if reader.known.building_of(meter) not in reader.known.buildings
        ]
        report.count("Meters that the buildings table does not list", len(unlisted))

    def save(draft: Draft) -> None:
        if meters:
            draft.add_series("readings", ((meter, meters[meter].series) for meter in sorted(meters)))
        if stations:
            draft.add_series("weather/temperature", stations)
        Sites.of(draft.dataset).updated(sites).save(draft)

    summary = _summary(meters) | {"buildings": len(reader.found.buildings)}
    link = {"id": reader.known.building_of(min(meters))} if meters else {}
    return Parsed(summary, _headline(summary), save, _chart(list(meters.values())), link)


def _weather(files: list[File], options: MeterOptions, report: Report, sites: Sites) -> dict[str, Series]:
    """A station keeps the clock of the buildings that name it, or else the one that all meters share."""
    rows = sites.buildings.values()
    zones = {row["weather"]: str(row["timezone"]) for row in rows if "weather" in row and "timezone" in row}
    shared = {clock.zone_named(options.timezone)} if options.timezone else set(sites.zones.values())
    usual = shared.pop() if len(shared) == 1 else None
    return read_weather(files, options, report.side(), lambda station: zones.get(station, usual))


def _compare(existing: Dataset, meters: dict[str, Piece], report: Report) -> None:
    held = set(existing.series_names("readings"))
    if held and len(meters) == 1 and not held & meters.keys():
        report.note(
            f"“{min(meters)}” is a new meter here. To continue an earlier one instead, give that one's name."
        )
    for meter, stored in existing.iter_series("readings", sorted(meters)):
        repeated, changed = overlap(stored, meters[meter].series)
        report.count("Readings that the dataset already held", repeated)
        report.count("Earlier readings changed by this import", changed)


def _summary(meters: dict[str, Piece]) -> dict[str, object]:
    pieces = meters.values()
    first = min(pieces, key=lambda piece: piece.series.start[0], default=None)
    last = max(pieces, key=lambda piece: piece.series.start[-1], default=None)
    return {
        "meters": len(meters),
        "readings": sum(len(piece.series) for piece in pieces),
        "total_kwh": round(sum(float(piece.series.value.sum()) for piece in pieces), 9),
        "first_start": first and clock.iso(first.series.start[0], first.zone),
        "last_end": last and clock.iso(last.series.start[-1] + last.series.seconds[-1], last.zone),
    }


def _headline(summary: dict) -> str:
    buildings, readings, meters = (counted(summary[key], key) for key in ("buildings", "readings", "meters"))
    if not summary["meters"]:
        return f"{buildings}, and no readings"
    total = summary["total_kwh"]
    first, last = (summary[end][:16].replace("T", " ") for end in ("first_start", "last_end"))
    energy = f"{total:,.{2 if total < 1e6 else 0}f} kWh"
    return f"{energy} in {readings} of {meters}, from {first} to {last}"


def _chart(pieces: list[Piece]) -> pd.Series | None:
    """All meters together, by the hour for a month or less and else by the day, on the first one's clock."""
    if not pieces:
        return None
    first = min(int(piece.series.start[0]) for piece in pieces)
    span = max(int(piece.series.start[-1]) for piece in pieces) - first
    step, name = (3600, "kWh per hour") if span <= 31 * DAY else (DAY, "kWh per day")
    opening = pd.Timestamp(first, unit="s", tz=pieces[0].zone)
    origin = opening.tz_localize(None).floor(f"{step}s")
    zero = first - int((opening.tz_localize(None) - origin).total_seconds())
    edges = zero + step * np.arange((first + span - zero) // step + 2)
    total, counts = np.zeros(len(edges) - 1), np.zeros(len(edges) - 1)
    for series in (piece.series for piece in pieces):
        at = np.searchsorted(series.start, edges)
        total += np.diff(np.append(0, series.value.cumsum())[at])
        counts += np.diff(at)
    times = origin + pd.to_timedelta(edges[:-1] - zero, unit="s")
    return pd.Series(np.where(counts > 0, total, np.nan), times, name=name)


IMPORTER = Importer(
    "meters",
    "Meter readings",
    "A utility's download or a building system's export: CSV, Excel, Parquet, Green Button XML or NEM12.",
    MeterOptions,
    read,
)
