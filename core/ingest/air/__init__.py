"""Air-quality readings from any monitor's export. docs/formats/air.md describes the files."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

import numpy as np
import pandas as pd

from core.errors import InputError
from core.ingest import clock
from core.ingest.air.coordinates import coordinates
from core.ingest.air.readings import Reader
from core.ingest.air.rooms import Readings, by_room, stored_rooms
from core.ingest.files import File, gather
from core.ingest.importer import Importer, Parsed
from core.ingest.options import ZonedOptions, option
from core.ingest.reading import read_tables
from core.ingest.replacing import count_overlap
from core.ingest.report import Report, counted
from core.ingest.weather import read_outdoors
from core.meters.calendar import country_code, regions_of
from core.pollutants import LOCATIONS, POLLUTANTS, READINGS, SITE, WEATHER
from core.store import Dataset, Draft, Series

CHART_POINTS = 400


@dataclass(frozen=True)
class AirOptions(ZonedOptions):
    weather: Path | None = option("Weather", "Outdoor temperature, humidity, rain and dew point.", "path")
    locations: Path | None = option("Coordinates", "A table of location, latitude and longitude.", "path")
    location: str | None = option("Room name", "Take all rows as one location of this name.")
    country: str | None = option(
        "Country or region",
        "Whose public holidays the site keeps, such as DE-BW or Scotland. By default, the time zone's.",
    )
    pollutant: str | None = option(
        "Pollutant",
        "What was measured, where the headings name only rooms.",
        choices={key: pollutant.name for key, pollutant in POLLUTANTS.items()},
    )


def read(files: Sequence[File], options: AirOptions, report: Report, existing: Dataset | None) -> Parsed:
    zone = _given_zone(options, existing)
    if not files:
        return _weather_alone(options, report, zone if existing else None)
    written_in = clock.zone_named(options.clock) if options.clock else zone
    known = stored_rooms(existing)
    reader = Reader(written_in, options.location, options.pollutant, known)
    pieces = [piece for found in read_tables(files, options, report, reader) for piece in found]
    if not pieces:
        why = "; ".join(f"{reason} ({count:,})" for reason, count in report.reasons.items())
        raise InputError(f"It has no usable reading. {why}".strip(), "Check its units.", file=files[0].name)
    site_zone = zone or _assumed_zone(written_in, pieces[-1].offset, report)
    report.fact("Time zone", site_zone)
    site = {"timezone": site_zone} | _calendar(options.country, site_zone, report)
    readings = by_room(pieces, existing, options, report)
    for key, named in readings.items():
        stored = existing.iter_series(READINGS + key, sorted(known & named.keys())) if existing else ()
        count_overlap(((series, named[name]) for name, series in stored), report)
    names = {name for by_location in readings.values() for name in by_location}
    for name in sorted(names):
        report.fact("Rooms", name)
    weather = _weather(options.weather, options, report, site_zone) if options.weather else {}
    placed = coordinates(options.locations, names | known, options, report) if options.locations else None
    count = sum(len(series) for by_location in readings.values() for series in by_location.values())
    measures = ", ".join(POLLUTANTS[key].name for key in readings)
    ends = [end for named in readings.values() for series in named.values() for end in series.start[[0, -1]]]
    span = f"from {clock.iso(min(ends), site_zone)[:10]} to {clock.iso(max(ends), site_zone)[:10]}"
    return Parsed(
        summary={"locations": len(names), "readings": count, "pollutants": list(readings)},
        headline=f"{counted(len(names), 'locations')}, {counted(count, 'readings')} of {measures}, {span}",
        save=lambda draft: _save(draft, readings, weather, placed, site),
        chart=_chart(readings, site_zone),
    )


def _weather_alone(options: AirOptions, report: Report, site_zone: str | None) -> Parsed:
    if not (options.weather and site_zone):
        raise InputError("No file of readings was given.", "Import the rooms' readings first.")
    weather = _weather(options.weather, options, report, site_zone)
    count = sum(len(series) for named in weather.values() for series in named.values())

    def save(draft: Draft) -> None:
        for key, named in weather.items():
            draft.add_series(WEATHER + key, named)

    summary = {"locations": 0, "readings": 0, "pollutants": []}
    return Parsed(summary, f"{counted(count, 'readings')} of the weather", save)


def _given_zone(options: AirOptions, existing: Dataset | None) -> str | None:
    held = existing.document(SITE)["timezone"] if existing else None
    given = clock.zone_named(options.timezone) if options.timezone else held
    if held and given != held and not held.startswith(("UTC", "Etc/")):
        remedy = f"If only the stamps differ, give {given} as --clock. For another site, choose another name."
        raise InputError(f"This dataset's site is in {held}, not {given}.", remedy)
    return given


def _assumed_zone(written_in: str | None, offset: int, report: Report) -> str:
    """The stamps' own clock stands in for the site's."""
    hours, rest = divmod(offset, 3600)
    zone = written_in or ("UTC" if rest or not hours else clock.zone_named(f"UTC{hours:+}"))
    report.note("No time zone was given, so times are shown on the stamps' own clock.")
    return zone


def _calendar(stated: str | None, zone: str, report: Report) -> dict[str, str]:
    if not stated:
        return {}
    code = country_code(stated, zone)
    # The calendar falls back on the zone's country for what it does not know.
    is_known = country_code(stated, "") or "-" in code.replace(country_code("", zone), "")
    if not is_known or ("-" in code and code not in regions_of(code)):
        remedy = "Give a country or one of its regions, by name or by a code such as DE-BW."
        raise InputError(f"The holidays of “{stated}” are unknown.", remedy)
    report.fact("Holidays", code)
    return {"country": code}


def _weather(path: Path, options: AirOptions, report: Report, zone: str) -> Readings:
    """Temperatures by station, and each other measure as one series."""
    weather = read_outdoors(gather([path]), options, report.side(), lambda station: zone)
    report.fact("Weather", ", ".join(weather).replace("_", " "))
    return {
        key: named if key == "temperature" else {"outdoors": reduce(Series.updated, named.values())}
        for key, named in weather.items()
    }


def _save(
    draft: Draft, readings: Readings, weather: Readings, placed: pd.DataFrame | None, stated: dict[str, str]
) -> None:
    for prefix, tables in ((READINGS, readings), (WEATHER, weather)):
        for key, named in tables.items():
            draft.add_series(prefix + key, named)
    if placed is not None:
        both = pd.concat([draft.dataset.frame(LOCATIONS), placed])
        draft.put_frame(LOCATIONS, both.drop_duplicates("location", keep="last"))
    newest = max(int(series.start[-1]) for named in readings.values() for series in named.values())
    site = draft.dataset.document(SITE) or {"latest": newest, "trained": newest}
    draft.put_document(SITE, site | stated | {"latest": max(newest, site["latest"])})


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
