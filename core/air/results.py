"""The cached results of a dataset: its replay, its evaluation, and the reasons for a forecast."""

from dataclasses import dataclass, replace
from datetime import date, datetime

import numpy as np
import pandas as pd

from core.air.features import Context, feature_table
from core.air.forecasts import Replay
from core.air.grid import STEP_SECONDS, STEPS_PER_DAY, STEPS_PER_WEEK, Grid
from core.air.keeping import kept_forecaster
from core.air.labels import Question
from core.air.models import DEFAULT_MODEL, MODELS
from core.air.scores import Evaluation, evaluate
from core.air.source import grid_of, kept_until
from core.air.track import follow
from core.air.training import LEVEL, Forecaster, by_topic, train
from core.errors import InputError
from core.runtime.cache import cached
from core.store import Dataset

LATER_SHARE = 0.25  # of the readings
MOST_LATER_CELLS = 1_200_000


@dataclass(frozen=True)
class Setup:
    """Everything that decides a forecast. `model` is one of `MODELS`."""

    question: Question
    model: str = DEFAULT_MODEL
    split_at: date | None = None  # or a datetime; on the site's clock, unless it has an offset
    search: int = 0  # random settings that the default model also tries

    def __post_init__(self) -> None:
        if self.model not in MODELS:
            raise InputError(f"There is no model “{self.model}”", f"Choose one of: {', '.join(MODELS)}")


class _Known:
    """A grid that the cache knows by its contents: a model outlives imports that only add newer readings."""

    def __init__(self, grid: Grid, before: int) -> None:
        self.grid = grid.before(before)
        self._digest = self.grid.digest()

    def __repr__(self) -> str:
        return self._digest


@cached(slow=True)
def replay(dataset: Dataset, setup: Setup) -> Replay:
    """Every forecast of the later period, each from a model that was trained before it.

    The later period begins at the split. Unless `split_at` fixes that, the kept model takes over where
    its training ends.
    """
    grid = grid_of(dataset, setup.question.key)
    split, kept = _periods(dataset, grid, setup)
    if split == grid.steps:
        raise InputError("One quarter of an hour of readings is too little to forecast from", "Import more")
    _context(dataset, setup.question)  # so that the reasons for an earlier forecast are quick to give
    tracks = []
    if split < kept:
        tracks.append(follow(_trained(_Known(grid, split), *_recipe(setup)), grid, split, kept))
    if kept < grid.steps:
        in_use = kept_forecaster(dataset, grid.before(kept), *_recipe(setup))
        tracks.append(follow(in_use, grid, kept, grid.steps))
    return Replay.of(grid, tuple(tracks))


