"""A policy's lights and bill for a day. Quick, so that the comfort slider needs no job."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Mask
from core.floor import Day, Floor
from core.occupancy.analysis import estimate, replayed_day, survey
from core.occupancy.base import Estimate
from core.occupancy.cost import Bill, bill, charged_counts
from core.occupancy.hmm import DEFAULT_ALPHA
from core.occupancy.models import MODELS
from core.store import Dataset


@dataclass(frozen=True)
class Outcome:
    """`lights` is steps x lit areas. The bill is `expected` where the filter stood in for true counts."""

    model: str
    estimate: Estimate
    lights: Mask
    bill: Bill
    expected: bool

    @property
    def weighs_comfort(self) -> bool:
        return self.model in ("boosted", "filter")

    def mistakes(self, floor: Floor, day: Day, stand_in: Estimate) -> tuple[Floats, Floats]:
        """Per area, the minutes lit and empty, and dark and occupied; NaN where there is no light."""
        counts = charged_counts(floor, day.counts)[:-1]
        occupied = np.where(np.isnan(counts), stand_in.occupied[:-1], counts > 0)[:, floor.lit].astype(float)
        lights, minutes = self.lights[:-1], np.full((2, len(floor.areas)), np.nan)
        minutes[:, floor.lit] = (
            np.sum([lights * (1 - occupied), ~lights * occupied], axis=1) * floor.step_seconds / 60
        )
        return minutes[0], minutes[1]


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
    floor, steps = survey(dataset).floor, replayed_day(dataset, day)
    found = estimate(dataset, day, model, alpha if model == "hmm" else DEFAULT_ALPHA)
    lights = found.lights(floor, steps.price, 1 if model == "oracle" else comfort)
    expected = None if fully_counted(floor, steps) else estimate(dataset, day, "filter").people
    return Outcome(model, found, lights, bill(floor, steps, lights, expected), expected is not None)
