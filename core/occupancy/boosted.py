"""The `boosted` model: LightGBM corrects the count filter's expected head counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from core.floor import ROOM_TYPES, Day
from core.occupancy.base import Estimate, Model, Tracker, on_first_steps
from core.occupancy.cost import charged_counts, with_outages
from core.occupancy.features import Features, Rooms
from core.occupancy.filter import CountFilter
from core.occupancy.presence import to_learn_from
from core.occupancy.schedule import slots
from core.runtime.progress import progress

if TYPE_CHECKING:
    from lightgbm import Booster

LEAST = 0.005
"""Added to expected counts, so that the trees can raise one that the filter puts at zero."""
MAX_ROWS = 500_000
MANY_DAYS = 4
"""With fewer counted days, the trees would learn rooms and hours by heart. They then see neither, and
correct only the rooms that have a sensor of their own."""
FEWEST_TREES = 50
USUAL_TREES = 150
MOST_TREES = 250
TREES_PER_DAY = 25
MOST_LOOKUPS = 3_500_000
"""Trees times a day's steps times rooms: it keeps a replay quick."""
PARAMETERS = {
    "objective": "poisson",
    "poisson_max_delta_step": 0.1,
    "learning_rate": 0.1,
    "num_leaves": 8,
    "extra_trees": True,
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
    """One Poisson model for all the `rooms`, starting from the filter's logarithm."""

    base: CountFilter
    trees: "Booster"
    rooms: Rooms
    many_days: bool

    def start(self) -> Tracker:
        return on_first_steps(self._begin)

    def _begin(self, first: Day) -> Tracker:
        features = Features(self.base.on(first), self.rooms, self.many_days)

        def track(steps: Day) -> Estimate:
            estimate, table = features(steps)
            assert estimate.people is not None
            people = estimate.people.copy()
            factor = np.exp(self.trees.predict(table, raw_score=True)).reshape(len(steps), -1)
            people[:, self.rooms] = (people[:, self.rooms] + LEAST) * factor
            return estimate.corrected(people)

        return track


def train_boosted(base: CountFilter, days: Sequence[Day]) -> Model:
    """Fit the trees to true counts, or else to evident presence. With neither, this is the filter."""
    import lightgbm

    floor = base.floor
    days = [to_learn_from(floor, day) for day in days]
    counted = [day for day in days if np.isfinite(day.counts[:, floor.lit]).any()]
    many_days = len(counted) >= MANY_DAYS
    rooms = floor.lit[many_days | floor.watched(*ROOM_TYPES)[floor.lit]]
    if not (counted and len(rooms)):
        return base
    share = MAX_ROWS / (len(rooms) * sum(map(len, counted)))
    parts = [
        _examples(Features(base.on(day), rooms, many_days), day, share, seed)
        for seed, day in enumerate(counted)
    ]
    progress("Growing the trees", 0.8)
    table, truth, start = map(np.concatenate, zip(*parts, strict=True))
    if not truth.any():
        return base
    # Crowded rooms are lit anyway: spend the trees on the doubtful ones.
    data = lightgbm.Dataset(table, truth, weight=1 / (1 + start) ** 2, init_score=np.log(start))
    affordable = MOST_LOOKUPS // (len(rooms) * max(map(len, counted)))
    trees = max(FEWEST_TREES, min(max(USUAL_TREES, TREES_PER_DAY * len(counted)), affordable, MOST_TREES))
    return Boosted(base, lightgbm.train(PARAMETERS, data, trees), rooms, many_days)


def _examples(features: Features, day: Day, share: float, seed: int) -> tuple[np.ndarray, ...]:
    """Features, true count and the filter's count, for a share of the day's steps and rooms."""
    floor = features.floor
    estimate, table = features(with_outages(floor, day, seed + 1).without_counts())
    assert estimate.people is not None
    truth = charged_counts(floor, day.counts)[:, features.rooms]
    # In a rush the filter repeats the training days, so it looks better there than it is.
    truth[features.model.schedule.rush[slots(floor, day.clock)]] = np.nan
    rows = np.isfinite(truth.ravel()) & (np.random.default_rng(seed).random(truth.size) < share)
    return table[rows], truth.ravel()[rows], estimate.people[:, features.rooms].ravel()[rows] + LEAST
