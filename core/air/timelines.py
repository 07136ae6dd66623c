"""One location's story up to a moment: readings, forecasts, and what became of each warning."""

from dataclasses import dataclass

import numpy as np

from core.air import alarms
from core.air.forecasts import Replay
from core.air.grid import Grid
from core.air.labels import points_between
from core.air.watch import STALE_AFTER


@dataclass(frozen=True)
class Timeline:
    """But for `after`, nothing in it was unknown at `now`. Positions are steps of the grid."""

    now: int
    level: np.ndarray  # for each step up to now
    probability: np.ndarray  # likewise; NaN before the replay's period
    cutoffs: np.ndarray  # likewise
    marks: dict[str, np.ndarray]  # alarms that were "caught", "false" or are still "open"; events "missed"
    ahead_from: int
    ahead: np.ndarray | None  # the low, likely and high of the highest level by each step after `ahead_from`
    after: np.ndarray  # the readings in the horizon after `now`, as far as there are any yet


def timeline(replay: Replay, location: str, levels: np.ndarray, now: int, budget: float) -> Timeline:
    """A location up to the step `now`, allowing `budget` false alarms a week.

    `levels` is the location's whole row of the grid, as `levels_of` gives it.
    """
    row = np.array([replay.locations.index(location)])
    level = levels[: now + 1]
    probability = np.concatenate(
        [np.full(replay.first, np.nan), replay.probability(replay.first, now, row)[0]]
    )
    cutoffs = np.concatenate([np.full(replay.first, np.nan), replay.cutoffs(budget)])[: now + 1]
    heard = int(replay.last_heard(now)[row[0]])
    ahead = None
    if heard >= max(replay.first, now - STALE_AFTER):
        ahead = replay.track_at(heard).path(int(row[0]), heard)
    marks = _marks(
        replay, Grid(replay.start, replay.timezone, (location,), level[None]), probability >= cutoffs
    )
    after = levels[now + 1 :][: replay.question.steps]
    return Timeline(now, level, probability, cutoffs, marks, heard, ahead, after)


def _marks(replay: Replay, known: Grid, warning: np.ndarray) -> dict[str, np.ndarray]:
    question = replay.question
    points = points_between(known, question, replay.first, known.steps)
    points = points[~points.above]
    raised = points[alarms.fired(points.key, warning[points.step], question.steps)]
    over = raised.step + question.steps < known.steps
    events, notice = alarms.notice(points, warning[points.step])
    return {
        "caught": raised.step[raised.label],
        "false": raised.step[~raised.label & over & raised.known],
        "open": raised.step[~raised.label & ~(over & raised.known)],
        "missed": events[notice == 0],
    }


def hazardous_spans(level: np.ndarray, threshold: float) -> np.ndarray:
    """Rows of (first step, step after the last) for each stretch above the limit."""
    return np.flatnonzero(np.diff(level > threshold, prepend=False, append=False)).reshape(-1, 2)


def thinned(values: np.ndarray, most: int) -> np.ndarray:
    """The indices of about `most` values to draw: each stretch's lowest and highest, so no peak is lost."""
    if len(values) <= most:
        return np.arange(len(values))
    width = -(-2 * len(values) // most)
    stretches = np.append(values, np.full(-len(values) % width, np.nan)).reshape(-1, width)
    lowest = np.nan_to_num(stretches, nan=np.inf).argmin(axis=1)
    highest = np.nan_to_num(stretches, nan=-np.inf).argmax(axis=1)
    chosen = np.stack([lowest, highest]) + width * np.arange(len(stretches))
    return np.unique(np.append(chosen, len(values) - 1))
