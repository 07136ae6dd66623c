"""The watch list: every location's state at one moment, riskiest first."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import pandas as pd

from core.air.alarms import DEFAULT_BUDGET
from core.air.forecasts import Replay
from core.air.grid import HOUR
from core.air.labels import Question
from core.air.track import Track

State = Literal["above", "warning", "stale", "clear"]
STALE_AFTER = HOUR  # steps without a reading
OUT_OF_DATE_AFTER = pd.Timedelta(hours=2)
LIKELY = 0.5


@dataclass(frozen=True)
class Watch:
    """A stale location has no level and no forecast: silence is not safety."""

    location: str
    state: State
    sentence: str
    step: int  # of the last reading
    last_reading: pd.Timestamp
    level: float | None = None
    probability: float | None = None
    crossing: pd.Timestamp | None = None
    peak: tuple[float, float, float] | None = None  # low, likely, high


def watch_list(replay: Replay, now: int | None = None, budget: float = DEFAULT_BUDGET) -> list[Watch]:
    """As it stood at the step `now`, by default the latest. `budget` is one of `alarms.BUDGETS`."""
    now = replay.latest if now is None else now
    heard = replay.last_heard(now)
    fresh = (heard >= replay.first) & (now - heard <= STALE_AFTER)
    watches = [_stale(replay, row, heard[row]) for row in np.flatnonzero((heard >= 0) & ~fresh)]
    for track in replay.tracks:
        rows = np.flatnonzero(fresh & (heard >= track.first) & (heard < track.last))
        watches += _forecasts(replay, track, rows, heard[rows], now, budget)
    return sorted(watches, key=lambda w: (get_args(State).index(w.state), -(w.probability or 0), w.location))


def is_out_of_date(replay: Replay) -> bool:
    """Whether even the newest reading is old by the real clock, as when the imports have stopped."""
    return bool(pd.Timestamp.now("UTC") - replay.time_of(replay.latest) > OUT_OF_DATE_AFTER)


def _stale(replay: Replay, row: int, step: int) -> Watch:
    last = replay.time_of(step)
    sentence = f"No forecast: last heard on {last.day} {last:%b %Y at %H:%M}; check the sensor"
    return Watch(replay.locations[row], "stale", sentence, int(step), last)


def _forecasts(
    replay: Replay, track: Track, rows: np.ndarray, steps: np.ndarray, now: int, budget: float
) -> list[Watch]:
    forecaster, question = track.forecaster, replay.question
    cues, probabilities = track.at(rows, steps)
    peaks = forecaster.band.peak(question, cues, probabilities).T if forecaster.band else None
    leads = forecaster.timing.lead(question, cues) if forecaster.timing else None
    watches = []
    for index, (row, step, probability) in enumerate(zip(rows, steps, probabilities.tolist(), strict=True)):
        level = float(replay.level[row, step - replay.first])
        warned = probability >= forecaster.cutoffs[budget]
        state: State = "above" if level > question.threshold else "warning" if warned else "clear"
        timed = state != "above" and (warned or probability >= LIKELY)
        crossing = replay.time_of(max(step + leads[index], now + 1)) if leads is not None and timed else None
        sentence = _sentence(question, state, probability, crossing)
        peak = None if peaks is None else tuple(peaks[index].tolist())
        last = replay.time_of(step)
        watches.append(
            Watch(replay.locations[row], state, sentence, int(step), last, level, probability, crossing, peak)
        )
    return watches


def _sentence(question: Question, state: State, probability: float, crossing: pd.Timestamp | None) -> str:
    limit, remedy = question.pollutant.amount(question.threshold), question.pollutant.remedy
    if state == "above":
        return f"Above {limit} now; {remedy}"
    if state == "clear" and probability < LIKELY:
        return f"Unlikely to pass {limit} in the next {question.span}"
    opening = "Likely above" if probability >= LIKELY else "May go above"
    if crossing is None:
        return f"{opening} {limit} within {question.span}; {remedy} soon"
    return f"{opening} {limit} from about {crossing:%H:%M}; {remedy} before then"
