"""The local clock and calendar: people keep their hours across a clock change."""

import numpy as np

from core.air.features.moving import Columns, usual
from core.air.grid import FIRST_MONDAY, STEPS_PER_DAY, STEPS_PER_WEEK, Grid
from core.meters.calendar import WEEKDAY, country_code, day_types


class WallClock:
    """Whole local weeks, in which the same time yesterday is always 96 slots back."""

    def __init__(self, grid: Grid, horizon_steps: int) -> None:
        first = grid.slots[0] // STEPS_PER_WEEK * STEPS_PER_WEEK
        self.slot = grid.slots - first
        self._size = (self.slot.max() // STEPS_PER_WEEK + 1) * STEPS_PER_WEEK
        self._filled, self._source = np.unique(self.slot, return_index=True)  # a repeated hour counts once
        day = (first + np.arange(self._size) + horizon_steps // 2) // STEPS_PER_DAY
        types = day_types(FIRST_MONDAY + day, country_code(grid.country, grid.timezone))
        self.day_off = types != WEEKDAY  # in the middle of the window that follows each slot

    def lay_out(self, values: np.ndarray) -> np.ndarray:
        """A value per step as a value per slot. Indexing by `slot` leads back."""
        laid = np.full(self._size, np.nan)
        laid[self._filled] = values[self._source]
        return laid

    def usual_by_day_type(self, values: np.ndarray, half_life: float) -> np.ndarray:
        """The mean at this time on earlier working days or, on a day off, on earlier days off."""
        working = usual(np.where(self.day_off, np.nan, values), STEPS_PER_DAY, half_life)
        resting = usual(np.where(self.day_off, values, np.nan), STEPS_PER_DAY, half_life / 2)
        return np.where(self.day_off, resting, working)

    def features(self) -> Columns:
        day_off = self.day_off[self.slot]
        columns: Columns = {"calendar.day_off": day_off}
        for cycles in (1, 2, 3, 4):
            for wave in (np.sin, np.cos):
                value = wave(2 * np.pi * cycles * self.slot / STEPS_PER_DAY)
                columns[f"calendar.{wave.__name__}{cycles}"] = value if cycles <= 2 else value * ~day_off
                if cycles <= 2:  # only a working day has a shape as fine as lessons
                    columns[f"calendar.{wave.__name__}{cycles}_day_off"] = value * day_off
        return columns
