"""Each imported bill, held against the meter's readings and against its tariff."""

from typing import Any

import numpy as np
import pandas as pd

from core import meters
from core.arrays import Floats, Mask
from core.meters import Bills
from core.meters.remainders import LEAST_COVER
from core.store import Series
from core.store.series import spread_evenly
from core.tariffs.currencies import same_currency
from core.times import local_seconds
from core.usage.costs import Pricer
from core.usage.supply import Supply

TOLERANCE = 0.02
SMALLEST_DIFFERENCE = 1.0  # of a kWh, m³ or unit of money, which rounding explains
COLUMNS = ("meter", "building", "fuel", "first", "last", "billed", "metered", "cost", "by_tariff")
AGREES = "Agrees"
UNCHECKED = "Nothing to check it against"


def check_bills(supply: Supply, by_tariff: Floats, pricer: Pricer) -> list[tuple[Any, ...]]:
    """A row of COLUMNS for each of the supply's bills. `by_tariff` is its cost on each date, or NaN."""
    bills = supply.record.bills
    readings = supply.record.readings
    meter = supply.meter
    if not len(bills) or meter.direction != meters.DRAWN:
        return []
    quantity, seconds = _over(bills, readings, np.array([readings.value, readings.seconds]))
    metered = quantity * bills.seconds / np.where(seconds >= LEAST_COVER * bills.seconds, seconds, np.nan)
    by_tariff = np.where(_is_exact(supply, pricer), by_tariff, np.nan)
    midnights = supply.timeline.midnights
    days = Series(midnights[:-1], np.diff(midnights), by_tariff)
    cost, unpriced = _over(bills, days, np.array([np.nan_to_num(by_tariff), np.isnan(by_tariff)]))
    cost[(unpriced > 0.5) | (not same_currency(meter.currency, pricer.currency))] = np.nan
    first, last = (
        local_seconds(at, supply.timeline.timezone).astype("datetime64[s]").astype("datetime64[D]").tolist()
        for at in (bills.start, bills.end - 1)
    )
    figures = zip(first, last, bills.quantity, metered, bills.cost, cost, strict=True)
    return [(meter.Index, meter.building, meter.fuel, *each) for each in figures]


def checks_table(rows: list[tuple[Any, ...]]) -> pd.DataFrame:
    """COLUMNS, with `overcharge`, `disagrees` and a `verdict` in words; the largest disagreements first."""
    table = pd.DataFrame(rows, columns=list(COLUMNS)).astype(dict.fromkeys(COLUMNS[5:], float))
    wrong_quantity = _differs(table["billed"], table["metered"])
    wrong_cost = _differs(table["cost"], table["by_tariff"])
    overcharge = table["cost"] - table["by_tariff"]
    verdicts = {
        "Bills more than was metered": wrong_quantity & (table["billed"] > table["metered"]),
        "Bills less than was metered": wrong_quantity,
        "Costs more than the tariff": wrong_cost & (overcharge > 0),
        "Costs less than the tariff": wrong_cost,
        AGREES: table["metered"].notna() | overcharge.notna(),
    }
    table = table.assign(
        overcharge=overcharge,
        disagrees=wrong_quantity | wrong_cost,
        verdict=np.select(list(verdicts.values()), list(verdicts), UNCHECKED),
        size=overcharge.abs().where(wrong_quantity | wrong_cost),
    )
    return table.sort_values(["disagrees", "size", "last"], ascending=False, ignore_index=True).drop(
        columns="size"
    )


def _is_exact(supply: Supply, pricer: Pricer) -> Mask:
    """The dates for which enough is known to hold a bill to its tariff.

    Without hourly readings, a charge by the time of use is a guess. So is one for demand, unless a bill for
    that calendar month states it.
    """
    calendar = supply.timeline
    bills = supply.record.bills
    month_edges = calendar.midnights[np.append(calendar.first_days, -1)]
    has_hours = np.diff(np.searchsorted(supply.interval_readings.start, month_edges)) > 0
    stated = bills[bills.demand_kw > 0]
    has_demand = np.isin(month_edges[:-1], stated.start) & np.isin(month_edges[1:], stated.end)
    is_exact = np.ones(len(calendar.dates), bool)
    for tariff, days in pricer.tariffs_of(supply):
        if tariff.turns_on_time:
            is_enough = has_hours | (has_demand & (not tariff.has_times_of_use))
            is_exact[days] = is_enough[calendar.month_of_day[days]]
    return is_exact


def _differs(stated: pd.Series, expected: pd.Series) -> pd.Series:
    return (stated - expected).abs() > (TOLERANCE * expected.abs()).clip(lower=SMALLEST_DIFFERENCE)


def _over(bills: Bills, pieces: Series, amounts: Floats) -> Floats:
    """How much of each row of the pieces' amounts falls within each bill."""
    return spread_evenly(pieces, amounts, np.column_stack([bills.start, bills.end]).ravel())[:, ::2]
