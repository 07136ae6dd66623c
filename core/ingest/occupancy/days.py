"""A table's rows, split into days and placed on the floor's steps."""

import re
from dataclasses import replace

import numpy as np

from core.errors import InputError
from core.floor import Day, Floor
from core.floor.parse import suggestion
from core.floor.storage import silent_day
from core.ingest.clock import is_newest_first
from core.ingest.numbers import read_numbers
from core.ingest.occupancy.cells import Cells, could_be_sensor
from core.ingest.options import WrongTable
from core.ingest.stamps import Stamps
from core.ingest.table import Column, Part, Rows, Table
from core.ingest.vocabulary import plain, vocabulary
from core.times import DAY

_UNNAMED = re.compile(r"Column \d+")


def read_pieces(table: Table, stamps: Stamps, floor: Floor) -> list[tuple[str, Day]]:
    """Per file and date, the file's name and its rows, as a `Day` that may have gaps."""
    cells = Cells(table, floor)
    pieces = []
    price = _price(table, floor)
    for part, _, rows in table.groups():
        sensors, areas = _columns(table, floor, part)
        _check_unknown(table, floor, part, {*sensors.values(), *areas.values(), *stamps.columns})
        rows, seconds = _on_steps(table, stamps, rows, floor.step_seconds)
        whole = silent_day(floor, part.stem, seconds)
        for i, column in sensors.items():
            whole.readings[:, i], whole.places[:, i] = (
                v[rows] for v in cells.sensor(column, floor.sensors[i].type)
            )
        for i, column in areas.items():
            whole.counts[:, i] = cells.count(column)[rows]
        if price is not None:
            whole.price[:] = price[rows]
        pieces += [(part.name, day) for day in (by_date(whole) if stamps.dated else [whole])]
    return pieces


def by_date(whole: Day) -> list[Day]:
    """Steps whose clock counts from 1970, cut at each midnight."""
    dates, firsts = np.unique(whole.clock // DAY, return_index=True)
    days = (whole[first:end] for first, end in zip(firsts, [*firsts[1:], len(whole)], strict=True))
    return [
        replace(day, name=str(np.datetime64(int(date), "D")), clock=day.clock % DAY)
        for date, day in zip(dates, days, strict=True)
    ]


def _price(table: Table, floor: Floor) -> np.ndarray | None:
    column = table.column(floor.cost.price_column) if floor.cost.price_column else None
    if column is None:
        return None
    table.use(column, "price")
    table.account(column, "Price of light", "The floor names it.")
    return read_numbers(table, column)


def _columns(table: Table, floor: Floor, part: Part) -> tuple[dict[int, Column], dict[int, Column]]:
    """By position in the floor, the columns of this file's sensors and of its true counts."""
    here = [not area.file or _names(area.file, part) for area in floor.areas]
    sensors = {
        i: column
        for i, sensor in enumerate(floor.sensors)
        if any(here[a] for a in floor.watched_by(sensor)) or sensor.type == "robot"
        if (column := table.column(sensor.column or sensor.id))
    }
    areas = {
        i: column
        for i, area in enumerate(floor.areas)
        if here[i] and (column := table.column(area.count_column or area.id))
    }
    if not sensors and not areas:
        remedy = "Head each column with the id of a sensor or an area, and check any “file” in the floor"
        raise WrongTable(f"No column belongs to the floor “{floor.name}”", remedy, file=part.name)
    return sensors, areas


def _names(file: str, part: Part) -> bool:
    """Whether an area's `file` stands, as whole words, in this file's name."""
    return f" {plain(file)} " in f" {plain(part.name)} "


def _check_unknown(table: Table, floor: Floor, part: Part, known: set[Column]) -> None:
    for column in table.columns:
        aside = table.role(column, vocabulary("occupancy")) in ("row", "ignore") or _UNNAMED.fullmatch(
            column.heading
        )
        if column in known or column.heading in table.layout.roles:
            continue
        if aside or floor.ignore_other_columns or not could_be_sensor(column):
            table.account(column, "Not used", "The floor does not name it.")
        else:
            ids = [*floor.index, *(sensor.id for sensor in floor.sensors)]
            remedy = f"Add it to the floor file, or skip it with --column “{column.heading}=ignore”"
            raise InputError(
                f"The floor has no sensor or area called “{column.heading}”",
                suggestion(column.heading, ids, remedy),
                file=part.name,
                place=f"column {table.columns.index(column) + 1}",
            )


def _on_steps(table: Table, stamps: Stamps, rows: Rows, step: int) -> tuple[Rows, np.ndarray]:
    """The rows, and their times rounded to whole steps."""
    rows = rows[::-1] if is_newest_first(stamps.wall[rows]) else rows
    rows = _without_repeated_hour(table, stamps, rows, step)
    wall = stamps.wall[rows]
    steps = (wall - wall[0] + step // 2) // step + wall[0] // step
    if len(faults := np.flatnonzero(np.diff(steps) < 1)):
        before, now = (_shown(seconds, stamps.dated) for seconds in wall[faults[0] :][:2])
        cause = f"The times are out of order: {now} follows {before}"
        remedy = "Sort the rows, each time once"
        if wall[faults[0] + 1] > wall[faults[0]]:
            cause = f"{now} follows {before} within one step of {step} s"
            remedy = "Correct “step_seconds”"
        raise InputError(cause, remedy, **table.where(rows[faults[0] + 1]))
    if len(steps) > 10 and np.diff(steps).min() > 1:
        cause = f"Its rows are at least {np.diff(wall).min()} s apart, but the floor's step is {step} s"
        raise InputError(cause, "Correct “step_seconds”", file=table.where(rows[0])["file"])
    return rows, steps * step


def _without_repeated_hour(table: Table, stamps: Stamps, rows: Rows, step: int) -> Rows:
    """Days follow the wall clock, so the hour that comes twice when clocks go back is kept once."""
    wall = stamps.wall[rows]
    again = np.zeros(len(rows), bool)
    back = (np.abs(np.diff(wall) + 3600 - step) <= step / 2) & (wall[1:] % DAY < 4 * 3600) & stamps.dated
    for last in np.flatnonzero(back):
        again[last + 1 :] |= (wall[last + 1 :] <= wall[last]) & (wall[last + 1 :] > wall[last] - 3600)
    table.set_aside(rows[again], "Its hour is repeated as the clocks go back")
    return rows[~again]


def _shown(seconds: int, dated: bool) -> str:
    return str(np.datetime64(int(seconds), "s")).replace("T", " ")[0 if dated else 11 :]
