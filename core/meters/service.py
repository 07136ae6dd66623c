"""When each of a building's meters of one fuel served: which is late, replaced, or gone without a word."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core.meters.filled import Filled
from core.times import DAY

LONGEST_OVERLAP = 7 * DAY  # of a meter with the one that replaces it
LONGEST_DELAY = 45 * DAY  # of readings, of a bill after its period, or of a new meter after the old
SOME_WEEKS = 28 * DAY
ALIKE_WITHIN = 3  # times the load of a meter that replaces another
MATERIAL = 0.05  # of a building's load


@dataclass(frozen=True)
class Stint:
    """A meter's record in brief, in Unix seconds."""

    start: int
    end: int
    used_until: int  # a meter that has been taken out may go on sending zeros
    last_reading: int  # the length of its last reading or bill, which the next is likely to have too
    first_load: float  # a second's use in its first weeks, its last weeks, and all of them
    last_load: float
    load: float
    since: int | None  # its stated dates in service
    until: int | None

    @classmethod
    def of(cls, meter: Filled) -> "Stint":
        held = meter.series
        start = int(held.start[0])
        last_used = len(held) - 1 - int((held.value != 0)[::-1].argmax())
        end, used_until = (int(held.start[row] + held.seconds[row]) for row in (-1, last_used))
        early, late = held.start.searchsorted([start + SOME_WEEKS, held.start[last_used] - SOME_WEEKS])
        first_load, last_load, load = (
            float(abs(np.nansum(held.value[rows])) / max(held.seconds[rows].sum(), 1))
            for rows in (slice(early), slice(late, last_used + 1), slice(last_used + 1))
        )
        return cls(
            start, end, used_until, int(meter.read_over[-1]), first_load, last_load, load, *meter.service
        )


class Absence(NamedTuple):
    """A time in which a building's sum lacks a supply that it has at other times, and nobody said why."""

    share: float  # of the building's load
    start: int
    end: int


@dataclass(frozen=True)
class Roster:
    """Meters go by their position among the stints."""

    in_service: list[tuple[int, int]]
    successors: dict[int, int]
    absences: list[Absence]


def roster(stints: Sequence[Stint], opened: int, reached: int) -> Roster:
    """`opened` and `reached` are the ends of the record that the meters are held against."""
    heirs = successors(stints)
    latest = max(stint.end for stint in stints)
    spans = []
    for number, stint in enumerate(stints):
        start = stint.start if stint.since is None else min(stint.start, max(stint.since, opened))
        end, due = (
            (stint.used_until, stints[heirs[number]].start) if number in heirs else (stint.end, reached)
        )
        # One that ran briefly beside others was only on loan, and must not spoil their weeks.
        is_outlived = number not in heirs and end < latest
        delay = min(LONGEST_DELAY, (end - stint.start) // 4) if is_outlived else LONGEST_DELAY
        if stint.until is not None:
            due = min(stint.until, reached)
        elif due - end > delay + stint.last_reading:
            due = end
        spans.append((start, max(end, due)))
    return Roster(spans, heirs, _absences(stints, spans, heirs) if len(stints) > 1 else [])


def successors(stints: Sequence[Stint]) -> dict[int, int]:
    """For each meter that was replaced, the first to take up its load as it stopped, or later."""
    in_order = sorted(range(len(stints)), key=lambda number: stints[number].start)
    found = {}
    for old, stint in enumerate(stints):
        earliest = max(stint.start, stint.used_until - LONGEST_OVERLAP)
        for new in in_order:
            if stints[new].start > earliest and _takes_over(stint, stints[new], stints):
                found[old] = new
                break
    return found


def _takes_over(old: Stint, new: Stint, stints: Sequence[Stint]) -> bool:
    """Several meters may become one, or one several, so those that stop or start together are added up."""
    stopped = [
        each
        for each in stints
        if abs(each.used_until - old.used_until) <= LONGEST_OVERLAP and each.used_until < new.used_until
    ]
    begun = [each for each in stints if abs(each.start - new.start) <= LONGEST_OVERLAP and each is not old]
    return new.used_until > old.used_until and any(
        _alike(sum(each.last_load for each in olds), sum(each.first_load for each in news))
        or _alike(sum(each.load for each in olds), sum(each.load for each in news))
        for olds, news in (([old], [new]), (stopped, begun))
    )


def _alike(one: float, other: float) -> bool:
    return max(one, other) <= ALIKE_WITHIN * min(one, other)


def _absences(
    stints: Sequence[Stint], spans: Sequence[tuple[int, int]], heirs: dict[int, int]
) -> list[Absence]:
    """A supply is a meter with all that it replaced."""
    supplies: dict[int, list[int]] = {}
    for number in sorted(range(len(stints)), key=spans.__getitem__):
        newest = number
        while newest in heirs:
            newest = heirs[newest]
        supplies.setdefault(newest, []).append(number)
    loads = [max(stints[each].load for each in own) for own in supplies.values()]
    first = min(start for start, _ in spans)
    last = max(end for _, end in spans)
    found = []
    for own, load in zip(supplies.values(), loads, strict=True):
        gaps = [(first, spans[own[0]][0])] * (stints[own[0]].since is None)
        gaps += [
            (spans[old][1], spans[new][0])
            for old, new in pairwise(own)
            if stints[old].until is None and heirs[old] == new
        ]
        gaps += [(spans[own[-1]][1], last)] * (stints[own[-1]].until is None)
        found += [Absence(load / sum(loads), start, end) for start, end in gaps if end > start and load]
    return found
