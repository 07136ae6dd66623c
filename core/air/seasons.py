"""Cut-offs and the band's width follow the season: each day's are those that suited the days before it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.air import alarms
from core.air.grid import STEPS_PER_DAY, STEPS_PER_WEEK, Grid
from core.air.labels import Points, Question
from core.air.models.fitting import Array
from core.air.outlook import COVERAGE, Band

MEMORY_DAYS = 14  # whole weeks, so that every day looks back on as many weekends
# Each runs from the safest choice to the boldest. What is likely is always warned of; a remote chance never.
CUTOFFS = np.geomspace(alarms.LIKELY, 0.01, 60)
STRETCHES = np.geomspace(3, 0.5, 40)


@dataclass(frozen=True)
class Tally:
    """The errors that each candidate setting would have made, by the day on which they became known."""

    points: Array  # for each day
    errors: Array  # day × candidate

    @staticmethod
    def of(day: np.ndarray, wrong: Sequence[np.ndarray], days: int) -> "Tally":
        """`day` has one for each point, and `wrong` picks the points that each candidate got wrong."""
        errors = [np.bincount(day[chosen], minlength=days) for chosen in wrong]
        return Tally(np.bincount(day, minlength=days), np.column_stack(errors))

    def lately(self) -> "Tally":
        days = np.flatnonzero(self.points)[-MEMORY_DAYS:]
        return Tally(self.points[days], self.errors[days])

    def boldest(self, earlier: "Tally", allowed: float) -> np.ndarray:
        """For each day, the boldest candidate that made at most `allowed` errors a point on the days before.

        Days without points do not count, so a season is remembered across an outage.
        """
        points = np.concatenate([earlier.points, self.points])
        errors = np.concatenate([earlier.errors.reshape(-1, self.errors.shape[1]), self.errors])
        totals = np.insert(np.column_stack([points, errors])[points > 0].cumsum(axis=0), 0, 0, axis=0)
        passed = np.searchsorted(np.flatnonzero(points), np.arange(len(earlier.points), len(points)))
        lately = totals[passed] - totals[np.maximum(passed - MEMORY_DAYS, 0)]
        within = np.maximum.accumulate(lately[:, 1:], axis=1) < allowed * lately[:, :1]
        return np.maximum(within.sum(axis=1) - 1, 0)


@dataclass(frozen=True)
class Season:
    """What recent forecasts say about the cut-offs and the band."""

    false_alarms: Tally  # by each of CUTOFFS
    outside_band: Tally  # by each of STRETCHES

    @staticmethod
    def of(
        grid: Grid,
        question: Question,
        band: Band | None,
        points: Points,
        cues: pd.DataFrame,
        probability: np.ndarray,
    ) -> "Season":
        """From the forecasts at scored `points`."""
        days = day_of_steps(grid)
        day = days[np.minimum(points.step + question.steps, grid.steps - 1)]
        key = points.key
        harmless = ~points.label
        raised = [alarms.fired(key, probability >= cutoff, question.steps) for cutoff in CUTOFFS]
        needed = (
            band.needed_stretch(question, points, cues, probability) if band else np.full(len(day), np.nan)
        )
        measured = ~np.isnan(needed)
        return Season(
            Tally.of(day, [each[harmless[each]] for each in raised], days.max() + 1),
            Tally.of(day[measured], [needed[measured] > stretch for stretch in STRETCHES], days.max() + 1),
        )

    def lately(self) -> "Season":
        return Season(self.false_alarms.lately(), self.outside_band.lately())

    def cutoffs(self, earlier: "Season", budget: float) -> np.ndarray:
        """Each day's cut-off, for `budget` false alarms per location and week."""
        return CUTOFFS[self.false_alarms.boldest(earlier.false_alarms, budget / STEPS_PER_WEEK)]

    def stretches(self, earlier: "Season") -> np.ndarray:
        """Each day's factor on the band's width, for it to hold its stated share of the peaks."""
        return STRETCHES[self.outside_band.boldest(earlier.outside_band, 1 - COVERAGE)]


def day_of_steps(grid: Grid) -> np.ndarray:
    """Each step's local day, counted from the grid's first."""
    days = grid.slots // STEPS_PER_DAY
    return days - days.min()
