"""What a meter will pay on tariffs that its last whole month does not show, for the forecast."""

from dataclasses import replace
from datetime import date
from typing import NamedTuple

import numpy as np

from core import meters
from core.arrays import Floats
from core.tariffs.load import midnights, timeline
from core.times import DAY
from core.usage.costs import Pricer
from core.usage.ledger import ratio
from core.usage.periods import Period, last_month_end
from core.usage.supply import Supply

MONTHS_AHEAD = 24
WEEK = 7 * DAY


class NewPrices(NamedTuple):
    """For each of the MONTHS_AHEAD that follow the record's last whole month."""

    share: Floats  # of its days still to come that are on a new tariff
    per_unit: Floats
    per_day: Floats


def new_prices(supply: Supply, pricer: Pricer, through: date) -> NewPrices | None:
    """The meter's last 52 weeks are repeated, and billed. None if it has no new tariff."""
    latest = Period.months_to(last_month_end(through), 1)
    if pricer.book.last_change <= latest.first or supply.meter.direction != meters.DRAWN:
        return None
    month = np.datetime64(latest.first, "M")
    past = supply.timeline
    calendar = timeline(past.timezone, past.country, month - 11, month + MONTHS_AHEAD, past.step)
    future = replace(supply, timeline=calendar, in_service=np.ones(len(calendar.dates)))
    ahead = calendar.dates > np.datetime64(through)
    new = [days for _, days in pricer.tariffs_of(future) if not days[latest.holds(calendar.dates)].all()]
    if not (is_new := ahead & np.any(new, axis=0)).any():
        return None
    use = _repeated(supply, through, calendar.starts)
    future = replace(future, metered=use, estimated=np.zeros(len(use)), in_service=is_new.astype(float))
    total, fixed, _ = pricer.by_tariff(future)
    priced = np.isfinite(total)
    days, days_ahead, quantity, variable, standing = (
        calendar.per_month(daily)[-MONTHS_AHEAD:]
        for daily in (priced, ahead, calendar.per_day(use) * priced, np.nan_to_num(total - fixed), fixed)
    )
    per_unit = ratio(variable, quantity, otherwise=ratio(variable.sum(), quantity.sum()))
    return NewPrices(ratio(days, days_ahead), per_unit, ratio(standing, days))


def _repeated(supply: Supply, through: date, starts: np.ndarray) -> Floats:
    """Its use at these times, if its latest whole weeks in service, up to 52, came round again and again."""
    past = supply.timeline
    served = np.flatnonzero(supply.in_service)
    reached = midnights(Period(through, through).edges, past.timezone)[1]
    end = min(past.midnights[served[-1] + 1], reached)
    length = np.clip((end - past.midnights[served[0]]) // WEEK, 1, 52) * WEEK
    source = end - length + (starts - end) % length
    return supply.load.quantity[((source - past.starts[0]) // past.step).clip(0)]
