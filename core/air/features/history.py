"""The default model's features: what a room is doing now, and what it usually does next.

All work on the margin to the limit (`Question.margin`), so one set serves every pollutant.
"""

import bottleneck as bn
import numpy as np

from core.air.features.clock import WallClock
from core.air.features.moving import Columns, change, lagged, moving, usual
from core.air.grid import STEPS_PER_DAY, STEPS_PER_HOUR, STEPS_PER_WEEK
from core.air.labels import coming_peak

ENOUGH_OF_A_WINDOW = 0.375
QUIET_RISE = 0.004  # per step; keeps the ratio of two idle days near 1


def recent(margin: np.ndarray) -> Columns:
    """The level, its trend and the last days."""
    floor, rate = moving("min", margin, STEPS_PER_DAY), change(margin, 1)
    steps = np.arange(len(margin))
    last_above = np.maximum.accumulate(np.where(margin > 0, steps, -2 * STEPS_PER_WEEK))
    columns = {
        "level.now": margin,
        "level.over_floor": margin - floor,
        "level.near": np.maximum(margin + 0.25, 0),
        "rate.spread": moving("std", rate, 2 * STEPS_PER_HOUR),
        "rate.bend": change(rate, 1),
        "rate.heading": np.maximum(margin + 2 * change(margin, 2) + 0.2, 0),
        "days.floor": floor,
        "days.since_above": np.minimum(steps - last_above, 2 * STEPS_PER_WEEK),
    }
    columns |= {f"rate.over_{steps}": change(margin, steps) for steps in (1, 2, 4, 8)}
    for hours in (1, 4, 8):
        columns |= {
            f"trend.{of}_{hours}h": moving(of, margin, hours * STEPS_PER_HOUR)
            for of in ("mean", "max", "std")
        }
    for days in (1, 7):
        columns |= {f"days.{of}_{days}d": moving(of, margin, days * STEPS_PER_DAY) for of in ("mean", "max")}
    return columns


def habits(margin: np.ndarray, clock: WallClock, horizon_steps: int) -> Columns:
    """What followed this time of day on days of the same type, and on the same weekday."""
    level = clock.lay_out(margin)
    peak = coming_peak(level, horizon_steps, ENOUGH_OF_A_WINDOW)
    early_peak = coming_peak(level, max(horizon_steps // 4, 1), ENOUGH_OF_A_WINDOW)
    close_call = 1 / (1 + np.exp(-(peak + 0.05) / 0.1))
    past = {
        "peak": peak,
        "close_call": close_call,
        "rise": np.maximum(peak - level, 0),
        "early_rise": np.maximum(early_peak - level, 0),
        "level": level,
    }
    stacked = np.stack(list(past.values()))
    columns = {
        "usual.yesterday": lagged(peak, STEPS_PER_DAY),
        "weekly.last_week": lagged(peak, STEPS_PER_WEEK),
    }
    columns |= zip([f"usual.{name}" for name in past], _by_day_type(stacked, clock, 10), strict=True)
    columns |= zip([f"weekly.{name}" for name in past], usual(stacked, STEPS_PER_WEEK, 3), strict=True)
    columns["usual.peak_lately"], columns["usual.close_call_lately"] = _by_day_type(stacked[:2], clock, 3)
    columns["weekly.mean_peak"] = usual(peak, STEPS_PER_WEEK, np.inf)
    wait = np.where(peak > 0, _steps_to_above(level), np.nan)
    columns["timing.usual"], columns["timing.weekly"] = (
        _by_day_type(wait, clock, 10),
        usual(wait, STEPS_PER_WEEK, 3),
    )
    columns = {name: values[clock.slot] for name, values in columns.items()}
    unusual = margin - columns.pop("weekly.level")
    return columns | {
        "usual.projected": margin + columns["usual.rise"],
        "weekly.projected": margin + columns["weekly.rise"],
        "unusual.for_the_day": margin - columns.pop("usual.level"),
        "unusual.for_the_weekday": unusual,
        "unusual.last_day": moving("mean", unusual, STEPS_PER_DAY),
    }


def whole_building(margins: np.ndarray, clock: WallClock, horizon_steps: int) -> Columns:
    """All locations together. Activity against the usual reveals holidays and breaks that no calendar has."""
    mean = bn.nanmean(margins, axis=0).astype(np.float64)
    rises = np.diff(margins, axis=1, prepend=np.float32(np.nan))
    activity = bn.nanmean(np.maximum(rises, 0, out=rises), axis=0).astype(np.float64)
    expected = usual(clock.lay_out(activity), STEPS_PER_WEEK, 3)[clock.slot]
    shared = habits(mean, clock, horizon_steps)
    columns = {
        "building.over_floor": mean - moving("min", mean, STEPS_PER_DAY),
        "building.rate": change(mean, STEPS_PER_HOUR),
        "building.yesterday": shared["usual.yesterday"],
        "building.usual_peak": shared["usual.peak_lately"],
        "building.weekly_peak": shared["weekly.peak"],
    }
    for hours in (4, 24, 120):
        seen, wanted = (
            moving("mean", rise, hours * STEPS_PER_HOUR) + QUIET_RISE for rise in (activity, expected)
        )
        columns[f"building.activity_{hours}h"] = np.log(seen / wanted)
    return columns


def _steps_to_above(margin: np.ndarray) -> np.ndarray:
    steps, above = np.arange(len(margin)), np.append(np.flatnonzero(margin > 0), len(margin))
    return above[np.searchsorted(above, steps, side="right")] - steps


def _by_day_type(values: np.ndarray, clock: WallClock, half_life: float) -> np.ndarray:
    working = usual(np.where(clock.day_off, np.nan, values), STEPS_PER_DAY, half_life)
    resting = usual(np.where(clock.day_off, values, np.nan), STEPS_PER_DAY, half_life / 2)
    return np.where(clock.day_off, resting, working)
