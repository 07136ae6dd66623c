"""Files to days: tables with a row per step, and logs, which are read before their floor is known."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Ints
from core.errors import InputError
from core.floor import SENSOR_LABELS, Day, Floor, storage
from core.ingest import limits
from core.ingest.files import File
from core.ingest.numbers import is_numeric
from core.ingest.occupancy import holding
from core.ingest.occupancy.days import by_date, read_pieces
from core.ingest.occupancy.logs import Log, is_polled, joined_by_sensor, read_logs
from core.ingest.occupancy.naming import proven_type
from core.ingest.options import Options, Question
from core.ingest.reading import read_tables
from core.ingest.report import Report
from core.ingest.stamps import Stamps, read_stamps
from core.ingest.table import Table
from core.times import DAY

DAY_CELLS = 20_000_000
NO_FLOOR = "One floor file must say what the columns are."
Piece = tuple[str, Day]
"""A file's name, and its steps of one day."""


@dataclass(frozen=True)
class Readings:
    """What the files hold. The `pieces` follow the floor that they were `read_for`."""

    pieces: list[Piece]
    logs: list[Log]
    read_for: Floor | None
    options: Options
    report: Report

    def days(self, floor: Floor) -> tuple[list[Day], dict[str, list[Day]]]:
        """The days on this floor, and by file name the pieces of days that each one held."""
        pieces = self.pieces
        if self.read_for and self.read_for.sensors != floor.sensors:
            frames = [(file, day.name, storage.to_frame(self.read_for, day)) for file, day in pieces]
            pieces = [(file, storage.from_frame(floor, name, frame)) for file, name, frame in frames]
        by_file: dict[str, list[Day]] = defaultdict(list)
        by_day: dict[str, list[Day]] = defaultdict(list)
        for file, piece in pieces + self._logged(floor):
            if by_day[piece.name] and not (storage.is_date(piece.name) or any(a.file for a in floor.areas)):
                raise InputError(f"Another file is also the day “{piece.name}”", "Rename one", file=file)
            by_file[file].append(piece)
            by_day[piece.name].append(piece)
        spans = [np.ptp([piece.clock[[0, -1]] for piece in day]) for day in by_day.values()]
        _check_size(floor, np.array(spans), next(iter(by_file)))
        days = [storage.merged(floor, day) for day in by_day.values()]
        for day in days:
            if np.isnan(day.price).any():
                file = next(file for file, held in by_file.items() if day.name in {p.name for p in held})
                remedy = f"Add the column “{floor.cost.price_column}”, or put a fixed price in the floor file"
                raise InputError(f"The day “{day.name}” has no price of light", remedy, file=file)
        heard = np.any([np.isfinite(day.readings).any(axis=0) for day in days], axis=0)
        for sensor in np.flatnonzero(~heard):
            self.report.fact("Sensors without any reading", floor.sensors[sensor].id)
        return days, dict(by_file)

    def _logged(self, floor: Floor) -> list[Piece]:
        if not self.logs:
            return []
        placed = self._placed(floor)
        file = self.logs[0].file
        times = [holding.local_times(log, floor.timezone) for _, log in placed]
        every = np.concatenate(times)
        dates = holding.covered_dates(every)
        _check_size(floor, np.full(len(dates), min(np.ptp(every), DAY)), file)
        self.report.count("Days without any event, left out", int(np.ptp(dates)) + 1 - len(dates))
        whole = storage.silent_day(floor, "", holding.covered_steps(dates, every, floor.step_seconds))
        for (i, log), its in zip(placed, times, strict=True):
            found = holding.on_steps(floor.sensors[i].type, its, log.values, whole.clock, floor.step_seconds)
            whole.readings[:, i] = np.fmax(whole.readings[:, i], found)
        return [(file, day) for day in by_date(whole)]

    def _placed(self, floor: Floor) -> list[tuple[int, Log]]:
        """Each log with its sensor's position. Every other is accounted for, or asked about."""
        placed = []
        strangers = []
        for log in self.logs:
            i = holding.sensor_of(floor, log)
            (kind, evidence) = proven_type(log)
            role = "Not used"
            if i is not None:
                sensor = floor.sensors[i]
                _check_values(log, sensor.type)
                placed.append((i, log))
                rooms = " and ".join(floor.labels[area] for area in floor.watched_by(sensor))
                role = f"{SENSOR_LABELS[sensor.type]} in {rooms}"
                evidence = evidence if kind == sensor.type else "The floor says so."
                self.report.put_aside("Its state cannot be read", log.unreadable, [(log.file, 0, log.name)])
            elif kind:
                strangers.append(log)
                evidence = "The floor has no sensor of this name."
            self.report.account(log.file, log.name, role, evidence, len(log.values))
        if not placed:
            remedy = f"Its sensors are {listed(self.logs)}: give the floor's sensors these ids"
            raise InputError(f"No sensor belongs to the floor “{floor.name}”", remedy, file=self.logs[0].file)
        if strangers and not floor.ignore_other_columns:
            cause = f"The floor has no sensor called {listed(strangers)}. Add it to the floor file, or go on."
            self.options.ask("other sensors", cause, {"skip": "Leave them out"}, file=strangers[0].file)
        return placed


