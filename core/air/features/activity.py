"""How busy a room, or the whole building, is against its usual: it reveals breaks that no calendar has."""

import bottleneck as bn
import numpy as np

from core.air.features.clock import WallClock
from core.air.features.moving import Columns, change, moving, usual
from core.air.grid import STEPS_PER_DAY, STEPS_PER_HOUR, STEPS_PER_WEEK

SENSOR_NOISE = 0.005  # of the limit, per step
QUIET_BUILD_UP = 0.0025  # likewise; keeps the ratio of two idle days near 1


def build_up(margin: np.ndarray) -> np.ndarray:
    """What each step adds to the level, as a share of the limit: the trace of people in the room."""
    return np.maximum(change(np.exp(margin), 1) - SENSOR_NOISE, 0)


def in_room(margin: np.ndarray, clock: WallClock) -> Columns:
    spans = _against_usual(build_up(margin), clock, hours=(1.5,), working_days=(1, 3))
    return {f"activity.{span}": values for span, values in spans.items()}


def in_building(margins: list[np.ndarray], clock: WallClock) -> Columns:
    """`margins` has a row for each location."""
    added = bn.nanmean(np.stack([build_up(margin).astype(np.float32) for margin in margins]), axis=0)
    spans = _against_usual(added.astype(np.float64), clock, hours=(4, 24), working_days=(1,))
    mean = bn.nanmean(np.stack(margins), axis=0).astype(np.float64)
    columns = {f"building.activity_{span}": values for span, values in spans.items()}
    return columns | {"building.rate": change(mean, STEPS_PER_HOUR)}


def _against_usual(
    added: np.ndarray, clock: WallClock, hours: tuple[float, ...], working_days: tuple[int, ...]
) -> Columns:
    """Log ratios over the last hours, and over the last working days, so that Friday speaks for Monday."""
    laid_out = clock.lay_out(added)
    means = np.stack([clock.usual_by_day_type(laid_out, 10), usual(laid_out, STEPS_PER_WEEK, 3)])
    expected = bn.nanmean(means, axis=0)[clock.slot] + 0 * added  # the same gaps in both

    def ratio(at: np.ndarray | slice, steps: int) -> np.ndarray:
        seen, wanted = (moving("mean", values[at], steps) + QUIET_BUILD_UP for values in (added, expected))
        ratios = np.full(len(added), np.nan)
        ratios[at] = np.log(seen / wanted)
        return ratios

    working = ~clock.day_off[clock.slot] & ~np.isnan(expected)
    columns = {f"{span:g}h": ratio(slice(None), round(span * STEPS_PER_HOUR)) for span in hours}
    return columns | {f"{days}d": bn.push(ratio(working, days * STEPS_PER_DAY)) for days in working_days}
