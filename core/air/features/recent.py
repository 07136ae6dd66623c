"""What a room is doing now, and how close to the limit it has come in the last days."""

import numpy as np

from core.air.features.moving import Columns, change, close_call, fading_mean, logged, moving
from core.air.grid import STEPS_PER_DAY, STEPS_PER_HOUR
from core.air.models.fitting import sigmoid

USED_DAY_RANGE = 0.25  # of the margin, within a day; an empty room's stays below it


def present(margin: np.ndarray) -> Columns:
    """The level and its trend. `margin` is as `Question.margin` gives it."""
    rise = change(np.exp(margin), 1)
    spread = moving("std", change(margin, 1), 2 * STEPS_PER_HOUR)
    return {
        "level.now": margin,
        "level.near": np.maximum(margin + 0.25, 0),
        **{f"rate.over_{steps}": change(margin, steps) for steps in (1, 4, 8)},
        "rate.heading": np.maximum(margin + 2 * change(margin, 2) + 0.2, 0),
        "rate.rising": sigmoid((rise - 0.02) / 0.01),
        "rate.rise": logged(rise, 0.01),
        "rate.spread": logged(spread, 0.005),
        "trend.std_1h": moving("std", margin, STEPS_PER_HOUR),
        "outlook.over_floor": margin - moving("min", margin, STEPS_PER_DAY),
    }


def last_days(margin: np.ndarray) -> Columns:
    """How high the room gets on days when it is used, whatever the hour. That follows the season."""
    highest = moving("max", margin, STEPS_PER_DAY)
    used = highest - moving("min", margin, STEPS_PER_DAY) > USED_DAY_RANGE
    peak = np.where(used, highest, np.nan)
    return {
        "days.mean": moving("mean", margin, STEPS_PER_DAY),
        "days.max": highest,
        "days.peak": fading_mean(peak, 3),
        **{f"days.close_call_{d}d": logged(fading_mean(close_call(peak, 0), d), 0.02) for d in (3, 10, 40)},
    }
