"""Air-quality readings from any monitor's export. docs/formats/air.md describes the files."""

import time
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from core.errors import InputError
from core.ingest import clock
from core.ingest.air.readings import Piece, Reader
from core.ingest.air.surroundings import coordinates, outdoor_weather
from core.ingest.files import File
from core.ingest.importer import Importer, Parsed
from core.ingest.namesakes import Source, disagree, distinct_names
from core.ingest.options import ZonedOptions, option
from core.ingest.reading import read_tables
from core.ingest.report import Report, counted
from core.pollutants import LOCATIONS, POLLUTANTS, READINGS, SITE, WEATHER
from core.store import Dataset, Draft, Series

Readings = dict[str, dict[str, Series]]  # by pollutant and location
CHART_POINTS = 400


@dataclass(frozen=True)
class AirOptions(ZonedOptions):
    weather: Path | None = option("Weather", "Outdoor temperature, humidity, rain and dew point.", "path")
    locations: Path | None = option("Coordinates", "A table of location, latitude and longitude.", "path")
    location: str | None = option("Room name", "Take all rows as one location of this name.")
    pollutant: str | None = option(
        "Pollutant",
        "What was measured, where the headings name only rooms.",
        choices={key: pollutant.name for key, pollutant in POLLUTANTS.items()},
    )


def read(files: Sequence[File], options: AirOptions, report: Report, existing: Dataset | None) -> Parsed:
    zone = _given_zone(options, existing)
    written_in = clock.zone_named(options.clock) if options.clock else zone
    known = _locations(existing)
    reader = Reader(written_in, options.location, options.pollutant, int(time.time()), known)
    pieces = [piece for found in read_tables(files, options, report, reader) for piece in found]
    if not pieces:
        why = "; ".join(f"{reason} ({count:,})" for reason, count in report.reasons.items())
        raise InputError(f"It has no usable reading. {why}".strip(), "Check its units.", file=files[0].name)
    site_zone = zone or _assumed_zone(written_in, pieces[-1].offset, report)
    report.fact("Time zone", site_zone)
    pieces = _apart_by_folder(_spelled_alike(pieces, known), report)
    readings = _merged(pieces, report)
    if existing:
        _note_replaced(existing, readings, {p.location for p in pieces if p.folder is not None}, report)
    names = {name for by_location in readings.values() for name in by_location}
    weather = outdoor_weather(options.weather, options, report, site_zone) if options.weather else {}
    placed = coordinates(options.locations, names | known, report) if options.locations else None
    count = sum(len(series) for by_location in readings.values() for series in by_location.values())
    measures = ", ".join(POLLUTANTS[key].name for key in readings)
    return Parsed(
        summary={"locations": len(names), "readings": count, "pollutants": list(readings)},
        headline=f"{counted(len(names), 'locations')}, {counted(count, 'readings')} of {measures}",
        save=lambda draft: _save(draft, readings, weather, placed, site_zone),
        chart=_chart(readings, site_zone),
    )


def _given_zone(options: AirOptions, existing: Dataset | None) -> str | None:
    held = existing.document(SITE)["timezone"] if existing else None
    given = clock.zone_named(options.timezone) if options.timezone else held
    if held and given != held and not held.startswith(("UTC", "Etc/")):
        remedy = f"If only the stamps differ, use --clock {given}; for another site, choose another name."
        raise InputError(f"This dataset's site is in {held}, not {given}.", remedy)
    return given


def _assumed_zone(written_in: str | None, offset: int, report: Report) -> str:
    """The stamps' own clock stands in for the site's."""
    hours, rest = divmod(offset, 3600)
    zone = written_in or ("UTC" if rest or not hours else clock.zone_named(f"UTC{hours:+}"))
    report.note("No time zone was given, so times are shown on the stamps' own clock; --timezone changes it.")
    return zone


