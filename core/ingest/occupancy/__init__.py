"""An office's sensor readings and head counts: tables of steps that a floor file explains, or event logs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from core.errors import InputError
from core.floor import Day, Floor, Prices, joined, storage
from core.floor.parse import parse_floor
from core.ingest.clock import ask_zone, zone_named
from core.ingest.files import File, gather
from core.ingest.importer import Importer, Parsed
from core.ingest.occupancy.proposal import propose, with_hours
from core.ingest.occupancy.readings import NO_FLOOR, read_days, read_files
from core.ingest.options import Options, Question, option
from core.ingest.report import Report, counted
from core.store import Dataset
from core.times import DAY

__all__ = ["IMPORTER", "OccupancyOptions", "read_days"]

NIGHT_SHARE = 0.1
NIGHT_SECONDS = 7200
"""More of the motion than this so near to midnight shows that the floor's clock is not UTC."""


@dataclass(frozen=True)
class OccupancyOptions(Options):
    floor: Path | None = option(
        "Floor file", "The JSON file of areas, doors and sensors. An event log needs none.", "path"
    )
    timezone: str | None = option(
        "Time zone", "Where the floor is, such as Europe/Paris, if a log's times are in UTC.", "zone"
    )


def _read(
    files: Sequence[File], options: OccupancyOptions, report: Report, existing: Dataset | None
) -> Parsed:
    before = storage.load_floor(existing) if existing else None
    given = _floor(files, options, before)
    readings = read_files(files, given, options, report)
    floor = (
        given if given and not (given.proposed and readings.logs) else propose(readings.logs, given, options)
    )
    if existing and existing.simulated and not floor.simulated:
        raise InputError(f"“{existing.name}” is simulated, and takes no real readings", "Choose another name")
    floor = _in_zone(floor, options, before, any(log.in_utc for log in readings.logs))
    days, _ = readings.days(floor)
    if floor.timezone == "UTC" and not (options.timezone or (given and given.timezone)):
        _confirm_utc(floor, joined(days), report, files[0].name)
    if not given:
        floor = with_hours(floor, days)
        _explain(floor, report)
    for day in days:
        if existing and not storage.is_date(day.name) and day.name in storage.day_names(existing):
            _check_same(day, storage.load_day(existing, floor, day.name))
    with_counts = sum(day.has_counts for day in days)
    report.fact("Floor", floor.name)
    report.fact("Step", f"{floor.step_seconds} s")
    report.fact("Days with true counts", str(with_counts))
    if not with_counts:
        report.note("There are no true head counts, so discomfort will be an estimate.")
    summary = {"days": len(days), "areas": len(floor.areas), "sensors": len(floor.sensors)}
    headline = ", ".join(counted(number, plural) for plural, number in summary.items())
    summary |= {"steps": sum(map(len, days)), "days_with_counts": with_counts}
    chart = _chart(floor, max(days, key=lambda day: (not day.weekend, len(day))))
    return Parsed(summary, headline, lambda draft: storage.save(draft, floor, days), chart)


def _floor(files: Sequence[File], options: OccupancyOptions, before: Floor | None) -> Floor | None:
    """The floor given, or else the one among the files, or else the dataset's own."""
    found = gather([options.floor]) if options.floor else [file for file in files if file.suffix == ".json"]
    if len(found) > 1:
        raise Question(NO_FLOOR, "floor", "FILE")
    if not found:
        return before
    floor = parse_floor(found[0].read(), found[0].name)
    if before and (cause := _conflict(before, floor)):
        remedy = "Import under another name, or use the floor file that the dataset was made with"
        raise InputError(f"The stored days would not fit this floor: {cause}", remedy, file=found[0].name)
    return _keeping_edits(before, floor) if before else floor


def _keeping_edits(before: Floor, floor: Floor) -> Floor:
    """What was set on the page outlives a floor file that says nothing of it."""
    unsaid = {"prices", "hours", "picture", "timezone"} - floor.model_fields_set
    if floor.prices == Prices():
        unsaid.add("prices")
    names = {area.id: area.name for area in before.areas}
    areas = [area.model_copy(update={"name": area.name or names.get(area.id)}) for area in floor.areas]
    return floor.changed(areas=areas, **{field: getattr(before, field) for field in unsaid})


def _in_zone(floor: Floor, options: OccupancyOptions, before: Floor | None, in_utc: bool) -> Floor:
    """The floor with the zone that its days follow. Stored days cannot move to another."""
    said = options.timezone or floor.timezone
    zone = zone_named(said) if said else "UTC" if in_utc else None
    if before and before.timezone not in (None, zone):
        cause = f"The stored days follow the clock of {before.timezone}, not {zone}"
        raise InputError(cause, "Leave the time zone out, or import all the logs under another name")
    return floor.changed(timezone=zone)


def _confirm_utc(floor: Floor, steps: Day, report: Report, file: str) -> None:
    moving = np.nansum(steps.readings[:, floor.sensors_of("motion")], axis=1)
    if moving[(steps.clock + NIGHT_SECONDS) % DAY < 2 * NIGHT_SECONDS].sum() > NIGHT_SHARE * moving.sum():
        raise ask_zone(file, "Its times are in UTC, whose midnight falls in the floor's busy hours.")
    report.fact("Clock", "UTC, as in the log, since no time zone was given")


def _explain(floor: Floor, report: Report) -> None:
    for area in floor.lit:
        report.fact("Rooms, from the sensors' names", floor.areas[area].label)
    if floor.hours:
        report.note(
            f"The lights are taken to be on from {floor.hours.start:%H:%M} to {floor.hours.end:%H:%M} today, "
            "as the motion suggests. The Occupancy page changes that, the rooms and the prices."
        )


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
    values = day.counts[:, floor.lit]
    what = "People in lit rooms"
    if not day.has_counts:
        values = np.isfinite(day.readings)
        what = "Sensors reporting"
        if motion := floor.sensors_of("motion"):
            values = day.readings[:, motion]
            what = "Sensors that see motion"
    date = pd.Timestamp(day.name if storage.is_date(day.name) else pd.Timestamp.now().date())
    series = pd.Series(np.nansum(values, axis=1), date + pd.to_timedelta(day.clock, unit="s"))
    return series.resample("5min").mean().rename(f"{what}, {day.name}")


IMPORTER = Importer(
    "occupancy",
    "Occupancy",
    "A log of sensors' states (time, sensor, state), or a floor file and tables with a row per step.",
    OccupancyOptions,
    _read,
)
