"""Running when the building should be shut."""

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.buildings.history import FORTNIGHT, WEEKDAYS, History
from core.buildings.robust import robust_spread, running_median
from core.buildings.schedule import OPEN_ABOVE, Schedule, idle_and_busy
from core.buildings.signature import fit_signature

RUNNING_ABOVE = 0.3  # of the rise from idle to busy
RUNNING_ABOVE_IDLE = 0.15  # of the idle load, whose own wobble is large in a building that never rests
SIGMAS = 4.0
MIN_HOURS = 3
NOTABLE = 0.4  # of the largest weekday's or hour's waste


def clearly_running(days: History, week: Floats, base_kw: float) -> Floats:
    """kWh above the idle load of that season, weather and hour, where the building clearly ran."""
    by_weather = days.quiet_kw - days.quiet_residual
    idle = np.maximum(by_weather + running_median(days.quiet_residual, FORTNIGHT), base_kw)
    if not days.has_weather:  # a day that was high around the clock may have been cold
        idle = np.maximum(idle, days.quiet_kw)
    low, high = idle_and_busy(week)
    rise = np.maximum(running_median(days.sorted_kwh[:, -3], FORTNIGHT) - idle, high - low)
    usually_idle = week - low < OPEN_ABOVE * (high - low)
    above = days.kwh - idle[:, None] - np.where(usually_idle, np.maximum(week - low, 0), 0)[days.weekday]
    at_rest = usually_idle[days.weekday]
    least = np.maximum(RUNNING_ABOVE * rise, RUNNING_ABOVE_IDLE * idle)
    least = np.maximum(least, SIGMAS * robust_spread(above[at_rest])) + _by_weather(days, above * at_rest)
    return np.where(above > least[:, None], above, 0)


def when_shut(days: History, running: Floats, schedule: Schedule, shut_days: Mask) -> Floats:
    """The part of that running which fell outside the opening hours, for three hours or more.

    The hour before opening and the hour after closing are left for starting and stopping,
    unless the running goes on beyond them.
    """
    is_open = schedule.open_hours[days.weekday] & ~shut_days[:, None]
    busy = ~is_open & (running > 0)
    busy &= _or_next_to(busy & ~_or_next_to(is_open))
    return np.where(busy & (_run_lengths(busy.ravel()).reshape(-1, 24) >= MIN_HOURS), running, 0)


def when_text(grid: Floats) -> str:
    """Where most of a weekday x hour grid lies, such as "mostly on Sundays, 08:00–18:00"."""
    by_day = grid.sum(axis=1)
    by_hour = grid.sum(axis=0)
    days = [f"{WEEKDAYS[day]}s" for day in np.flatnonzero(by_day >= NOTABLE * by_day.max())]
    when = f"on {' and '.join(days)}, " if len(days) <= 2 else ""
    first, last = _stretch(by_hour >= NOTABLE * by_hour.max(), int(by_hour.argmax()))
    return f"mostly {when}{first:02d}:00–{last:02d}:00"


def _by_weather(days: History, above: Floats) -> Floats:
    """What weather adds to a day's highest idle hours, as a heat wave does to its evenings."""
    kw = np.sort(above, axis=1)[:, -MIN_HOURS]
    added = np.zeros(len(days))
    for like in (days.on_weekend, ~days.on_weekend):
        if like.any():
            added[like] = np.add(
                *fit_signature(days.temperature[like], kw[like]).parts(days.temperature[like])
            )
    return np.maximum(added, np.roll(added, 1))  # the night after a hot day is hot too


def _stretch(marked: Mask, around: int) -> tuple[int, int]:
    """The run of marked hours that holds one of them, as its first hour and its end."""
    if marked.all():
        return 0, 24
    onward = np.roll(marked, -around)
    return (around - int(onward[::-1].argmin())) % 24, (around + int(onward.argmin()) - 1) % 24 + 1


def _run_lengths(marked: Mask) -> Ints:
    """For each value, how many like it stand in a row there."""
    run = np.cumsum(np.diff(marked, prepend=False))
    return np.bincount(run)[run]


def _or_next_to(hours: Mask) -> Mask:
    """The marked hours with the one before and the one after."""
    return hours | np.roll(hours, 1) | np.roll(hours, -1)
