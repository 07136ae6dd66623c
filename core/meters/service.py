"""When each of a building's meters of one fuel served: which is late, replaced, or gone without a word."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core.meters.records import Filled
from core.times import DAY

LONGEST_OVERLAP = 7 * DAY  # of a meter with the one that replaces it
LONGEST_DELAY = 45 * DAY  # of readings, of a bill after its period, or of a new meter after the old
MATERIAL = 0.05  # of a building's load


@dataclass(frozen=True)
class Stint:
    """A meter's record in brief, in Unix seconds."""

    start: int
    end: int
    last_reading: int  # the length of its last reading or bill, which the next is likely to have too
    quantity: float
    since: int | None  # its stated dates in service
    until: int | None

    @classmethod
    def of(cls, meter: Filled) -> "Stint":
        held = meter.series
        end = int(held.start[-1] + held.seconds[-1])
        return cls(
            int(held.start[0]), end, int(meter.read_over[-1]), float(np.nansum(held.value)), *meter.service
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
    successors = _successors(stints)
    latest = max(stint.end for stint in stints)
    spans = []
    for number, stint in enumerate(stints):
        start = stint.start if stint.since is None else min(stint.start, max(stint.since, opened))
        due = stints[successors[number]].start if number in successors else reached
        # One that ran briefly beside others was only on loan, and must not spoil their weeks.
        is_outlived = number not in successors and stint.end < latest
        delay = min(LONGEST_DELAY, (stint.end - stint.start) // 4) if is_outlived else LONGEST_DELAY
        if stint.until is not None:
            due = min(stint.until, reached)
        elif due - stint.end > delay + stint.last_reading:
            due = stint.end
        spans.append((start, max(stint.end, due)))
    return Roster(spans, successors, _absences(stints, spans, successors) if len(stints) > 1 else [])


def _successors(stints: Sequence[Stint]) -> dict[int, int]:
    """For each meter that was replaced, the first to start as it stopped, or later."""
    in_order = sorted(range(len(stints)), key=lambda number: stints[number].start)
    found = {}
    for old, stint in enumerate(stints):
        for new in in_order:
            if (
                stints[new].start > max(stint.start, stint.end - LONGEST_OVERLAP)
                and stints[new].end > stint.end
            ):
                found[old] = new
                break
    return found


def _absences(
    stints: Sequence[Stint], spans: Sequence[tuple[int, int]], successors: dict[int, int]
) -> list[Absence]:
    """A supply is a meter with all that it replaced."""
    supplies: dict[int, list[int]] = {}
    for number in sorted(range(len(stints)), key=spans.__getitem__):
        newest = number
        while newest in successors:
            newest = successors[newest]
        supplies.setdefault(newest, []).append(number)
    loads = [
        abs(sum(stints[each].quantity for each in own)) / (stints[own[-1]].end - stints[own[0]].start or 1)
        for own in supplies.values()
    ]
    first = min(start for start, _ in spans)
    last = max(end for _, end in spans)
    found = []
    for own, load in zip(supplies.values(), loads, strict=True):
        gaps = [(first, spans[own[0]][0])] * (stints[own[0]].since is None)
        gaps += [
            (spans[old][1], spans[new][0])
            for old, new in pairwise(own)
            if stints[old].until is None and successors[old] == new
        ]
        gaps += [(spans[own[-1]][1], last)] * (stints[own[-1]].until is None)
        found += [Absence(load / sum(loads), start, end) for start, end in gaps if end > start and load]
    return found
