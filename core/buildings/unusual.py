"""Days that used far more or less than their weather and their neighbours suggest."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.buildings.base_load_step import Rise, without_rise
from core.buildings.daily_model import fit_signatures
from core.buildings.history import WEEKDAYS, History
from core.buildings.robust import median, robust_spread, running_median
from core.buildings.schedule import DayTypes, Schedule
from core.buildings.wording import amount, day_text

SIGMAS = 4.0
MIN_SHARE = 0.15  # of a working day's energy above its load at rest
MIN_SHARE_OF_ALL = 0.02
NEIGHBOURS, WORKING_NEIGHBOURS = 7, 15  # days of the same type, on either side: about three weeks
LIKE_A_WEEKDAY = 0.6  # of the step from a rest day to a working day
LINGERS_DAYS = 2
MOSTLY = 0.6
AROUND_THE_CLOCK = 0.5  # excess in the quiet hours, over the day's mean excess


@dataclass(frozen=True)
class Departures:
    """For each complete day: the kWh expected, and whether the day was unusual."""

    expected: Floats
    unusual: Mask


@dataclass(frozen=True)
class UnusualDay:
    """One unusual day; the excess is negative where it used less."""

    day: date
    reason: str
    kwh: float
    excess_kwh: float


def find_departures(days: History, types: DayTypes, rise: Rise | None) -> Departures:
    """Judge every day, then once more with the unusual ones kept out of the weather fit.

    A rise of the base load is counted elsewhere, so here it is expected.
    """
    steady = without_rise(days, rise)
    working = steady[~types.rest] if (~types.rest).any() else steady
    above_rest = float(median(working.daily - 24 * working.quiet_kw))
    least = max(MIN_SHARE * above_rest, MIN_SHARE_OF_ALL * abs(working.daily.mean()), 1e-6)
    found = _departures(steady, types, least, np.ones(len(days), dtype=bool))
    if found.unusual.any():
        found = _departures(steady, types, least, ~found.unusual)
    return Departures(found.expected + days.daily - steady.daily, found.unusual)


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


def merely_busy(days: History, schedule: Schedule, types: DayTypes, hourly: Floats) -> Mask:
    """Days whose excess, `hourly`, lay mostly within the opening hours: the building was in use."""
    when_shut = (hourly * ~schedule.open_hours[days.weekday]).sum(axis=1)
    in_hours = ~types.shut & (when_shut <= MOSTLY * hourly.sum(axis=1))
    return np.asarray(in_hours & ~_around_the_clock(hourly))


def explain(
    days: History, schedule: Schedule, types: DayTypes, departures: Departures, hourly: Floats
) -> tuple[UnusualDay, ...]:
    """The unusual days with their reasons, largest excess first; `hourly` is their excess by hour."""
    excess = days.daily - departures.expected
    busy = merely_busy(days, schedule, types, hourly)
    all_day = _around_the_clock(hourly)
    step = float(median(days.daily[~types.rest]) - median(days.daily[types.rest]))

    def reason(day: int) -> str:
        name = "Holiday" if days.holiday[day] else WEEKDAYS[days.day_number[day] % 7]
        if excess[day] < 0:
            return f"{name} used less than usual"
        if all_day[day]:
            return f"{name} ran high around the clock"
        if types.shut[day] and excess[day] > LIKE_A_WEEKDAY * step > 0:
            return f"{name} ran like a weekday"
        if schedule.week and types.shut[day]:
            return f"{name} ran although shut"
        if schedule.week and not busy[day]:
            return f"{name} ran outside opening hours"
        return f"{name} used more than usual, most around {hourly[day].argmax():02d}:00"

    found = [
        UnusualDay(days.dates[day].item(), reason(day), float(days.daily[day]), float(excess[day]))
        for day in map(int, np.flatnonzero(departures.unusual))
    ]
    return tuple(sorted(found, key=lambda day: -day.excess_kwh))


def evidence(wasteful: Sequence[UnusualDay]) -> str:
    """A sentence on one or more unusually high days, the worst of them first."""
    worst = wasteful[0]
    lead = "One unusual day," if len(wasteful) == 1 else f"{len(wasteful)} unusual days; the worst was"
    return f"{lead} {day_text(worst.day)}: {worst.reason} (+{amount(worst.excess_kwh)} kWh)."


def _around_the_clock(hourly: Floats) -> Mask:
    around = np.asarray(hourly.any(axis=1))
    around[around] = np.sort(hourly[around])[:, 3] > AROUND_THE_CLOCK * hourly[around].mean(axis=1)
    return around


def _departures(days: History, types: DayTypes, least: float, trusted: Mask) -> Departures:
    signatures = fit_signatures(days[trusted], types.rest[trusted])
    expected = signatures.predict(days.temperature, types.rest)
    unusual = np.zeros(len(days), dtype=bool)
    # A building is still cold in a thaw, and still hot after a heat wave.
    lately = days.temperature[np.arange(len(days)) - np.arange(LINGERS_DAYS + 1)[:, None]]
    lingering = signatures.predict(lately, types.rest).max(axis=0) - expected
    for kind, reach in (
        (~types.rest, WORKING_NEIGHBOURS),
        (types.shut, NEIGHBOURS),
        (types.idle, NEIGHBOURS),
    ):
        if kind.any():
            residual, usual = _level((days.daily - expected)[kind], days.weekday[kind], reach)
            expected[kind] += usual
            size = np.where(residual > 0, residual - lingering[kind], -residual)
            unusual[kind] = size > max(SIGMAS * _spread(residual, types.keeps_hours), least)
    # Without its temperature, a day of a building that follows the weather cannot be judged.
    judged = ~np.isnan(days.temperature) | ~signatures.parts(days.temperature, types.rest).any()
    return Departures(expected, unusual & judged & ~types.idle)


def _spread(residual: Floats, keeps_hours: bool) -> float:
    """A home has many lively days; whatever it does on one day in ten is not unusual."""
    often = 0 if keeps_hours else np.quantile(np.abs(residual), 0.9) / 1.645
    return max(robust_spread(residual), float(often))


def _level(residual: Floats, weekday: Ints, reach: int) -> tuple[Floats, Floats]:
    """Split residuals into what remains and what the weekday and the neighbours share."""
    local = residual - running_median(residual, reach)
    alike = [local[weekday == day] for day in range(7)]
    offset = np.array([median(days) if len(days) > NEIGHBOURS else 0 for days in alike])[weekday]
    usual = offset + running_median(residual - offset, reach)
    return residual - usual, usual
