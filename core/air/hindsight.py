"""What happened after a past moment's forecasts."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from core.air.forecasts import Replay
from core.air.labels import PRESENT_SHARE
from core.air.watch import Watch

Verdict = Literal["came true", "false alarm", "missed", "rightly clear", "already above", "unknown"]


@dataclass(frozen=True)
class Sequel:
    """One location's readings in the horizon after its forecast."""

    verdict: Verdict
    peak: float | None = None  # in the pollutant's unit
    crossing: pd.Timestamp | None = None  # the first reading above the limit


def sequel(replay: Replay, watch: Watch) -> Sequel:
    """How a row of the watch list turned out. Too few readings to rule out a crossing leave it unknown."""
    if watch.state == "stale":
        return Sequel("unknown")
    question = replay.question
    after = replay.level[replay.row_of[watch.location], watch.step + 1 - replay.first :][: question.steps]
    present = np.count_nonzero(~np.isnan(after))
    peak = float(np.nanmax(after)) if present else None
    if watch.state == "above":
        return Sequel("already above", peak)
    warned = watch.state == "warning"
    if len(above := np.flatnonzero(after > question.threshold)):
        return Sequel("came true" if warned else "missed", peak, replay.time_of(watch.step + 1 + above[0]))
    if present < PRESENT_SHARE * question.steps:
        return Sequel("unknown")
    return Sequel("false alarm" if warned else "rightly clear", peak)
