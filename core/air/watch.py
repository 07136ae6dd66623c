"""The watch list: every location's state at one moment, riskiest first."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import pandas as pd

from core.air.alarms import DEFAULT_BUDGET, LIKELY
from core.air.forecasts import Replay
from core.air.grid import STEPS_PER_DAY, STEPS_PER_HOUR
from core.air.labels import Question
from core.air.track import Track

State = Literal["above", "warning", "stale", "clear"]
STALE_AFTER = STEPS_PER_HOUR  # steps without a reading
GONE_AFTER = 2 * STEPS_PER_DAY  # a silence that is no longer news, and so is listed last
OUT_OF_DATE_AFTER = pd.Timedelta(hours=2)


@dataclass(frozen=True)
class Watch:
    """A stale location has no level and no forecast: silence is not safety."""

    location: str
    state: State
    step: int  # of the last reading
    last_reading: pd.Timestamp
    level: float | None = None
    probability: float | None = None
    crossing: pd.Timestamp | None = None
    peak: tuple[float, float, float] | None = None  # low, likely, high

    def clock(self, time: pd.Timestamp) -> str:
        """A time after the last reading, with its day if it is past midnight: "Thu 02:15"."""
        return f"{time:%H:%M}" if time.date() == self.last_reading.date() else f"{time:%a %H:%M}"

    def sentence(self, question: Question, limit: str = "") -> str:
        """What to expect and what to do. `limit` is the threshold in words, if not in the stored unit."""
        limit = limit or question.pollutant.amount(question.threshold)
        remedy = question.pollutant.remedy
        if self.probability is None:
            last = self.last_reading
            return f"Silent since {last.day} {last:%b %Y, %H:%M}; check the sensor"
        if self.state == "above":
            return f"Above {limit} now; {remedy}"
        if self.state == "clear":
            return f"Unlikely to pass {limit} within {question.span}"
        opening = "Likely above" if self.probability >= LIKELY else "May go above"
        if self.crossing is None:
            return f"{opening} {limit} within {question.span}; {remedy} soon"
        return f"{opening} {limit} from about {self.clock(self.crossing)}; {remedy} before then"


def watch_list(replay: Replay, now: int | None = None, budget: float = DEFAULT_BUDGET) -> list[Watch]:
    """As it stood at the step `now`, by default the latest. `budget` is one of `alarms.BUDGETS`."""
    now = replay.latest if now is None else now
    heard = replay.last_heard(now)
    fresh = (heard >= replay.first) & (now - heard <= STALE_AFTER)
    watches = [
        Watch(replay.locations[row], "stale", int(heard[row]), replay.time_of(heard[row]))
        for row in np.flatnonzero((heard >= 0) & ~fresh)
    ]
    for track in replay.tracks:
        rows = np.flatnonzero(fresh & (heard >= track.first) & (heard < track.last))
        watches += _forecasts(replay, track, rows, heard[rows], now, budget) if len(rows) else []

    def urgency(watch: Watch) -> tuple[int, int, float, str]:
        overdue = max(now - watch.step - GONE_AFTER, 0)
        return overdue, get_args(State).index(watch.state), -(watch.probability or 0), watch.location

    return sorted(watches, key=urgency)


def is_out_of_date(replay: Replay) -> bool:
    """Whether even the newest reading is old by the real clock, as when the imports have stopped."""
    return bool(pd.Timestamp.now("UTC") - replay.time_of(replay.latest) > OUT_OF_DATE_AFTER)


def _forecasts(
    replay: Replay, track: Track, rows: np.ndarray, steps: np.ndarray, now: int, budget: float
) -> list[Watch]:
    forecaster = track.forecaster
    question = replay.question
    cues, probabilities = track.at(rows, steps)
    peaks = track.peaks(rows, steps)
    crossings = (
        np.maximum(steps + forecaster.timing.lead(question, cues), now + 1) if forecaster.timing else []
    )
    watches = []
    for index, (row, step, probability) in enumerate(zip(rows, steps, probabilities.tolist(), strict=True)):
        level = float(replay.level[row, step - replay.first])
        warned = probability >= track.cutoffs[budget][step - track.first]
        state: State = "above" if level > question.threshold else "warning" if warned else "clear"
        crossing = replay.time_of(crossings[index]) if state == "warning" and len(crossings) else None
        peak = None if peaks is None else tuple(peaks[:, index].tolist())
        heard = int(step), replay.time_of(step)
        watches.append(Watch(replay.locations[row], state, *heard, level, probability, crossing, peak))
    return watches
