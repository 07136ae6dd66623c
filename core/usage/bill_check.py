"""Each imported bill, held against the meter's readings and against its tariff."""

from typing import Any

import numpy as np
import pandas as pd

from core import meters
from core.arrays import Floats
from core.meters import Bills
from core.store import Series
from core.tariffs.currencies import same_currency
from core.tariffs.load import spread
from core.times import local_seconds
from core.usage.supply import Supply

TOLERANCE = 0.02
SMALLEST_DIFFERENCE = 1.0  # of a kWh, m³ or unit of money, which rounding explains
LEAST_COVER = 0.95  # of a bill's period, by readings
COLUMNS = ("meter", "building", "fuel", "first", "last", "billed", "metered", "cost", "by_tariff")
AGREES = "Agrees"
UNCHECKED = "Nothing to check it against"


def check_bills(supply: Supply, by_tariff: Floats, currency: str) -> list[tuple[Any, ...]]:
    """A row of COLUMNS for each of the supply's bills. `by_tariff` is its cost on each date, or NaN."""
    bills = supply.record.bills
    readings = supply.record.readings
    meter = supply.meter
    if not len(bills) or meter.direction != meters.DRAWN:
        return []
    quantity, seconds = _over(bills, readings, np.array([readings.value, readings.seconds]))
    metered = quantity * bills.seconds / np.where(seconds >= LEAST_COVER * bills.seconds, seconds, np.nan)
    midnights = supply.timeline.midnights
    days = Series(midnights[:-1], np.diff(midnights), by_tariff)
    cost, unpriced = _over(bills, days, np.array([np.nan_to_num(by_tariff), np.isnan(by_tariff)]))
    cost[(unpriced > 0.5) | (not same_currency(meter.currency, currency))] = np.nan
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


def _differs(stated: pd.Series, expected: pd.Series) -> pd.Series:
    return (stated - expected).abs() > (TOLERANCE * expected.abs()).clip(lower=SMALLEST_DIFFERENCE)


def _over(bills: Bills, pieces: Series, amounts: Floats) -> Floats:
    """How much of each row of the pieces' amounts falls within each bill."""
    return spread(pieces, amounts, np.column_stack([bills.start, bills.end]).ravel())[:, ::2]
