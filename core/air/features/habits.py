"""A room's timetable: what followed this time of day on days of the same type, and on the same weekday."""

import bottleneck as bn
import numpy as np

from core.air.features.activity import build_up
from core.air.features.clock import WallClock
from core.air.features.moving import Columns, change, close_call, lagged, logged, moving, usual
from core.air.grid import STEPS_PER_DAY, STEPS_PER_WEEK
from core.air.labels import coming_peak

ENOUGH_OF_A_WINDOW = 0.375
HALF_DAY = STEPS_PER_DAY // 2
USED_DAY_BUILD_UP = 0.2  # of the limit, in the day around a moment
WEEKDAY_WEIGHT = 0.7  # a weekday has few precedents, so those of all days make up the rest


def habits(margin: np.ndarray, clock: WallClock, horizon_steps: int) -> Columns:
    """`margin` is as `Question.margin` gives it."""
    level = clock.lay_out(margin)
    peak = coming_peak(level, horizon_steps, ENOUGH_OF_A_WINDOW)
    laid_out = {
        "usual.yesterday": lagged(peak, STEPS_PER_DAY),
        "usual.close_call": logged(clock.usual_by_day_type(close_call(peak), 10), 0.01),
        "usual.close_call_lately": logged(clock.usual_by_day_type(close_call(peak), 3), 0.01),
        "weekly.mean_peak": usual(peak, STEPS_PER_WEEK, np.inf),
        **_lessons(level, clock, horizon_steps),
        **_outlook(level, peak, clock, horizon_steps),
    }
    for_the_weekday = margin - usual(level, STEPS_PER_WEEK, 3)[clock.slot]
    return {name: values[clock.slot] for name, values in laid_out.items()} | {
        "unusual.for_the_day": margin - clock.usual_by_day_type(level, 10)[clock.slot],
        "unusual.for_the_weekday": for_the_weekday,
        "unusual.last_day": moving("mean", for_the_weekday, STEPS_PER_DAY),
    }


def _lessons(level: np.ndarray, clock: WallClock, horizon_steps: int) -> Columns:
    """What people add in the coming window, as opposed to a level that only lingers into it."""
    added = build_up(level)
    resting = moving("min", level, STEPS_PER_DAY) + 0 * level
    fresh = np.where(change(np.exp(level), 1) > 0.01, level, resting)
    close = close_call(coming_peak(fresh, horizon_steps, ENOUGH_OF_A_WINDOW), 0.1)
    around = _coming_sum(added, HALF_DAY) + np.nan_to_num(moving("mean", added, HALF_DAY)) * HALF_DAY
    when_used = np.where(around > USED_DAY_BUILD_UP, close, np.nan)  # a holiday must not erase the timetable
    on_any_day = usual(when_used, STEPS_PER_DAY, 15)

    def on_the_weekday(values: np.ndarray, half_life: float, daily: np.ndarray) -> np.ndarray:
        weekly = usual(values, STEPS_PER_WEEK, half_life)
        return logged(np.where(np.isnan(weekly), daily, daily + WEEKDAY_WEIGHT * (weekly - daily)), 0.01)

    return {
        "usual.build_up": logged(clock.usual_by_day_type(_coming_sum(added, horizon_steps), 10), 0.05),
        "usual.when_used": logged(on_any_day, 0.01),
        "weekly.when_used": on_the_weekday(when_used, 5, on_any_day),
        "weekly.when_used_lately": on_the_weekday(when_used, 1.5, on_any_day),
        "weekly.close_call": on_the_weekday(close, 2, clock.usual_by_day_type(close, 15)),
    }


def _outlook(level: np.ndarray, peak: np.ndarray, clock: WallClock, horizon_steps: int) -> Columns:
    """How far and how soon the level usually rises, which the band and the time of crossing rest on."""
    early_peak = coming_peak(level, max(horizon_steps // 4, 1), ENOUGH_OF_A_WINDOW)
    past = {
        "rise": np.maximum(peak - level, 0),
        "early_rise": np.maximum(early_peak - level, 0),
        "wait": np.where(peak > 0, _steps_to_above(level), np.nan),
    }
    stacked = np.stack(list(past.values()))
    means = {"usual": clock.usual_by_day_type(stacked, 10), "weekly": usual(stacked, STEPS_PER_WEEK, 3)}
    return {
        f"outlook.{period}_{name}": values
        for period, rows in means.items()
        for name, values in zip(past, rows, strict=True)
    }


def _coming_sum(values: np.ndarray, steps: int) -> np.ndarray:
    padded = np.concatenate([values, np.full(steps, np.nan)])
    return bn.move_mean(padded, steps, int(np.ceil(ENOUGH_OF_A_WINDOW * steps)))[steps:] * steps


def _steps_to_above(margin: np.ndarray) -> np.ndarray:
    steps = np.arange(len(margin))
    above = np.append(np.flatnonzero(margin > 0), len(margin))
    return above[np.searchsorted(above, steps, side="right")] - steps