def _locations(existing: Dataset | None) -> set[str]:
    if existing is None:
        return set()
    return {name for table in existing.tables(READINGS) for name in existing.series_names(table)}


def _spelled_alike(pieces: list[Piece], known: set[str]) -> list[Piece]:
    """Case and spacing make no new room: the dataset's spelling wins, and then the most used."""

    def folded(name: str) -> str:
        return " ".join(unicodedata.normalize("NFKC", name).casefold().split())

    by_use = [piece.location for piece in sorted(pieces, key=lambda piece: len(piece.times))]
    spelling = {folded(name): name for name in (*by_use, *sorted(known))}
    return [replace(piece, location=spelling[folded(piece.location)]) for piece in pieces]


def _apart_by_folder(pieces: list[Piece], report: Report) -> list[Piece]:
    sources = [Source(p.location, p.folder, p.key, p.times, p.values) for p in pieces]
    names = distinct_names(sources, "room", report)
    return [replace(piece, location=name) for piece, name in zip(pieces, names, strict=True)]


def _note_replaced(existing: Dataset, readings: Readings, named_by_file: set[str], report: Report) -> None:
    """Across imports, a corrected file and another building's file of the same name look alike."""
    for key, by_location in readings.items():
        for name, stored in existing.iter_series(READINGS + key, sorted(named_by_file & by_location.keys())):
            if disagree(*(Source(name, None, key, s.start, s.value) for s in (stored, by_location[name]))):
                report.note(
                    f"“{name}” already holds different readings for this period. "
                    "If this is another room, name it with --location."
                )


def _merged(pieces: list[Piece], report: Report) -> Readings:
    """One series per pollutant and location. Two sensors' readings of the same second are averaged."""
    grouped: dict[str, dict[str, list[Piece]]] = {key: defaultdict(list) for key in POLLUTANTS}
    for piece in pieces:
        grouped[piece.key][piece.location].append(piece)
    readings: Readings = defaultdict(dict)
    for key, by_location in grouped.items():
        for name, own in by_location.items():
            times, moment = np.unique(np.concatenate([piece.times for piece in own]), return_inverse=True)
            means = np.bincount(moment, np.concatenate([piece.values for piece in own])) / np.bincount(moment)
            report.count(
                "Readings averaged with another of the same room and second", len(moment) - len(times)
            )
            readings[key][name] = Series(times, np.zeros(len(times), np.int64), means)
    return readings


def _save(
    draft: Draft, readings: Readings, weather: Readings, placed: pd.DataFrame | None, zone: str
) -> None:
    for prefix, tables in ((READINGS, readings), (WEATHER, weather)):
        for key, named in tables.items():
            draft.add_series(prefix + key, named)
    if placed is not None:
        both = pd.concat([draft.dataset.frame(LOCATIONS), placed])
        draft.put_frame(LOCATIONS, both.drop_duplicates("location", keep="last"))
    newest = max(int(series.start[-1]) for named in readings.values() for series in named.values())
    site = draft.dataset.document(SITE) or {"latest": newest, "trained": newest}
    draft.put_document(SITE, site | {"timezone": zone, "latest": max(newest, site["latest"])})


def _chart(readings: Readings, zone: str) -> pd.Series:
    """The first pollutant's highest reading over time, in any location."""
    key, named = next(iter(readings.items()))
    times, values = (
        np.concatenate([getattr(s, field) for s in named.values()]) for field in ("start", "value")
    )
    width = max(int(np.ptp(times)) // CHART_POINTS, 1)
    peaks = pd.Series(values).groupby(times // width * width).max()
    peaks.index = pd.to_datetime(peaks.index, unit="s", utc=True).tz_convert(zone)
    return peaks.rename(f"Highest {POLLUTANTS[key].name} ({POLLUTANTS[key].unit})")


IMPORTER = Importer(
    "air",
    "Air quality",
    "CO₂, particles, VOC, temperature and humidity from room monitors, in long or wide tables.",
    AirOptions,
    read,
)
