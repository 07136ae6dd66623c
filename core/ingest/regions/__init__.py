"""Regional load: RTE's files, the ODRE export, or any long or wide table of series, with an optional map."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from core.errors import InputError
from core.ingest import clock
from core.ingest.files import File, gather
from core.ingest.importer import Importer, Parsed
from core.ingest.options import ZonedOptions, option
from core.ingest.reading import read_tables
from core.ingest.regions.tables import Piece, read_pieces
from core.ingest.replacing import contradicts, count_overlap
from core.ingest.report import Report, counted
from core.ingest.wording import listed
from core.regions import MAP, match_key, region_names, table_of
from core.regions.maps import match_features
from core.store import Dataset, Draft, Series
from core.times import DAY

Ranked = dict[str, dict[str, Series]]
"""Readings by rank and region."""
_REPEATED_IN_AUTUMN = 24


@dataclass(frozen=True)
class RegionsOptions(ZonedOptions):
    timezone: str | None = option("Time zone", "Turns stamps in UTC into this zone's times of day.", "zone")
    map: Path | None = option("Map", "A GeoJSON file whose features carry the regions' names.", "path")


def read(files: Sequence[File], options: RegionsOptions, report: Report, existing: Dataset | None) -> Parsed:
    maps = [file for file in files if file.suffix == ".geojson"]
    tables = [file for file in files if file not in maps]
    maps += gather([options.map]) if options.map else []
    found = read_tables(tables, options, report, lambda table: read_pieces(table, options)) if tables else []
    known = region_names(existing) if existing else []
    ranked = _merge((piece for pieces in found for piece in pieces), known, report)
    if not ranked and (tables or not known):
        raise InputError("There are no readings in it.", "Add a table of load by region.", file=files[0].name)
    if existing:
        _compare(existing, ranked, options, report)
    regions = sorted({region for named in ranked.values() for region in named})
    outlines = _matched_map(maps[-1], sorted({*known, *regions}), report) if maps else None

    def save(draft: Draft) -> None:
        for rank, named in ranked.items():
            draft.add_series(table_of(rank), named)
        if outlines:
            draft.put_document(MAP, outlines)

    if not ranked:
        return Parsed({"regions": 0, "days": 0}, "a map", save)
    daily = _daily_mean(ranked)
    first, last = (str(day.date()) for day in daily.index[[0, -1]])
    summary = {"regions": len(regions), "days": len(daily), "from": first, "to": last, "names": regions}
    headline = f"{counted(len(regions), 'regions')}, {counted(len(daily), 'days')}, {first} to {last}"
    return Parsed(summary, headline, save, daily)


def _merge(pieces: Iterable[Piece], known: Sequence[str], report: Report) -> Ranked:
    """Join the files' pieces. A region keeps the spelling that the dataset met first."""
    spelling = {match_key(name): name for name in known}
    together = defaultdict(list)
    for piece in pieces:
        together[piece.rank, spelling.setdefault(match_key(piece.region), piece.region)].append(piece)
    ranked: Ranked = defaultdict(dict)
    for (rank, region), parts in together.items():
        ranked[rank][region] = _series(region, parts, report)
    if len(ranked) > 1:
        report.note("Where files overlap, definitive data wins over consolidated, and that over real-time.")
    return ranked


def _compare(existing: Dataset, ranked: Ranked, options: RegionsOptions, report: Report) -> None:
    """Ask before replacing more than a few readings of the same rank."""
    pairs = {
        (rank, region): (stored, named[region])
        for rank, named in ranked.items()
        for region, stored in existing.iter_series(table_of(rank), sorted(named))
    }
    count_overlap(pairs.values(), report)
    if changed := sorted({region for (_, region), pair in pairs.items() if contradicts(*pair)}):
        cause = (
            f"The dataset holds different readings of {listed(changed)} for this period. "
            "Give other regions other names, or replace them."
        )
        options.ask("stored readings", cause, {"replace": "Replace the stored readings"}, lasting=False)


def _series(region: str, pieces: Sequence[Piece], report: Report) -> Series:
    """Where files of one rank overlap, the later file wins."""
    wall, value = map(np.concatenate, zip(*(_once_each(piece, report) for piece in pieces), strict=True))
    kept = clock.last_of_each(wall)
    steps, counts = np.unique(np.diff(wall[kept]), return_counts=True)
    step = int(steps[counts.argmax()]) if len(steps) else 0
    if step > DAY:
        cause = f"The readings of “{region}” are {step / DAY:g} days apart."
        raise InputError(cause, "Import daily or finer readings.")
    report.fact("Interval", f"{step // 60} minutes")
    return Series(wall[kept] - step * pieces[-1].marks_end, np.full(len(kept), step), value[kept])


def _once_each(piece: Piece, report: Report) -> tuple[np.ndarray, np.ndarray]:
    """Average what one file says twice for one minute, as in the hour that repeats in autumn."""
    minutes, which, counts = np.unique((piece.wall + 30) // 60, return_inverse=True, return_counts=True)
    if (len(which) - len(minutes)) * 4 > len(which) and _differ_at_one_time(which, piece.value, counts):
        cause = f"Many times appear more than once for “{piece.region}”, with different values."
        raise InputError(cause, "Name the column that tells them apart with --column HEADING=region.")
    report.count("Readings at a repeated time, averaged", len(which) - len(minutes))
    return minutes * 60, np.bincount(which, piece.value) / counts


def _differ_at_one_time(which: np.ndarray, values: np.ndarray, counts: np.ndarray) -> bool:
    """Whether more rows differ from others of their time than the autumn's repeated hour explains."""
    means = np.bincount(which, values) / counts
    return int((~np.isclose(values, means[which])).sum()) > max(len(values) // 4, _REPEATED_IN_AUTUMN)


def _matched_map(file: File, regions: Sequence[str], report: Report) -> dict[str, Any]:
    from core.regions.geojson import read_map

    outlines = read_map(file.read(), file.name)
    matched = set(match_features(outlines["features"], regions))
    missing = [region for region in regions if region not in matched]
    if len(missing) == len(regions):
        remedy = f"Give each feature a property with its region's name, such as “{regions[0]}”."
        raise InputError("None of its features is named like a region.", remedy, file=file.name)
    for region in missing:
        report.fact("Not on the map", region)
    return outlines


def _daily_mean(ranked: Ranked) -> pd.Series:
    parts = [series for named in ranked.values() for series in named.values()]
    days = np.concatenate([series.start // DAY for series in parts])
    values = pd.Series(np.concatenate([series.value for series in parts]), name="Mean of all regions")
    daily = values.groupby(days).mean()
    return daily.set_axis(pd.to_datetime(daily.index, unit="D"))


IMPORTER = Importer(
    "regions",
    "Regional load",
    "RTE's éCO2mix files, the ODRE export, or any long or wide table of series, and a GeoJSON map.",
    RegionsOptions,
    read,
)
