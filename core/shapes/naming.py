"""Plain names for day shapes, such as "Midday peak"."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from core.arrays import Floats
from core.shapes.arrays import HOURS
from core.shapes.habits import NEARLY_FLAT, swing

# Each part of the day, by the clock time at which it ends.
PARTS_OF_DAY = {
    4.5: "night",
    10.5: "morning",
    14.5: "midday",
    17.5: "afternoon",
    22.5: "evening",
    24: "night",
}
FAINT = 0.2  # a centroid's standard deviation; each of its days has 1
LONG_HOURS = 14
FLAT_NAME = "Nearly flat"


@dataclass(frozen=True)
class Rise:
    """A stretch of hours in the upper part of a shape's range. Times may run past 24."""

    start: float
    end: float
    centre: float
    height: float

    @property
    def part_of_day(self) -> str:
        return next(part for end, part in PARTS_OF_DAY.items() if self.centre % HOURS <= end)


def describe(shape: Floats) -> str:
    """Name a centroid of 24 z-scores by when it lies in the upper half of its range."""
    if shape.std() < FAINT:
        return "No clear peak"
    main, *others = _rises(shape)
    if others and others[0].part_of_day != main.part_of_day:
        first, second = sorted([main, others[0]], key=lambda rise: (rise.centre - 4.5) % HOURS)
        return f"{first.part_of_day} and {second.part_of_day} peaks".capitalize()
    if main.end - main.start >= LONG_HOURS:
        dip = _rises(-shape)[0].part_of_day
        return (
            "Long day"
            if dip in ("night", "morning") and 9 < main.centre % HOURS < 21
            else f"{dip} dip".capitalize()
        )
    return f"{main.part_of_day} peak".capitalize()


def variants(shape: Floats, namesake: Floats) -> Iterator[str]:
    """Ever more names for a shape whose plain name is taken, the most telling first."""
    own = _rises(shape)[0]
    other = _rises(namesake)[0]
    start, end = ((gap + 12) % HOURS - 12 for gap in (own.start - other.start, own.end - other.end))
    strength = 4 * np.log(max(shape.std(), 1e-6) / max(namesake.std(), 1e-6))  # weighed like hours
    differences = {
        "late start" if start > 0 else "early start": abs(start),
        "late finish" if end > 0 else "early finish": abs(end),
        "strong" if strength > 0 else "weak": abs(strength),
    }
    name = describe(shape)
    for words in sorted(differences, key=lambda words: -differences[words]):
        if differences[words] >= 0.5:
            yield f"{name}, {words}"
    yield f"{name}, top at {int(shape.argmax()):02}:00"
    yield from (f"{name} {number}" for number in count(2))


def flat_variants(shape: Floats, mixed: bool) -> Iterator[str]:
    """Ever more names for a shape whose days mostly hardly rise. If it is `mixed`, many of them do."""
    part = _rises(shape)[0].part_of_day
    name = f"{FLAT_NAME}, or {part}-heavy" if mixed else FLAT_NAME
    yield name
    yield f"{FLAT_NAME}, slight {part} rise"
    yield from (f"{name} {number}" for number in count(2))


def in_words(day: Floats) -> str:
    """Such as "high at 08:00–17:00, with a swing of 80%", for 24 loads as shares of their mean."""
    if swing(day) < NEARLY_FLAT:
        return "nearly flat"
    rises = sorted(_rises(day)[:2], key=lambda rise: rise.start % HOURS)
    spans = (
        f"{round(rise.start) % HOURS:02}:00–{max(round(rise.end), round(rise.start) + 1) % HOURS:02}:00"
        for rise in rises
    )
    return f"high at {' and '.join(spans)}, with a swing of {swing(day):.0%}"


def _rises(shape: Floats) -> list[Rise]:
    """The stretches above half height, highest first, traced at tenths of an hour."""
    times = shape.argmin() + 0.5 + np.arange(10 * HOURS + 1) / 10
    curve = np.interp(times, np.arange(HOURS) + 0.5, shape, period=HOURS)
    above = curve - (shape.min() + shape.max()) / 2
    edges = np.flatnonzero(np.diff(above > 0)) + 1
    rises = []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        centre = np.average(times[start:end], weights=above[start:end])
        rises.append(Rise(times[start], times[end], float(centre), above[start:end].max()))
    rises.sort(key=lambda rise: -rise.height)
    return [rise for rise in rises if rise.height >= 0.25 * rises[0].height] or [Rise(0, HOURS, 12, 0)]
