"""Cached results for a dataset, shared by the page, the command line and notebooks."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from core.arrays import Floats
from core.floor import Day, Floor, joined, storage
from core.occupancy.adviser import sensor_savings
from core.occupancy.base import Estimate, Model
from core.occupancy.checks import SensorCheck, check_sensors
from core.occupancy.cost import with_outages
from core.occupancy.filter import CountFilter
from core.occupancy.fitting import train_filter
from core.occupancy.hmm import DEFAULT_ALPHA, Hmm
from core.occupancy.models import train
from core.occupancy.plan import Plan, draw_plan
from core.occupancy.schedule import by_time_of_day
from core.occupancy.simulate import simulate_day
from core.runtime.cache import cached
from core.runtime.progress import progress
from core.store import Dataset

ALPHAS = (0.1, 1.0, 10.0, 100.0, 1000.0, 5000.0)
MOST_TRAINING_CELLS = 3_000_000
"""Steps times areas. Beyond it, the latest days are used."""
ADVISER_CELLS = 250_000
USE_SECONDS = 900


@dataclass(frozen=True)
class Survey:
    """A dataset's floor and days. The page's models train on `training` and never see `held_out`."""

    floor: Floor
    days: tuple[str, ...]
    training: tuple[str, ...]
    held_out: tuple[str, ...]


@dataclass(frozen=True)
class Use:
    """Areas x quarter hours from `start` seconds: the share of time occupied, over all training days."""

    start: int
    share: Floats
    estimated: bool


@dataclass(frozen=True)
class Advice:
    """Per area, cents a day that one more motion sensor saves, out of `days` replayed."""

    savings: Floats
    days: int
    imagined: bool


@cached()
def survey(dataset: Dataset, hold_out: bool = True) -> Survey:
    """With `hold_out`, the last fifth of the days is kept from training, if there are two or more."""
    floor, names = storage.load_floor(dataset), tuple(storage.day_names(dataset))
    kept = len(names) - max(len(names) // 5, 1) if hold_out and len(names) > 1 else len(names)
    cells = len(storage.load_day(dataset, floor, names[kept - 1])) * len(floor.areas)
    return Survey(floor, names, names[:kept][-max(MOST_TRAINING_CELLS // cells, 1) :], names[kept:])


@cached()
def stored_day(dataset: Dataset, name: str) -> Day:
    return storage.load_day(dataset, survey(dataset).floor, name)


@cached()
def replayed_day(dataset: Dataset, name: str) -> Day:
    """A day as the page's models get it: with the outages that the floor's cost rule asks for."""
    return with_outages(survey(dataset).floor, stored_day(dataset, name))


@cached(slow=True)
def plan(dataset: Dataset) -> Plan:
    return draw_plan(survey(dataset).floor)


@cached(slow=True)
def count_filter(dataset: Dataset, hold_out: bool = True) -> CountFilter:
    return train_filter(survey(dataset).floor, _training_days(dataset, hold_out))


@cached(slow=True)
def trained(dataset: Dataset, model: str, alpha: float = DEFAULT_ALPHA, hold_out: bool = True) -> Model:
    """A model of `MODELS`, trained on the survey's training days."""
    days = _training_days(dataset, hold_out)
    return train(model, survey(dataset).floor, days, alpha, lambda: count_filter(dataset, hold_out))


@cached(slow=True)
def estimate(dataset: Dataset, day: str, model: str, alpha: float = DEFAULT_ALPHA) -> Estimate:
    """What a model makes of one of the dataset's days."""
    found = trained(dataset, model, alpha).replay(replayed_day(dataset, day))
    return Estimate(found.occupied.astype(np.float16), found.people)


@cached()
def transitions(dataset: Dataset, alpha: float = DEFAULT_ALPHA) -> dict[int, Floats]:
    """Per area, the `hmm` model's table of `[before, now]`."""
    model = cast(Hmm, trained(dataset, "hmm", alpha))
    return {chain.area: chain.transition.T for chain in model.chains}


@cached(slow=True)
def sensor_checks(dataset: Dataset) -> tuple[SensorCheck, ...]:
    progress("Checking the sensors", 0.1)
    return check_sensors(survey(dataset).floor, joined(_training_days(dataset, hold_out=False)))


@cached(slow=True)
def use(dataset: Dataset) -> Use:
    """When each area is used: by its true counts, and by the filter where there are none."""
    floor, days, shares = survey(dataset).floor, _training_days(dataset, hold_out=False), []
    unknown = [np.isnan(day.counts) & floor.inside for day in days]
    for done, (day, gaps) in enumerate(zip(days, unknown, strict=True)):
        progress("Adding up each room's use", done / len(days))
        shares.append(
            np.where(gaps, count_filter(dataset).replay(day).occupied if gaps.any() else 0, day.counts > 0)
        )
    quarter = joined(days).clock // USE_SECONDS
    share = by_time_of_day(quarter, np.vstack(shares), quarter.max() + 1)[quarter.min() :]
    return Use(int(quarter.min()) * USE_SECONDS, share.T, any(gaps.any() for gaps in unknown))


@cached(slow=True)
def advice(dataset: Dataset) -> Advice:
    """Replays unseen days with true counts, or failing those, days drawn from the fitted filter."""
    found, model = survey(dataset), count_filter(dataset)
    names = found.held_out or found.days
    wanted = max(min(ADVISER_CELLS // (len(stored_day(dataset, names[-1])) * len(found.floor.areas)), 10), 1)
    days = [replayed_day(dataset, name) for name in names[-wanted:]]
    counted = [day for day in days if np.isfinite(day.counts[:, found.floor.lit]).mean() > 0.9]
    days = counted or [simulate_day(model, days[-1], seed, change=0) for seed in range(wanted)]
    return Advice(sensor_savings(model, days), len(days), imagined=not counted)


def _training_days(dataset: Dataset, hold_out: bool) -> list[Day]:
    return [stored_day(dataset, name) for name in survey(dataset, hold_out).training]
