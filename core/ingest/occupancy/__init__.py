"""An office's sensor readings and head counts, read against its floor file."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from core.errors import InputError
from core.floor import Day, Floor, storage
from core.floor.parse import parse_floor
from core.ingest import limits
from core.ingest.files import File, gather
from core.ingest.importer import Importer, Parsed
from core.ingest.occupancy.days import read_pieces
from core.ingest.options import Options, Question, option
from core.ingest.reading import read_tables
from core.ingest.report import Report, counted
from core.store import Dataset

DAY_CELLS = 20_000_000


@dataclass(frozen=True)
class OccupancyOptions(Options):
    floor: Path | None = option("Floor file", "The JSON file of areas, doors, sensors and costs.", "path")


def read_days(
    files: Sequence[File], floor: Floor, options: Options, report: Report
) -> tuple[list[Day], dict[str, list[Day]]]:
    """The days in the files, and by file name the pieces of days that each one held."""
    by_file: dict[str, list[Day]] = defaultdict(list)
    by_day: dict[str, list[Day]] = defaultdict(list)
    tables = [file for file in files if file.suffix != ".json"]
    if not tables:
        raise InputError(
            "There are no readings, only JSON", "Add a table with a row per step", file=files[0].name
        )
    for pieces in read_tables(tables, options, report, lambda table: read_pieces(table, floor)):
        for file, piece in pieces:
            if by_day[piece.name] and not (storage.is_date(piece.name) or any(a.file for a in floor.areas)):
                raise InputError(f"Another file is also the day “{piece.name}”", "Rename one", file=file)
            by_file[file].append(piece)
            by_day[piece.name].append(piece)
    _check_size(floor, list(by_day.values()), tables[0].name)
    days = [storage.merged(floor, pieces) for pieces in by_day.values()]
    for day in days:
        if np.isnan(day.price).any():
            file = next(file for file, pieces in by_file.items() if day.name in {p.name for p in pieces})
            remedy = f"Add the column “{floor.cost.price_column}”, or put a fixed price in the floor file"
            raise InputError(f"The day “{day.name}” has no price of light", remedy, file=file)
    heard = np.any([np.isfinite(day.readings).any(axis=0) for day in days], axis=0)
    for sensor in np.flatnonzero(~heard):
        report.fact("Sensors without any reading", floor.sensors[sensor].id)
    return days, dict(by_file)


def _check_size(floor: Floor, days: list[list[Day]], file: str) -> None:
    """Gaps are filled, so a few rows can stand for a great many steps."""
    spans = [np.ptp([piece.clock[[0, -1]] for piece in pieces]) for pieces in days]
    cells = (np.array(spans) // floor.step_seconds + 1) * (len(floor.areas) + len(floor.sensors))
    if cells.max() > DAY_CELLS or cells.sum() > limits.CELLS:
        cause = (
            f"Steps times areas and sensors pass the limit of {DAY_CELLS:,} a day or {limits.CELLS:,} in all"
        )
        raise InputError(cause, "Use a longer step, a smaller floor or fewer days at once", file=file)


def _read(
    files: Sequence[File], options: OccupancyOptions, report: Report, existing: Dataset | None
) -> Parsed:
    floor = _floor(files, options, existing)
    days, _ = read_days(files, floor, options, report)
    for day in days:
        if existing and not storage.is_date(day.name) and day.name in storage.day_names(existing):
            _check_same(day, storage.load_day(existing, floor, day.name))
    with_counts = sum(day.has_counts for day in days)
    report.fact("Floor", floor.name)
    report.fact("Step", f"{floor.step_seconds} s")
    report.fact("Days with true counts", str(with_counts))
    if not with_counts:
        report.note("There are no true counts: default sensor rates apply, and costs are expected values.")
    summary = {"days": len(days), "areas": len(floor.areas), "sensors": len(floor.sensors)}
    headline = ", ".join(counted(number, plural) for plural, number in summary.items())
    summary |= {"steps": sum(map(len, days)), "days_with_counts": with_counts}
    return Parsed(summary, headline, lambda draft: storage.save(draft, floor, days), _chart(floor, days[0]))


def _floor(files: Sequence[File], options: OccupancyOptions, existing: Dataset | None) -> Floor:
    """The floor given, or else the one among the files, or else the dataset's own."""
    found = gather([options.floor]) if options.floor else [file for file in files if file.suffix == ".json"]
    if len(found) > 1 or not (found or existing):
        raise Question("One floor file must say what the columns are.", "floor", "FILE")
    before = storage.load_floor(existing) if existing else None
    if not found and before:
        return before
    floor = parse_floor(found[0].read(), found[0].name)
    if before and (cause := _conflict(before, floor)):
        remedy = "Import under another name, or use the floor file that the dataset was made with"
        raise InputError(f"The stored days would not fit this floor: {cause}", remedy, file=found[0].name)
    return floor


def _conflict(before: Floor, after: Floor) -> str | None:
    if before.step_seconds != after.step_seconds:
        return f"their step is {before.step_seconds} s"
    kept = {*after.index, *((sensor.id, sensor.type) for sensor in after.sensors)}
    lost = [area for area in before.index if area not in kept]
    lost += [sensor.id for sensor in before.sensors if (sensor.id, sensor.type) not in kept]
    return f"it lacks “{lost[0]}”" if lost else None


def _check_same(day: Day, stored: Day) -> None:
    """Files without dates share names easily, and one must not silently replace another."""
    start = day[: len(stored)]
    if (
        len(start) != len(stored)
        or (np.isfinite(stored.readings) & (start.readings != stored.readings)).any()
    ):
        raise InputError(f"The dataset has another day called “{day.name}”", "Rename the file")


def _chart(floor: Floor, day: Day) -> pd.Series:
    values, what = (day.counts[:, floor.lit], "People in lit rooms")
    if not day.has_counts:
        values, what = np.isfinite(day.readings), "Sensors reporting"
    date = pd.Timestamp(day.name if storage.is_date(day.name) else pd.Timestamp.now().date())
    series = pd.Series(np.nansum(values, axis=1), date + pd.to_timedelta(day.clock, unit="s"))
    return series.resample("5min").mean().rename(f"{what}, {day.name}")


IMPORTER = Importer(
    "occupancy",
    "Occupancy",
    "A floor file, and tables with a row per step: the time, each sensor, and any true head counts.",
    OccupancyOptions,
    _read,
)
