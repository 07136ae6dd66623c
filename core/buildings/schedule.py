"""Opening hours and closures, inferred from the load or set by the user."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Floats, Mask
from core.buildings.history import FORTNIGHT, History, Span
from core.buildings.robust import median, robust_spread, running_median

Hours = tuple[float, float] | None  # opens, closes; closing before opening means on the next day
Week = tuple[Hours, ...]  # Monday first

OPEN_ABOVE = 0.35  # of the rise from idle to busy
CLOSED_BELOW = 0.3  # of the usual rise on that weekday
MIN_CONTRAST = 3.0  # rise over hourly scatter, below which there are no hours to speak of
AT_REST_BELOW = 0.15  # of the busiest weekday's energy above idle
MIN_OPEN_HOURS = 3
RESTS_ON_HOLIDAYS = 0.8  # share of them


@dataclass(frozen=True)
class Schedule:
    """When a building is in use. `week` is None for one that keeps no opening hours."""

    week: Week | None

    @cached_property
    def open_hours(self) -> Mask:
        """Weekday x hour."""
        if self.week is None:
            return np.ones((7, 24), dtype=bool)
        is_open = np.zeros((7, 24), dtype=bool)
        for day, opens, closes in self.stretches:
            is_open[day] |= hours_mask((opens, closes))
        return is_open

    @property
    def stretches(self) -> Iterator[tuple[int, float, float]]:
        """Each time that it is open within one weekday: that day, from when and until when."""
        for day, hours in enumerate(self.week or ()):
            if hours and hours[0] <= hours[1]:
                yield day, *hours
            elif hours:
                yield from ((day, hours[0], 24), ((day + 1) % 7, 0, hours[1]))

    @property
    def open_days(self) -> Mask:
        """Which of the seven weekdays have any opening hours."""
        return np.asarray(self.open_hours.any(axis=1))

    def closed_on(self, weekdays: Mask) -> "Schedule":
        """The same schedule with some weekdays shut."""
        if self.week is None:
            return self
        pairs = zip(weekdays, self.week, strict=True)
        return replace(self, week=tuple(None if shut else hours for shut, hours in pairs))


@dataclass(frozen=True)
class DayTypes:
    """For each day: should it have been shut, and did it stand idle although due to open?"""

    shut: Mask
    idle: Mask
    keeps_hours: bool = True

    @property
    def rest(self) -> Mask:
        """Days that follow the rest-day signature."""
        return self.shut | self.idle


def idle_and_busy(week: Floats) -> tuple[float, float]:
    """The low and the high plateau of a typical week, in kW."""
    ordered = np.sort(week, axis=None)
    return float(ordered[len(ordered) // 10]), float(ordered[-len(ordered) // 20])


def has_rhythm(days: History, week: Floats) -> bool:
    """Does the typical week stand out from the scatter of the hours around it?"""
    idle, busy = idle_and_busy(week)
    departure = days.kwh - week[days.weekday]
    scatter = robust_spread((departure - median(departure.T)[:, None]).ravel())
    return busy - idle > MIN_CONTRAST * scatter + 1e-9 * abs(busy)


def infer_week(week: Floats) -> Week:
    """Each weekday's hours: all but its longest stretch near the idle load."""
    idle, busy = idle_and_busy(week)
    days = [hours_of(day > idle + OPEN_ABOVE * (busy - idle)) for day in week]
    return tuple(_into_the_next(days[day - 1], days[day], days[(day + 1) % 7]) for day in range(7))


def _into_the_next(before: Hours, own: Hours, after: Hours) -> Hours:
    """Where a day is busy at both ends, its small hours belong to the evening before, if that has room."""

    def runs_into(evening: Hours, morning: Hours) -> bool:
        if not (evening and morning and morning[1] < morning[0]):
            return False
        return (evening[1] == 24 or evening[1] < evening[0]) and morning[1] < evening[0]

    if not own:
        return None
    if own[1] < own[0] and not runs_into(before, own):
        return 0, 24
    if after and runs_into(own, after):
        return own[0], after[1]
    return (own[0], 24) if own[1] < own[0] else own


def shut_in_all(years: Sequence[History]) -> Mask:
    """The weekdays on which a building clearly rested in each of some years."""
    weeks = np.stack([days.typical_week() for days in years])
    above_idle = weeks.mean(axis=2) - np.array([idle_and_busy(week)[0] for week in weeks])[:, None]
    return np.asarray((above_idle < AT_REST_BELOW * above_idle.max(axis=1, keepdims=True)).all(axis=0))


def day_types(days: History, schedule: Schedule, closures: Sequence[Span] = ()) -> DayTypes:
    """Sort complete days by the schedule and declared closures. Holidays are shut if it keeps them."""
    declared = days.within(*closures)
    if schedule.week is None:
        return DayTypes(days.day_off | declared, np.zeros(len(days), dtype=bool), False)
    shut = ~schedule.open_days[days.weekday] | declared
    idle = ~shut & _stood_idle(days, schedule.open_hours)
    holidays = days.holiday & ~shut
    if holidays.any() and idle[holidays].mean() >= RESTS_ON_HOLIDAYS:
        shut |= holidays
    return DayTypes(shut, idle & ~shut)


def _stood_idle(days: History, open_hours: Mask) -> Mask:
    """Days whose opening hours rose far less than usual above their own quietest hours."""
    due = open_hours[days.weekday]
    load = (days.kwh * due).sum(axis=1) / np.maximum(due.sum(axis=1), 1)
    rise = load - days.quiet_kw
    usual = np.array([median(rise[days.weekday == weekday]) for weekday in range(7)])[days.weekday]
    # A day that ran flat out has no rise either, so its level must be low too.
    level = load - running_median(days.quiet_kw, FORTNIGHT)
    return np.asarray((rise < CLOSED_BELOW * usual) & (level < 2 * CLOSED_BELOW * usual))


def hours_of(busy: Mask) -> tuple[int, int] | None:
    """All of a day but its longest stretch that is not busy; None for under three busy hours."""
    hours = np.flatnonzero(busy)
    if len(hours) < MIN_OPEN_HOURS:
        return None
    gaps = np.concatenate([hours[1:], hours[:1] + 24]) - hours
    if gaps.max() == 1:
        return 0, 24
    last = int(gaps.argmax())
    return int(hours[(last + 1) % len(hours)]), int(hours[last]) + 1


def hours_mask(hours: Hours) -> Mask:
    """Which of a day's 24 hours lie between opening and closing, wholly or in part."""
    opens, closes = hours or (0, 0)
    after = np.arange(24) + 1 > opens
    before = np.arange(24) < closes
    return after & before if opens <= closes else after | before
