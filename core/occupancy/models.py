"""The models by name."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from core.errors import InputError
from core.floor import Day, Floor
from core.occupancy.base import Model
from core.occupancy.baselines import AlwaysOn, Oracle, Timeout
from core.occupancy.boosted import train_boosted
from core.occupancy.filter import CountFilter
from core.occupancy.fitting import train_filter
from core.occupancy.hmm import DEFAULT_ALPHA, train_hmm
from core.occupancy.presence import in_hindsight

MODELS = {
    "boosted": "Refined head counts",
    "filter": "Head counts",
    "hmm": "Hidden Markov",
    "timeout": "5-minute timeout",
    "always-on": "Always on",
    "oracle": "Perfect knowledge",
}
DEFAULT_MODEL = "boosted"


def train(
    name: str,
    floor: Floor,
    days: Sequence[Day],
    alpha: float = DEFAULT_ALPHA,
    counter: Callable[[], CountFilter] | None = None,
) -> Model:
    """Train a model of `MODELS`. `alpha` is for `hmm`; `counter` may give these days' filter from a cache."""
    if name not in MODELS:
        raise InputError(f"There is no model called “{name}”", f"Use one of: {', '.join(MODELS)}")
    if not 0 < alpha < np.inf:
        raise InputError(f"Alpha cannot be {alpha:g}", "Give a number above 0")
    if name in ("always-on", "timeout", "oracle"):
        return {"always-on": AlwaysOn(floor), "timeout": Timeout(floor), "oracle": Oracle(floor, days[-1])}[
            name
        ]
    if name == "hmm" and all(np.isfinite(day.counts[:, floor.inside]).all() for day in days):
        return train_hmm(floor, days, alpha)
    base = counter() if counter else train_filter(floor, days)
    if name == "hmm":
        return train_hmm(floor, [_labelled(base, day) for day in days], alpha)
    return train_boosted(base, days) if name == "boosted" else base


def _labelled(base: CountFilter, day: Day) -> Day:
    """The day with the filter's yes or no where nobody counted."""
    guess = in_hindsight(base.floor, day, base.replay(day)).occupied > 0.5
    return replace(day, counts=np.where(np.isnan(day.counts), guess, day.counts).astype(np.float32))