def replay_at(dataset: Dataset, setup: Setup, moment: datetime | None) -> tuple[Replay, int]:
    """The replay that holds a moment, and the moment's step in it; by default the latest.

    `moment` is on the site's clock, unless it has an offset. One outside the readings gives their nearer end.
    """
    later = replay(dataset, setup)
    if moment is None:
        return later, later.latest
    step = int(np.clip((later.second_of(moment) - later.start) // STEP_SECONDS - 1, 0, later.latest))
    holding = _replay_holding(dataset, setup, step)
    return holding, max(step, holding.first)


@cached(slow=True)
def evaluation(dataset: Dataset, setup: Setup) -> Evaluation:
    """The model's record on the later period. It is kept for as long as the model is."""
    grid = grid_of(dataset, setup.question.key)
    split, kept = _periods(dataset, grid, setup)
    return _evaluated(_Known(grid, kept), split, *_recipe(setup))


def evaluations(dataset: Dataset, setup: Setup) -> dict[str, Evaluation]:
    """The record of each of `MODELS`, with the setup otherwise the same."""
    return {model: evaluation(dataset, replace(setup, model=model)) for model in MODELS}


@cached()
def reasons(dataset: Dataset, setup: Setup, location: str, step: int) -> pd.Series:
    """What each topic adds to the log-odds of one forecast, largest first."""
    forecasts = _replay_holding(dataset, setup, step)
    track = forecasts.track_at(step)
    row = forecasts.row_of[location]
    forecaster = track.forecaster
    if (row, step) in track.newest.index:
        features = track.newest.loc[[(row, step)]]
        level = forecasts.level[row, step - forecasts.first]
    else:
        grid = grid_of(dataset, setup.question.key)
        context = _context(dataset, setup.question)
        features = feature_table(grid, context, np.array([row]), np.array([step]), forecaster.families)
        level = grid.level[row, step]
    above = level > setup.question.threshold
    scorer, calibration = (
        (LEVEL, forecaster.when_above) if above else (forecaster.scorer, forecaster.when_within)
    )
    added = by_topic(scorer.contributions(features)).iloc[0] * calibration.slope
    return added.sort_values(key=np.abs, ascending=False)


def _replay_holding(dataset: Dataset, setup: Setup, step: int) -> Replay:
    later = replay(dataset, setup)
    if step >= later.first:
        return later
    return _earlier_replay(dataset, replace(setup, split_at=None), later.time_of(step).date().replace(day=1))


@cached(slow=True)
def _earlier_replay(dataset: Dataset, setup: Setup, month: date) -> Replay:
    """A month before the later period, and the week that leads up to it, by a model trained before both."""
    grid = grid_of(dataset, setup.question.key)
    first = max(grid.step_at(grid.second_of(month)) - STEPS_PER_WEEK, _earliest(grid))
    last = max(grid.step_at(grid.second_of(pd.Timestamp(month) + pd.offsets.MonthBegin())), first + 1)
    return Replay.of(grid, (follow(_trained(_Known(grid, first), *_recipe(setup)), grid, first, last),))


@cached(slow=True)
def _context(dataset: Dataset, question: Question) -> Context:
    return Context.of(grid_of(dataset, question.key), question)


@cached()
def _trained(known: _Known, question: Question, model: str, search: int) -> Forecaster:
    return train(known.grid, question, model, search)


@cached()
def _evaluated(known: _Known, split: int, question: Question, model: str, search: int) -> Evaluation:
    forecaster = _trained(_Known(known.grid, split), question, model, search)
    return evaluate(follow(forecaster, known.grid, split, known.grid.steps), known.grid)


def _recipe(setup: Setup) -> tuple[Question, str, int]:
    return setup.question, setup.model, setup.search if setup.model == DEFAULT_MODEL else 0


def _periods(dataset: Dataset, grid: Grid, setup: Setup) -> tuple[int, int]:
    """The steps at which the later period begins, and at which the kept model takes over."""
    if setup.split_at:
        return _given_split(grid, setup.split_at), grid.steps
    readings = np.cumsum(np.count_nonzero(~np.isnan(grid.level), axis=0))
    earliest = _earliest(grid)
    kept = max(grid.step_at(kept_until(dataset)), earliest)
    split = int(np.searchsorted(readings, (1 - LATER_SHARE) * readings[kept - 1]))
    split = max(split, kept - MOST_LATER_CELLS // len(grid.locations))
    return int(np.clip(split - grid.slots[split] % STEPS_PER_DAY, earliest, kept)), kept


def _earliest(grid: Grid) -> int:
    """The first step that has a reading before it."""
    return int(np.argmin(np.isnan(grid.level).all(axis=0))) + 1


def _given_split(grid: Grid, split_at: date) -> int:
    split = grid.step_at(grid.second_of(split_at))
    if split == grid.steps or np.isnan(grid.level[:, :split]).all():
        first, last = (f"{grid.time_of(step):%Y-%m-%d}" for step in (0, grid.steps - 1))
        cause = f"A split at {split_at:%Y-%m-%d} leaves nothing to {'forecast' if split else 'learn from'}"
        raise InputError(cause, f"The readings run from {first} to {last}")
    return split
