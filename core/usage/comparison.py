"""From the year before to this period, step by step. See docs/methods/usage.md."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from core.arrays import Floats, Ints
from core.meters.service import MATERIAL
from core.usage.ledger import Ledger, Measure, ratio
from core.usage.periods import Period
from core.usage.statements import Statement, remembered

STEPS = ("left", "joined", "weather", "price", "rest")
# Each change as the steps that make it, over the steps that it is a share of.
SHARES = {
    "change": (STEPS, ("before",)),
    "like_for_like": (("weather", "price", "rest"), ("before", "left")),
    "weather_adjusted": (("price", "rest"), ("before", "left", "weather")),
}
FEWEST_TO_SINGLE_OUT = 3  # buildings
SMALL = 0.02  # a change that is not worth explaining


@dataclass(frozen=True)
class Bridge:
    """`before` and the STEPS add up to `now`, in each row and in total.

    Its `shares` are the SHARES; NaN where there is nothing to compare with.
    """

    period: Period | None  # the part of the statement's whose year before is on record
    rows: dict[str, Floats]  # `before`, the STEPS and `now`, for each row of the statement's ledger

    @property
    def total(self) -> dict[str, float]:
        return {step: float(values.sum()) for step, values in self.rows.items()}

    @property
    def shares(self) -> dict[str, float]:
        return {name: float(share) for name, share in _shares(self.total).items()}

    @property
    def shares_by_row(self) -> dict[str, Floats]:
        return _shares(self.rows)


@remembered
def bridge(statement: Statement, measure: Measure) -> Bridge:
    """The steps of a measure. For cost, `price` is the change of tariffs; for carbon, of emission factors."""
    ledger = statement.ledger
    period = statement.compared
    now = np.empty(0, np.int64)
    if period:  # with the empty span that stands for 29 February, which the year before may have had
        now = np.flatnonzero((ledger.edges[1:] > period.edges[0]) & (ledger.edges[1:] <= period.edges[1]))
    before = now - ledger.per_year
    kept_before, kept_now = _shares_in_both(ledger, before, now)
    amount_before, amount_now = (ledger.get(measure, spans) for spans in (before, now))
    price = np.zeros_like(amount_now)
    rate_before: Floats | float = 1.0
    if measure != "use":
        fixed_before, fixed_now = (ledger.get("fixed_cost", at) * (measure == "cost") for at in (before, now))
        use_now = ledger.get("use", now)
        rate_now = ratio(amount_now - fixed_now, use_now)
        rate_before = ratio(amount_before - fixed_before, ledger.get("use", before), otherwise=rate_now)
        price = ((rate_now - rate_before) * use_now + fixed_now) * kept_now - fixed_before * kept_before
    cells = {
        "before": amount_before,
        "left": amount_before * (kept_before - 1),
        "joined": amount_now * (1 - kept_now),
        "weather": ledger.get("weather_ahead", before) * kept_before * rate_before,
        "price": price,
    }
    sums = {step: values.sum(axis=1) for step, values in cells.items()}
    total = amount_now.sum(axis=1)
    return Bridge(period, sums | {"rest": total - sum(sums.values()), "now": total})


def drivers(statement: Statement, measure: Measure) -> pd.DataFrame:
    """Each building's steps and their sum, `change`, indexed by id; the largest rise or fall first."""
    steps = pd.DataFrame(bridge(statement, measure).rows)
    table = steps.groupby(statement.ledger.rows["building"].to_numpy(), sort=False).sum()
    table["change"] = table["now"] - table["before"]
    return table.iloc[np.argsort(-table["change"].abs().to_numpy(), kind="stable")]


@remembered
def main_driver(statement: Statement, measure: Measure) -> tuple[str, float] | None:
    """The building that alone makes most of the like-for-like change, and that change without it.

    None if it takes several, if the change is small, or if there are too few buildings to be surprised.
    """
    found = bridge(statement, measure)
    codes, buildings = pd.factorize(statement.ledger.rows["building"])
    steps = {step: np.bincount(codes, values) for step, values in found.rows.items()}
    share = found.shares["like_for_like"]
    if np.isfinite(_shares(steps)["like_for_like"]).sum() < FEWEST_TO_SINGLE_OUT or not abs(share) >= SMALL:
        return None
    moved = np.sum([steps[step] for step in SHARES["like_for_like"][0]], axis=0)
    largest = int(np.argmax(moved * np.sign(share)))
    others = {step: values.sum() - values[largest] for step, values in steps.items()}
    without = float(_shares(others)["like_for_like"])
    return (buildings[largest], without) if without / share < 0.5 else None


def _shares_in_both(ledger: Ledger, before: Ints, now: Ints) -> tuple[Floats, Floats]:
    """Of each row's days in service in each span, the share on which it also served in the other year.

    A building that lacks a supply in one of the two is not like for like at all.
    """
    lengths = np.diff(ledger.edges).astype(float)
    earlier, later = (ratio(ledger.get("days", spans), lengths[spans]) for spans in (before, now))
    earlier = np.where(lengths[before] > 0, earlier, later)  # a leap day is like for like
    later = np.where(lengths[now] > 0, later, earlier)
    short_before, short_now = (
        ratio(ledger.get("days_short", spans), ledger.get("days", spans)) for spans in (before, now)
    )
    is_leap_day = lengths[before] * lengths[now] == 0
    in_both = np.minimum(earlier, later) * (is_leap_day | (np.abs(short_now - short_before) <= MATERIAL))
    return ratio(in_both, earlier), ratio(in_both, later)


def _shares(steps: Mapping[str, Any]) -> dict[str, Floats]:
    def share(parts: tuple[str, ...], wholes: tuple[str, ...]) -> Floats:
        part, whole = (np.sum([steps[step] for step in each], axis=0) for each in (parts, wholes))
        return ratio(part, whole * (whole > 1e-6), otherwise=np.nan)

    return {name: share(*terms) for name, terms in SHARES.items()}