def read_files(files: Sequence[File], floor: Floor | None, options: Options, report: Report) -> Readings:
    """Without a floor, every table is read as a log."""
    tables = [file for file in files if file.suffix != ".json"]
    if not tables:
        remedy = "Add a log, or a table with a row per step"
        raise InputError("There are no readings, only JSON", remedy, file=files[0].name)

    def read(table: Table) -> tuple[list[Piece], list[Log]]:
        stamps = read_stamps(table, need_dates=False)
        if floor and _has_steps(table, stamps, floor):
            return read_pieces(table, stamps, floor), []
        if not stamps.dated:
            raise Question(NO_FLOOR, "floor", "FILE", file=table.name)
        return [], read_logs(table, stamps)

    found = read_tables(tables, options, report, read)
    pieces = [piece for its, _ in found for piece in its]
    logs = joined_by_sensor([log for _, its in found for log in its])
    if not (pieces or logs):
        raise InputError("It holds no sensor's state", "Export it again", file=tables[0].name)
    return Readings(pieces, logs, floor, options, report)


def read_days(
    files: Sequence[File], floor: Floor, options: Options, report: Report
) -> tuple[list[Day], dict[str, list[Day]]]:
    """The days in the files, and by file name the pieces of days that each one held."""
    return read_files(files, floor, options, report).days(floor)


def listed(logs: Sequence[Log]) -> str:
    """A few of the logs' names, for a message."""
    return ", ".join(f"“{log.name}”" for log in logs[:3]) + f" and {len(logs) - 3:,} more" * (len(logs) > 3)


def _has_steps(table: Table, stamps: Stamps, floor: Floor) -> bool:
    """Whether the table has a row per step. One of sensors alone may have a row per change instead."""
    sensors = {column: s.type for s in floor.sensors if (column := table.column(s.column or s.id))}
    areas = (table.column(area.count_column or area.id) for area in floor.areas)
    counts = any(column and column not in sensors and is_numeric(column) for column in areas)
    if not stamps.dated or counts or "robot" in sensors.values():
        return True
    if floor.proposed or not sensors:
        return False
    times = stamps.wall[table.usable]
    return len(times) < 10 or is_polled(times) or bool(floor.cost.price_column)


def _check_values(log: Log, kind: str) -> None:
    """A few reports that make no sense count as silence; many are a mistake."""
    if log.unreadable > max(len(log.values) / 20, 1):
        states = ", ".join(f"“{state[:30]}”" for state in sorted(log.states)[:5])
        expected = "on and off, or 1 and 0" if kind == "motion" else "numbers"
        raise InputError(f"“{log.name}” reports {states}", f"Its states must be {expected}", file=log.file)
    if kind in ("motion", "camera", "door_counter") and (log.values < 0).any():
        raise InputError(
            f"“{log.name}” reports numbers below 0", "Correct its type in the floor", file=log.file
        )


def _check_size(floor: Floor, spans: Ints, file: str) -> None:
    """Gaps are filled, so a few rows can stand for a great many steps. `spans` are each day's seconds."""
    cells = (spans // floor.step_seconds + 1) * (len(floor.areas) + len(floor.sensors))
    if cells.max() > DAY_CELLS or cells.sum() > limits.CELLS:
        cause = (
            f"Steps times areas and sensors pass the limit of {DAY_CELLS:,} a day or {limits.CELLS:,} in all"
        )
        raise InputError(cause, "Use a longer step, a smaller floor or fewer days at once", file=file)
