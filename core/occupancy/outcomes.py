"""A policy's lights and bill for a day. One job works out every policy at every position of its sliders."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Mask
from core.errors import InputError
from core.floor import Day, Floor
from core.occupancy.analysis import ALPHAS, estimate, replayed_day, trained, transitions
from core.occupancy.base import Estimate
from core.occupancy.cost import Bill, bill, charged_counts, with_outages
from core.occupancy.hmm import DEFAULT_ALPHA
from core.occupancy.models import DEFAULT_MODEL, MODELS
from core.occupancy.presence import in_hindsight
from core.occupancy.survey import stored_as, survey
from core.runtime.cache import Arguments, cached
from core.runtime.progress import progress
from core.store import Dataset

COMFORTS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
WEIGH_COMFORT = ("boosted", "filter")


@dataclass(frozen=True)
class Outcome:
    """The bills are `expected` where an estimate stood in for true counts. The kWh are exact either way."""

    model: str
    bill: Bill  # per step, for the whole floor
    by_room: Bill  # per lit area, for the whole day
    expected: bool
    trained_on: bool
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
    dataset: Dataset,
    day: str,
    model: str = DEFAULT_MODEL,
    comfort: float = 1,
    alpha: float = DEFAULT_ALPHA,
    outages: bool = False,
) -> Outcome:
    """One of the dataset's days. `comfort` weighs a dark room in the decision, never in the bill."""
    return _outcome(dataset, day, model, _comfort(model, comfort), _alpha(model, alpha), outages)


def replay(
    dataset: Dataset,
    day: Day,
    model: str = DEFAULT_MODEL,
    comfort: float = 1,
    alpha: float = DEFAULT_ALPHA,
    outages: bool = False,
) -> Outcome:
    """Any day. One that the dataset holds comes out as in `outcome`; for another, no day is held out."""
    found = survey(dataset)
    name = stored_as(dataset, day)
    day = replace(day, name=name or day.name)
    seen = with_outages(found.floor, day) if outages else day

    def estimated(model: str) -> Estimate:
        return trained(dataset, model, _alpha(model, alpha), hold_out=name is not None).replay(seen)

    return _judged(found.floor, seen, model, _comfort(model, comfort), estimated, name in found.training)


def belief(
    dataset: Dataset, day: str, model: str, alpha: float = DEFAULT_ALPHA, outages: bool = False
) -> Estimate:
    """The estimate behind an outcome."""
    return estimate(dataset, day, model, _alpha(model, alpha), outages)


def _comfort(model: str, comfort: float) -> float:
    if not 0 < comfort < 1e6:
        raise InputError(f"The comfort weight cannot be {comfort:g}", "Give a number above 0, such as 2")
    return comfort if model in WEIGH_COMFORT else 1


def _alpha(model: str, alpha: float) -> float:
    return alpha if model == "hmm" else DEFAULT_ALPHA


def _judged(
    floor: Floor, day: Day, model: str, comfort: float, estimated: Callable[[str], Estimate], trained_on: bool
) -> Outcome:
    counted = fully_counted(floor, day)
    if model == "oracle" and not counted:
        raise InputError("The oracle needs every lit area's true count", "Choose another model")
    lights = estimated(model).lights(floor, day.price, comfort)
    stand_in = None if counted else in_hindsight(floor, day, estimated("filter"))
    charged = bill(floor, day, lights, stand_in.people if stand_in else None)
    return Outcome(
        model,
        charged.summed(axis=1),
        charged.summed(axis=0),
        not counted,
        trained_on,
        float(lights.mean()),
        np.packbits(lights.T, axis=1),
        *_mistakes(floor, day, lights, stand_in),
    )


def _mistakes(floor: Floor, day: Day, lights: Mask, stand_in: Estimate | None) -> tuple[Floats, Floats]:
    counts = charged_counts(floor, day.counts)[:, floor.lit]
    guessed = stand_in.occupied[:, floor.lit] if stand_in else 0
    occupied = np.where(np.isnan(counts), guessed, counts > 0).astype(np.float32)
    charged = slice(-max(floor.cost.action_lag_steps, 1))
    wasted, dark = np.full((2, len(floor.areas)), np.nan)
    for minutes, steps in ((wasted, lights * (1 - occupied)), (dark, ~lights * occupied)):
        minutes[floor.lit] = steps[charged].sum(axis=0, dtype=float) * floor.step_seconds / 60
    return wasted, dark


def _stored(dataset: Dataset, day: str, model: str, comfort: float, alpha: float, outages: bool) -> Outcome:
    def estimated(model: str) -> Estimate:
        return belief(dataset, day, model, alpha, outages)

    found = survey(dataset)
    return _judged(
        found.floor, replayed_day(dataset, day, outages), model, comfort, estimated, day in found.training
    )


@cached(slow=True)
def _outcome(dataset: Dataset, day: str, model: str, comfort: float, alpha: float, outages: bool) -> Outcome:
    return _stored(dataset, day, model, comfort, alpha, outages)


@_outcome.sweep
def _every_policy(dataset: Dataset, day: str, outages: bool) -> Iterator[tuple[Arguments, Outcome]]:
    models = policies(survey(dataset).floor, replayed_day(dataset, day))
    wanted = [(model, DEFAULT_ALPHA) for model in models]
    wanted += [("hmm", alpha) for alpha in ALPHAS if alpha != DEFAULT_ALPHA]
    for done, (model, alpha) in enumerate(wanted):
        progress(f"Replaying {day}: {MODELS[model].lower()}", done / len(wanted))
        if model == "hmm":
            transitions(dataset, alpha)  # while the model, which is slow to load, is at hand
        for comfort in COMFORTS if model in WEIGH_COMFORT else [1]:
            found = _stored(dataset, day, model, comfort, alpha, outages)
            yield {"model": model, "comfort": comfort, "alpha": alpha}, found
