"""Cached results for a dataset, shared by the page, the command line and notebooks."""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from core.arrays import Floats, Mask
from core.floor import Day, joined
from core.floor.storage import RECORDS, load_floor
from core.occupancy.adviser import sensor_savings
from core.occupancy.base import Estimate, Model
from core.occupancy.checks import SensorCheck, check_sensors
from core.occupancy.cost import with_outages
from core.occupancy.filter import CountFilter
from core.occupancy.fitting import train_filter
from core.occupancy.hmm import DEFAULT_ALPHA, Hmm
from core.occupancy.models import train
from core.occupancy.plan import Plan, draw_plan
from core.occupancy.simulate import simulate_day
from core.occupancy.survey import records, stored_day, survey, training_days
from core.runtime.cache import cached
from core.runtime.progress import progress
from core.store import Dataset

__all__ = [
    "ALPHAS",
    "Advice",
    "advice",
    "count_filter",
    "estimate",
    "plan",
    "replayed_day",
    "sensor_checks",
    "stored_day",
    "survey",
    "timed_rooms",
    "trained",
    "transitions",
]

ALPHAS = (0.1, 1.0, 10.0, 100.0, 1000.0, 5000.0)
ADVISER_CELLS = 250_000
"""Steps times areas that the adviser replays, as far as whole days allow."""


@dataclass(frozen=True)
class Advice:
    """Per area, cents a weekday that one more motion sensor saves, out of `days` replayed.

    Where `with_neighbours` is false, the saving is that of the room itself.
    """

    savings: Floats
    with_neighbours: Mask
    days: int
    imagined: bool
    unseen: bool


@cached(reads=RECORDS)
def replayed_day(dataset: Dataset, name: str, outages: bool = False) -> Day:
    """A day as the models get it; with `outages`, sensors fall silent as the floor's step rule says."""
    day = stored_day(dataset, name)
    return with_outages(records(dataset).floor, day) if outages else day


@cached(reads=(*RECORDS, "picture"), slow=True)
def plan(dataset: Dataset) -> Plan:
    """Where everything on the floor is drawn."""
    return draw_plan(load_floor(dataset))


@cached(reads=RECORDS, slow=True)
def count_filter(dataset: Dataset, hold_out: bool = True) -> CountFilter:
    """The filter, which the other learned models build on."""
    return train_filter(records(dataset).floor, training_days(dataset, hold_out))


@cached(reads=RECORDS, slow=True)
def trained(dataset: Dataset, model: str, alpha: float = DEFAULT_ALPHA, hold_out: bool = True) -> Model:
    """A model of `MODELS`, trained on the survey's training days."""
    days = training_days(dataset, hold_out)
    return train(model, records(dataset).floor, days, alpha, lambda: count_filter(dataset, hold_out))


@cached(reads=RECORDS, slow=True)
def estimate(
    dataset: Dataset, day: str, model: str, alpha: float = DEFAULT_ALPHA, outages: bool = False
) -> Estimate:
    """What a model makes of one of the dataset's days."""
    return trained(dataset, model, alpha).replay(replayed_day(dataset, day, outages))


@cached(reads=RECORDS)
def transitions(dataset: Dataset, alpha: float = DEFAULT_ALPHA) -> dict[int, Floats]:
    """Per area, the `hmm` model's table of `[before, now]`."""
    model = cast(Hmm, trained(dataset, "hmm", alpha))
    return {chain.area: chain.transition.T for chain in model.chains}


@cached(reads=RECORDS, slow=True)
def sensor_checks(dataset: Dataset) -> tuple[SensorCheck, ...]:
    """Each sensor against the true counts."""
    progress("Checking the sensors", 0.1)
    return check_sensors(records(dataset).floor, joined(training_days(dataset, hold_out=False)))


def timed_rooms(dataset: Dataset) -> Mask:
    """Which lit areas a timeout can switch: those whose motion sensors all work."""
    floor = records(dataset).floor
    checks = sensor_checks(dataset)
    faulty = floor.watch_matrix([i for i in floor.sensors_of("motion") if checks[i].faulty]).any(axis=0)
    return np.asarray((floor.watched("motion") & ~faulty)[floor.lit])


@cached(slow=True)
def advice(dataset: Dataset) -> Advice:
    """Replays unseen weekdays with true counts, or failing those, days drawn from the fitted filter."""
    found = survey(dataset)
    model = count_filter(dataset)
    names = found.fairest(weekend=False) or found.fairest(weekend=True)
    last = stored_day(dataset, found.default_day)
    wanted = max(min(ADVISER_CELLS // (len(last) * len(found.floor.areas)), 10), 1)
    days = [stored_day(dataset, name) for name in names[-wanted:]]
    counted = [day for day in days if np.isfinite(day.counts[:, found.floor.lit]).mean() > 0.9]
    if not counted:  # drawn readings have no past
        model = replace(model, responses=tuple(replace(r, weights=None, holds=None) for r in model.responses))
    days = counted or [simulate_day(model, last, seed) for seed in range(wanted)]
    return Advice(
        *sensor_savings(model, found.floor, days), len(days), not counted, last.name in found.held_out
    )
