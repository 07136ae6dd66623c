"""From the year before to this period, step by step. See docs/methods/usage.md."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.arrays import Floats
from core.usage.ledger import Ledger, Measure, ratio
from core.usage.periods import Period

STEPS = ("left", "joined", "weather", "price", "rest")
LEAST_OVERLAP = 0.5  # of the period's days, for the year before to be worth comparing with


@dataclass(frozen=True)
class Bridge:
    """`before` and the STEPS add up to `now`, in each row of the ledger."""

    rows: pd.DataFrame  # the ledger's `building` and `fuel`, `before`, the STEPS and `now`
    total: dict[str, float]
    comparable: bool  # whether the record reaches far enough back

    @property
    def change(self) -> float:
        """As a share of the year before, like the next two; NaN where there is nothing to compare with."""
        return self._share(self.total["now"] - self.total["before"], self.total["before"] * self.comparable)

    @property
    def like_for_like(self) -> float:
        """Of the buildings and days that are in both periods."""
        return self._share(self.total["weather"] + self.total["price"] + self.total["rest"], self._kept)

    @property
    def weather_adjusted(self) -> float:
        """Like for like, had the year before had this period's weather."""
        return self._share(self.total["price"] + self.total["rest"], self._kept + self.total["weather"])

    @property
    def _kept(self) -> float:
        return self.total["before"] + self.total["left"]

    @staticmethod
    def _share(part: float, whole: float) -> float:
        return part / whole if whole > 1e-9 else np.nan


def bridge(ledger: Ledger, period: Period, measure: Measure) -> Bridge:
    """The steps of a measure. For cost, `price` is the change of tariffs; for carbon, of emission factors."""
    # With the empty span that stands for 29 February, which the year before may have had.
    now = np.flatnonzero((ledger.edges[1:] > period.edges[0]) & (ledger.edges[1:] <= period.edges[1]))
    before = now - ledger.per_year
    lengths = np.diff(ledger.edges).astype(float)
    served = [ratio(ledger.get("days", spans), lengths[spans.clip(0)]) for spans in (before, now)]
    for one, other, spans in ((0, 1, before), (1, 0, now)):
        leap_day = (lengths[spans.clip(0)] == 0) & (spans >= 0)
        served[one][:, leap_day] = served[other][:, leap_day]
    in_both = np.minimum(*served)
    kept_before, kept_now = (ratio(in_both, each) for each in served)
    amount_before, amount_now = ledger.get(measure, before), ledger.get(measure, now)

    price = np.zeros_like(amount_now)
    rate_before: Floats | float = 1.0
    if measure != "use":
        fixed_before, fixed_now = (
            ledger.get("fixed_cost", spans) * (measure == "cost") for spans in (before, now)
        )
        use_before, use_now = ledger.get("use", before), ledger.get("use", now)
        rate_now = ratio(amount_now - fixed_now, use_now)
        rate_before = ratio(amount_before - fixed_before, use_before, otherwise=rate_now)
        price = (
            (rate_now - rate_before) * use_now * kept_now + fixed_now * kept_now - fixed_before * kept_before
        )
    cells = {
        "before": amount_before,
        "left": amount_before * (kept_before - 1),
        "joined": amount_now * (1 - kept_now),
        "weather": ledger.get("weather_ahead", before) * kept_before * rate_before,
        "price": price,
    }
    sums = {step: values.sum(axis=1) for step, values in cells.items()}
    sums |= {"rest": amount_now.sum(axis=1) - sum(sums.values()), "now": amount_now.sum(axis=1)}
    days_before, days_now = (each.max(axis=0, initial=0) @ lengths[now] for each in served)
    return Bridge(
        pd.DataFrame({"building": ledger.rows["building"], "fuel": ledger.rows["fuel"], **sums}),
        {step: float(values.sum()) for step, values in sums.items()},
        bool(days_before >= LEAST_OVERLAP * days_now > 0),
    )
