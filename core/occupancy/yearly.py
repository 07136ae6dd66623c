"""A year's electricity under a policy and under always-on lights, scaled up from replayed days."""

from dataclasses import dataclass

import numpy as np

from core.floor import CENTS
from core.occupancy.hmm import DEFAULT_ALPHA
from core.occupancy.models import DEFAULT_MODEL
from core.occupancy.outcomes import outcome, policies
from core.occupancy.survey import stored_day, survey
from core.store import Dataset

DAYS_A_YEAR = {False: 261, True: 104}
MOST_DAYS = {False: 5, True: 2}
"""By whether it is the weekend: how many such days a year has, and how many are replayed."""
MOST_CELLS = 600_000
"""Steps times areas to replay for each kind of day, as far as whole days allow."""
SHORTEST_SECONDS = 4 * 3600


@dataclass(frozen=True)
class Year:
    """Energy in kWh, and money in whole units of the floor's currency, for `days_a_year` days.

    Attributes:
        saved_money: The electricity saved, at the floor's prices. Discomfort is no part of it.
        dark_hours: The hours for which a room is dark and occupied, beyond those of always-on lights.
        days: The replayed days. A kind of day of which there is none counts for nothing.
        unseen: Whether the models trained on none of them.
    """

    kwh: float
    always_on_kwh: float
    saved_money: float
    dark_hours: float
    days: tuple[str, ...]
    days_a_year: int
    unseen: bool

    @property
    def saved_kwh(self) -> float:
        return self.always_on_kwh - self.kwh


def year(
    dataset: Dataset,
    model: str = DEFAULT_MODEL,
    comfort: float = 1,
    alpha: float = DEFAULT_ALPHA,
    outages: bool = False,
) -> Year | None:
    """The mean of the latest unseen weekdays, and of weekend days, times their number in a year.

    None if the days are under four hours long, or the policy cannot replay them.
    """
    found = survey(dataset)
    steps = len(stored_day(dataset, found.default_day))
    affordable = max(MOST_CELLS // (steps * len(found.floor.areas)), 1)
    kinds = {kind: found.fairest(kind)[-min(most, affordable) :] for kind, most in MOST_DAYS.items()}
    weights = {day: DAYS_A_YEAR[kind] / len(days) for kind, days in kinds.items() for day in days}
    able = all(
        model != "oracle" or model in policies(found.floor, stored_day(dataset, day)) for day in weights
    )
    if not able or steps * found.floor.step_seconds < SHORTEST_SECONDS:
        return None

    def total(policy: str) -> np.ndarray:
        days = [outcome(dataset, day, policy, comfort, alpha, outages) for day in weights]
        sums = [(day.bill.kwh.sum(), day.bill.electricity.sum(), np.nansum(day.dark)) for day in days]
        return np.asarray(list(weights.values()) @ np.array(sums))

    (kwh, cents, dark) = total(model).tolist()
    (always_kwh, always_cents, always_dark) = total("always-on").tolist()
    return Year(
        kwh,
        always_kwh,
        saved_money=(always_cents - cents) / CENTS,
        dark_hours=(dark - always_dark) / 60,
        days=tuple(weights),
        days_a_year=round(sum(weights.values())),
        unseen=not set(weights) & set(found.training),
    )
