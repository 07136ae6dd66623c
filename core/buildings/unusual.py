"""Days that used far more or less than their weather and their neighbours suggest."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from core.buildings.daily_model import fit_signatures
from core.buildings.history import (
    WEEKDAYS,
    Flags,
    Floats,
    History,
    Integers,
    median,
    robust_spread,
    running_median,
)
from core.buildings.schedule import DayTypes, Schedule

SIGMAS = 4.0
MIN_SHARE = 0.15  # of a working day's energy above the base load
NEIGHBOURS = 7  # days of the same type, on either side
LIKE_A_WEEKDAY = 0.6  # of the step from a rest day to a working day
MOSTLY = 0.6


@dataclass(frozen=True)
class Departures:
    """For each complete day: the kWh expected, and whether the day was unusual."""

    expected: Floats
    unusual: Flags


@dataclass(frozen=True)
class UnusualDay:
    """One unusual day; the excess is negative where it used less."""

    day: date
    reason: str
    kwh: float
    excess_kwh: float


def find_departures(days: History, types: DayTypes, base_kw: float) -> Departures:
    """Judge every day, then once more with the unusual ones kept out of the weather fit."""
    working = days.daily[~types.rest] if (~types.rest).any() else days.daily
    least = max(MIN_SHARE * (float(median(working)) - 24 * base_kw), 0.02 * abs(working.mean()))
    first = _departures(days, types, least, np.ones(len(days), dtype=bool))
    return _departures(days, types, least, ~first.unusual) if first.unusual.any() else first


def excess_by_hour(days: History, types: DayTypes, departures: Departures) -> Floats:
    """Each unusually high day's excess kWh, spread over the hours that stood out."""
    excess = np.zeros_like(days.kwh)
    high = departures.unusual & (days.daily > departures.expected)
    for kind in (types.rest, ~types.rest):
        chosen = high & kind
        if chosen.any():
            usual = median(days.kwh[kind])
            level = (departures.expected[chosen] - usual.sum()) / 24
            above = np.maximum(days.kwh[chosen] - usual - level[:, None], 0)
            total = (days.daily - departures.expected)[chosen]
            excess[chosen] = above * (total / above.sum(axis=1))[:, None]
    return excess


def explain(
    days: History, schedule: Schedule, types: DayTypes, departures: Departures, hourly: Floats
) -> tuple[UnusualDay, ...]:
    """The unusual days with their reasons, largest excess first; `hourly` is their excess by hour."""
    excess = days.daily - departures.expected
    when_shut = (hourly * ~schedule.open_hours[days.weekday]).sum(axis=1)
    step = float(median(days.daily[~types.rest]) - median(days.daily[types.rest]))

    def reason(day: int) -> str:
        name = "Holiday" if days.holiday[day] else WEEKDAYS[days.weekday[day]]
        if excess[day] < 0:
            return f"{name} used less than usual"
        if types.shut[day] and excess[day] > LIKE_A_WEEKDAY * step > 0:
            return f"{name} ran like a weekday"
        if schedule.week and types.shut[day]:
            return f"{name} ran although shut"
        if when_shut[day] > MOSTLY * excess[day]:
            return f"{name} ran outside opening hours"
        return f"{name} used more than usual, most around {hourly[day].argmax():02d}:00"

    found = [
        UnusualDay(days.dates[day].item(), reason(day), float(days.daily[day]), float(excess[day]))
        for day in map(int, np.flatnonzero(departures.unusual))
    ]
    return tuple(sorted(found, key=lambda day: -day.excess_kwh))


def _departures(days: History, types: DayTypes, least: float, trusted: Flags) -> Departures:
    signatures = fit_signatures(days[trusted], types.rest[trusted])
    expected = signatures.predict(days.temperature, types.rest)
    unusual = np.zeros(len(days), dtype=bool)
    for kind in (~types.rest, types.shut, types.idle):
        if kind.any():
            residual, usual = _level((days.daily - expected)[kind], days.weekday[kind])
            expected[kind] += usual
            unusual[kind] = np.abs(residual) > max(SIGMAS * robust_spread(residual), least)
    # Without its temperature, a day of a building that follows the weather cannot be judged.
    judged = ~np.isnan(days.temperature) | ~signatures.parts(days.temperature, types.rest).any()
    return Departures(expected, unusual & judged & ~types.idle)


def _level(residual: Floats, weekday: Integers) -> tuple[Floats, Floats]:
    """Split residuals into what remains and what the weekday and the neighbours share."""
    local = residual - running_median(residual, NEIGHBOURS)
    alike = [local[weekday == day] for day in range(7)]
    offset = np.array([median(days) if len(days) > NEIGHBOURS else 0 for days in alike])[weekday]
    usual = offset + running_median(residual - offset, NEIGHBOURS)
    return residual - usual, usual
