"""The `boosted` model: LightGBM corrects the count filter's expected head counts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from core.floor import Day
from core.occupancy.base import Estimate, Model, Tracker
from core.occupancy.cost import charged_counts, with_outages
from core.occupancy.features import Features
from core.occupancy.filter import CountFilter, Run
from core.occupancy.schedule import slots
from core.occupancy.simulate import simulate_day
from core.runtime.progress import progress

if TYPE_CHECKING:
    from lightgbm import Booster

Arrays = tuple[np.ndarray, ...]

LEAST = 0.005
"""Added to expected counts, so that the trees can raise one that the filter puts at zero."""
MAX_ROWS = 700_000
SIMULATED_DAYS = 8
"""Fewer real days than this are made up to it with days drawn from the filter."""
FEWEST_TREES, TREES_PER_DAY, MOST_TREES = 40, 10, 250
MOST_LOOKUPS = 3_500_000
"""Trees times a day's steps times lit areas: it keeps a replay quick."""
PARAMETERS = {
    "objective": "poisson",
    "poisson_max_delta_step": 0.1,
    "learning_rate": 0.08,
    "num_leaves": 12,
    "min_data_in_leaf": 100,
    "lambda_l2": 100.0,
    "feature_fraction": 0.5,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}


@dataclass(frozen=True)
class Boosted(Model):
    """One Poisson model for all lit areas, starting from the filter's logarithm."""

    base: CountFilter
    trees: "Booster"
    by_the_clock: bool

    def start(self) -> Tracker:
        describe, lit = _describer(self.base, self.by_the_clock), self.base.floor.lit

        def track(steps: Day) -> Estimate:
            occupied, people, table = describe(steps)
            factor = np.exp(self.trees.predict(table, raw_score=True)).reshape(len(steps), -1)
            people[:, lit] = (people[:, lit] + LEAST) * factor
            occupied[:, lit] = 1 - (1 - occupied[:, lit]) ** factor
            return Estimate(occupied, people)

        return track


def _describer(base: CountFilter, by_the_clock: bool) -> Callable[[Day], Arrays]:
    """Like a tracker, but gives the filter's estimate and a row of features per step and area."""
    run, features = Run(base), Features(base, by_the_clock)

    def describe(steps: Day) -> Arrays:
        out = run.advance(steps)
        people = base.people(steps, out)
        return out.occupied, people, features(steps, out, people).T

    return describe


def train_boosted(base: CountFilter, days: Sequence[Day]) -> Model:
    """Fit the trees to the days' true counts. With nobody counted, this is the filter."""
    import lightgbm

    floor = base.floor
    counted = [day for day in days if np.isfinite(day.counts[:, floor.lit]).any()]
    if not counted:
        return base
    per_day = len(floor.lit) * max(map(len, counted))
    wanted = min(SIMULATED_DAYS, MAX_ROWS // per_day) - len(counted) if floor.doors else 0
    longest = max(counted, key=len)
    lessons = counted + [simulate_day(base, longest, seed) for seed in range(wanted)]
    share = MAX_ROWS / (len(floor.lit) * sum(map(len, lessons)))
    by_the_clock = len(counted) >= SIMULATED_DAYS  # with fewer days, the trees would learn them by heart
    parts = [_examples(base, by_the_clock, day, share, seed) for seed, day in enumerate(lessons)]
    progress("Growing the trees", 0.8)
    table, truth, start = map(np.concatenate, zip(*parts, strict=True))
    if not truth.any():
        return base
    # Crowded rooms are lit anyway: spend the trees on the doubtful ones.
    data = lightgbm.Dataset(table, truth, weight=1 / (1 + start) ** 2, init_score=np.log(start))
    trees = max(FEWEST_TREES, min(TREES_PER_DAY * len(counted), MOST_LOOKUPS // per_day, MOST_TREES))
    return Boosted(base, lightgbm.train(PARAMETERS, data, trees), by_the_clock)


def _examples(base: CountFilter, by_the_clock: bool, day: Day, share: float, seed: int) -> Arrays:
    """Features, true count and the filter's count, for a share of the day's steps and lit areas."""
    floor = base.floor
    _, people, table = _describer(base, by_the_clock)(with_outages(floor, day, seed + 1).without_counts())
    truth = charged_counts(floor, day.counts)[:, floor.lit]
    # In a rush the filter repeats the training days, so it looks better there than it is.
    truth[base.schedule.rush[slots(floor, day.clock)]] = np.nan
    rows = np.isfinite(truth.ravel()) & (np.random.default_rng(seed).random(truth.size) < share)
    return table[rows], truth.ravel()[rows], people[:, floor.lit].ravel()[rows] + LEAST
