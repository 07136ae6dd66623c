"""A floor for logs that come without one: a lit room wherever a sensor's name points."""

from collections.abc import Sequence
from datetime import time
from itertools import takewhile

import numpy as np
from pydantic import ValidationError

from core.errors import InputError
from core.floor import Area, Day, Floor, Hours, Prices, Sensor, joined
from core.floor.model import SensorType
from core.ingest.occupancy.holding import sensor_of
from core.ingest.occupancy.logs import Log
from core.ingest.occupancy.naming import is_binary, named_type, proven_type, room_words
from core.ingest.occupancy.readings import NO_FLOOR, listed
from core.ingest.options import Options, Question
from core.times import DAY

STEP_SECONDS = 60
OUTSIDE = "outside"
HALF_HOUR = 1800
STRAY_SHARE = 0.01
"""The share of all motion that may come before the lighting hours, and after."""


def propose(logs: Sequence[Log], before: Floor | None, options: Options) -> Floor:
    """A floor of the logs' sensors, or the floor `before` with those that it lacks."""
    new = [log for log in logs if not before or sensor_of(before, log) is None]
    typed = _typed(new, options, first=before is None)
    areas = {area.id.casefold(): area for area in before.areas} if before else {}
    sensors = list(before.sensors) if before else []
    rooms = [room_words(log) for log, _ in typed]
    shared = _shared_start(rooms)
    try:
        for (log, _), words in zip(typed, rooms, strict=True):
            label = log.room or " ".join(words[shared:]).capitalize()
            areas.setdefault("_".join(words), Area(id="_".join(words), name=label, light=True))
        # A sensor that stands outside, as in a porch, is kept but switches nothing.
        areas[OUTSIDE] = Area(id=OUTSIDE, name="Outside", kind="outside")
        for (log, kind), words in zip(typed, rooms, strict=True):
            name = f"{log.name} sensor" if log.name.casefold() in areas else log.name
            sensors.append(Sensor(id=name, type=kind, area=areas["_".join(words)].id, column=log.name))
        fields = {"areas": sorted(areas.values(), key=lambda area: area.id == OUTSIDE), "sensors": sensors}
        start = before or Floor(
            proposed=True, step_seconds=STEP_SECONDS, prices=Prices(), areas=(areas[OUTSIDE],)
        )
        floor = start.changed(**fields) if typed else start
    except ValidationError as error:
        cause = f"Its sensors make no floor: {error.errors()[0]['msg']}"
        raise InputError(cause, "Import one floor at a time", file=logs[0].file) from None
    if not len(floor.lit):
        cause = "No sensor indoors reports motion, people, CO₂, sound or Wi-Fi devices."
        raise Question(f"{cause} {NO_FLOOR}", "floor", "FILE", file=logs[0].file if logs else "")
    return floor


def _shared_start(rooms: Sequence[Sequence[str]]) -> int:
    """How many words all names start with, as paths do. Two are always left to tell a room by."""
    columns = zip(*(words[:-2] for words in rooms), strict=False)
    return len(list(takewhile(lambda column: len(set(column)) == 1, columns))) if rooms[1:] else 0


def _typed(logs: Sequence[Log], options: Options, first: bool) -> list[tuple[Log, SensorType]]:
    """The logs that tell of people. Nothing but a person can say what a nameless switch is."""
    typed: list[tuple[Log, SensorType]] = [(log, kind) for log in logs if (kind := proven_type(log)[0])]
    nameless = [log for log in logs if not named_type(log.name) and not proven_type(log)[0]]
    if first and any(log.is_column and not is_binary(log) for log in nameless):
        raise Question(NO_FLOOR, "floor", "FILE", file=nameless[0].file)
    if switches := [log for log in nameless if is_binary(log)]:
        cause = f"The names of {listed(switches)} do not say what turns on and off."
        choices = {"motion": "They are motion sensors", "skip": "Leave them out"}
        likely = "motion" if first and not typed else "skip"
        if options.ask("on and off", cause, choices, likely=likely, file=switches[0].file) == "motion":
            typed += [(log, "motion") for log in switches]
    return typed


def with_hours(floor: Floor, days: Sequence[Day]) -> Floor:
    """The floor with lighting hours that hold nearly all motion, since few leave lights on all night."""
    motion = floor.sensors_of("motion")
    weekdays, weekends = ([day for day in days if day.weekend == kind] for kind in (False, True))
    steps = joined(weekdays or weekends)
    moving = np.nansum(steps.readings[:, motion], axis=1)
    if not moving.any() or np.ptp(steps.clock) < 0.8 * DAY:
        return floor
    first, last = np.quantile(
        steps.clock, [STRAY_SHARE, 1 - STRAY_SHARE], weights=moving, method="inverted_cdf"
    )
    start, end = (time(*divmod(int(edge) // HALF_HOUR * 30 % 1440, 60)) for edge in (first, last + HALF_HOUR))
    at_weekends = np.nansum(joined(weekends).readings[:, motion], axis=1).mean() if weekends else 0
    return floor.changed(hours=Hours(start=start, end=end, weekends=bool(at_weekends > moving.mean() / 2)))
