"""A building's monthly bills under any tariff."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core import meters
from core.errors import InputError
from core.store import Dataset, Series
from core.tariffs import Tariff
from core.tariffs.currencies import check_currency, sign_of
from core.tariffs.examples import EXAMPLE_CURRENCY
from core.tariffs.pricing import PARTS, feed_in_income
from core.usage.costs import Pricer, cautions
from core.usage.periods import Period
from core.usage.selection import Selection, all_fuels, checked
from core.usage.supply import iter_supplies

COLUMNS = ["metered", "estimated", *PARTS, "feed_in", "total"]


@dataclass(frozen=True)
class Bill:
    months: pd.DataFrame  # `month` and COLUMNS; `feed_in` is a credit, and so negative
    currency: str
    cautions: list[str]


def bill(
    dataset: Dataset,
    building: str,
    tariff: Tariff,
    period: Period | None = None,
    prices: Series | None = None,
) -> Bill:
    """Each of the building's meters is billed as a supply of its own, with its gaps estimated.

    `prices` are hourly prices, for a tariff that is not stored.
    """
    dataset = all_fuels(dataset)
    checked(dataset, Selection(building=building))
    pricer = Pricer(dataset)
    table = meters.all_meters(dataset)
    check_currency(f"The tariff “{tariff.name}”", tariff.currency, pricer.currency)
    own = table[(table["building"] == building) & (table["fuel"] == tariff.fuel) & (table["parent"] == "")]
    if not own["counts"].any():
        raise InputError(f"“{building}” has no {tariff.fuel} meter for this tariff", "Choose another tariff")
    pieces = []
    said = []
    for supply in iter_supplies(dataset, own.index[own["direction"] != meters.GENERATED]):
        calendar = supply.timeline
        days = (supply.in_service > 0) & (period.holds(calendar.dates) if period else True)
        if supply.meter.counts:
            # Whole months are priced where they can be, so that a part of one has its share of that bill.
            found = pricer.charges(supply, tariff, days | pricer.priced_days(supply, tariff, prices), prices)
            daily = {
                "metered": calendar.per_day(supply.metered),
                "estimated": calendar.per_day(supply.estimated),
            }
            daily |= vars(found) | {"total": found.total}
            said += cautions(supply, tariff)
        else:
            daily = dict.fromkeys(("feed_in", "total"), 0 - feed_in_income(tariff, supply.load))
            if np.isnan(daily["total"][days]).any():
                said.append(f"“{tariff.name}” has no rate for what is fed in")
        pieces.append(
            pd.DataFrame(daily).assign(month=calendar.dates.astype("datetime64[M]").astype(str))[days]
        )
    months = pd.concat(pieces or [pd.DataFrame()]).reindex(columns=["month", *COLUMNS]).groupby("month").sum()
    if months.empty:
        raise InputError(f"“{building}” has no readings or bills in that period", "Choose other dates")
    currency = sign_of(pricer.currency or tariff.currency or EXAMPLE_CURRENCY)
    return Bill(months.reset_index(), currency, list(dict.fromkeys(said)))
