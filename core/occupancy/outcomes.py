"""A policy's lights and bill for a day. One job works out every policy at every position of its sliders."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Mask
from core.floor import Day, Floor
from core.occupancy.analysis import ALPHAS, estimate, replayed_day, survey, transitions
from core.occupancy.base import Estimate
from core.occupancy.cost import Bill, bill, charged_counts
from core.occupancy.hmm import DEFAULT_ALPHA
from core.occupancy.models import MODELS
from core.runtime.cache import Arguments, cached
from core.runtime.progress import progress
from core.store import Dataset

COMFORTS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
WEIGH_COMFORT = ("boosted", "filter")


@dataclass(frozen=True)
class Outcome:
    """The bill is for the whole floor. It is `expected` where the filter stood in for true counts."""

    model: str
    bill: Bill
    expected: bool
    share_lit: float
    packed_lights: NDArray[np.uint8]  # lit areas x steps, eight steps to a byte
    wasted: Floats  # per area, the minutes lit and empty; NaN where there is no light
    dark: Floats  # likewise, dark and occupied

    @property
    def lights(self) -> Mask:
        """Steps x lit areas."""
        return np.unpackbits(self.packed_lights, axis=1, count=len(self.bill.electricity)).view(bool).T

    @property
    def weighs_comfort(self) -> bool:
        return self.model in WEIGH_COMFORT


def fully_counted(floor: Floor, day: Day) -> bool:
    """Whether the day's bill can be worked out from true counts alone."""
    return bool(np.isfinite(day.counts[:, floor.lit]).all())


def policies(floor: Floor, day: Day) -> list[str]:
    """The models that can replay a day: the oracle needs true counts."""
    return [model for model in MODELS if model != "oracle" or fully_counted(floor, day)]


def outcome(
    dataset: Dataset, day: str, model: str, comfort: float = 1, alpha: float = DEFAULT_ALPHA
) -> Outcome:
    """`comfort` weighs a dark room in the decision; the bill always follows the floor's own rule."""
    return _outcome(
        dataset,
        day,
        model,
        comfort if model in WEIGH_COMFORT else 1,
        alpha if model == "hmm" else DEFAULT_ALPHA,
    )


def belief(dataset: Dataset, day: str, model: str, alpha: float = DEFAULT_ALPHA) -> Estimate:
    """The estimate behind an outcome."""
    return estimate(dataset, day, model, alpha if model == "hmm" else DEFAULT_ALPHA)


def _price(dataset: Dataset, day: str, model: str, comfort: float, alpha: float) -> Outcome:
    floor, steps = survey(dataset).floor, replayed_day(dataset, day)
    lights = estimate(dataset, day, model, alpha).lights(floor, steps.price, comfort)
    stand_in = None if fully_counted(floor, steps) else estimate(dataset, day, "filter")
    charged = bill(floor, steps, lights, stand_in.people if stand_in else None).for_all_areas()
    packed, mistakes = np.packbits(lights.T, axis=1), _mistakes(floor, steps, lights, stand_in)
    return Outcome(model, charged, stand_in is not None, float(lights.mean()), packed, *mistakes)


def _mistakes(floor: Floor, day: Day, lights: Mask, stand_in: Estimate | None) -> tuple[Floats, Floats]:
    counts = charged_counts(floor, day.counts)[:, floor.lit]
    guessed = stand_in.occupied[:, floor.lit] if stand_in else 0
    occupied = np.where(np.isnan(counts), guessed, counts > 0).astype(np.float32)
    charged = slice(-max(floor.cost.action_lag_steps, 1))
    wasted, dark = np.full((2, len(floor.areas)), np.nan)
    for minutes, steps in ((wasted, lights * (1 - occupied)), (dark, ~lights * occupied)):
        minutes[floor.lit] = steps[charged].sum(axis=0, dtype=float) * floor.step_seconds / 60
    return wasted, dark


@cached(slow=True)
def _outcome(dataset: Dataset, day: str, model: str, comfort: float, alpha: float) -> Outcome:
    return _price(dataset, day, model, comfort, alpha)


@_outcome.sweep
def _every_policy(dataset: Dataset, day: str) -> Iterator[tuple[Arguments, Outcome]]:
    models = policies(survey(dataset).floor, replayed_day(dataset, day))
    wanted = [(model, DEFAULT_ALPHA) for model in models]
    wanted += [("hmm", alpha) for alpha in ALPHAS if alpha != DEFAULT_ALPHA]
    for done, (model, alpha) in enumerate(wanted):
        progress(f"Replaying the day: {MODELS[model].lower()}", done / len(wanted))
        if model == "hmm":
            transitions(dataset, alpha)  # while the model, which is slow to load, is at hand
        for comfort in COMFORTS if model in WEIGH_COMFORT else [1]:
            yield (
                {"model": model, "comfort": comfort, "alpha": alpha},
                _price(dataset, day, model, comfort, alpha),
            )
