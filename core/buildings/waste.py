"""Energy that need not be used: a high base load, and running when shut."""

import numpy as np

from core.arrays import Floats, Mask
from core.buildings.history import FORTNIGHT, History, running_median
from core.buildings.schedule import DayTypes, Schedule, idle_and_busy
from core.buildings.signature import fit_signature

RUNNING_ABOVE = 0.3  # of the rise from idle to busy
NATURAL_SCATTER = 0.2  # the most by which well-run buildings' base loads are taken to differ, as a log ratio


def base_load(days: History) -> float:
    """The 10th percentile of hourly load, in kW."""
    return float(np.quantile(days.kwh, 0.1))


def base_load_excess(base_kw: float, mean_kw: float, peer_ratio: float, peer_scatter: float) -> float:
    """kW by which the base load must fall for base / mean to equal the peers' ratio.

    The load above the base stays as it is, so the rule needs no floor area.
    """
    if base_kw <= 0 or peer_ratio >= 1:
        return 0.0
    allowed = peer_ratio / (1 - peer_ratio) * max(mean_kw - base_kw, 0)
    if allowed <= 0:
        return base_kw
    return max(0.0, base_kw - allowed) * _stands_out(np.log(base_kw / allowed), peer_scatter)


def _stands_out(departure: float, peer_scatter: float) -> float:
    """How much of a departure from the norm is waste, from 0 to 1.

    Half of any group lies above its median. Where peers are much alike, that is chance, and a building
    must stand clear of them. Where they differ by more than nature explains, the difference is the waste.
    """
    chance = min(1.5 * peer_scatter, NATURAL_SCATTER)
    return float(np.interp(max(departure, peer_scatter), [chance, 1.5 * chance + 1e-9], [0, 1]))


def running_when_shut(
    days: History, week: Floats, schedule: Schedule, types: DayTypes, base_kw: float
) -> Floats:
    """kWh above the idle load of that season and weather, by day and hour, where a shut building clearly ran.

    The hour before opening and the hour after closing are left for starting and stopping,
    unless the running goes on beyond them.
    """
    if schedule.week is None:
        return np.zeros_like(days.kwh)
    by_weather = fit_signature(days.temperature, days.quiet_kw).predict(days.temperature)
    idle = np.maximum(by_weather + running_median(days.quiet_kw - by_weather, FORTNIGHT), base_kw)
    low, high = idle_and_busy(week)
    rise = np.maximum(running_median(np.sort(days.kwh)[:, -3], FORTNIGHT) - idle, high - low)
    above = days.kwh - idle[:, None]
    is_open = schedule.open_hours[days.weekday] & ~types.shut[:, None]
    busy = ~is_open & (above > RUNNING_ABOVE * rise[:, None])
    running = busy & ~_or_next_to(is_open)
    return np.where(busy & _or_next_to(running), above, 0)


def by_week_hour(days: History, kwh: Floats) -> Floats:
    """Sum day x hour energy into weekday x hour."""
    return np.asarray(np.equal.outer(np.arange(7), days.weekday) @ kwh)


def beyond(kwh: Floats, counted: Floats) -> Floats:
    """Day x hour energy, less what each day has had counted already."""
    total = kwh.sum(axis=1, keepdims=True)
    left = np.maximum(total - counted.sum(axis=1, keepdims=True), 0)
    return np.asarray(kwh * left / np.where(total > 0, total, 1))


def _or_next_to(hours: Mask) -> Mask:
    """The marked hours with the one before and the one after."""
    return hours | np.roll(hours, 1) | np.roll(hours, -1)
