"""What a unit will cost and emit in the months of a forecast."""

from datetime import date

import numpy as np
import pandas as pd

from core import meters, tariffs
from core.arrays import Dates, Floats, Ints, Mask
from core.tariffs.price_book import CARBON
from core.usage.ledger import Ledger, Measure, ratio
from core.usage.periods import ONE_DAY, Period, last_month_end, year_of
from core.usage.statements import Statement

SAME_PRICE = 0.03  # a change since the year before that is no new tariff


def steps_ahead(statement: Statement, months: Dates) -> Ints:
    """0 for the month after the record's last whole one."""
    return (months - np.datetime64(statement.accounts.extent.through + ONE_DAY, "M")).astype(np.int64)


def in_use(ledger: Ledger, through: date) -> Mask:
    """A column that says which rows were still in service at the end of the record."""
    last_span = ledger.spans(Period.months_to(through, 1))[-1:]
    days = ledger.get("days", last_span)
    is_new = ledger.monthly("days", Period.months_to(last_month_end(through), 2))[:, :1] == 0
    return (days > np.diff(ledger.edges)[last_span].astype(float) - 1) | ((days > 0) & is_new)


def _rates(statement: Statement, ledger: Ledger, measure: Measure, months: Dates) -> tuple[Floats, Floats]:
    """For a unit in each month: its own rate of last year or, for a price that has changed since, the latest.

    Also the latest fixed charges for a day.
    """
    known = Period.months_to(last_month_end(statement.accounts.extent.through), 13)
    use = ledger.monthly("use", known)
    fixed = ledger.monthly("fixed_cost", known) * (measure == "cost")
    amount = ledger.monthly(measure, known) - fixed
    rates = ratio(amount, use, otherwise=ratio(amount.sum(axis=1), use.sum(axis=1))[:, None])
    latest = rates[:, -1:]
    changed = (measure == "cost") & (np.abs(latest - rates[:, :1]) > SAME_PRICE * np.abs(latest))
    rates = np.where(changed, latest, rates[:, 1:])
    return rates[:, steps_ahead(statement, months) % 12], ratio(fixed, ledger.monthly("days", known))[:, -1:]


def kg_per_unit(statement: Statement, months: Dates) -> Floats:
    """kg of CO₂ for a unit: the year's stated factor or, for hourly factors and examples, last year's."""
    ledger = statement.ledger
    book = tariffs.book(statement.dataset)
    kinds, fuels = ledger.rows["fuel"].factorize()
    emits = not (statement.selection.meter and (ledger.rows["direction"] != meters.DRAWN).any())
    by_fuel = np.full((len(fuels), len(months)), np.nan)
    for kind, fuel in enumerate(fuels.tolist()):
        stated = book.kg_per_unit(fuel, year_of(months, 1))
        if stated is not None and not statement.dataset.tables(CARBON + fuel):
            by_fuel[kind] = stated * emits
    factors = by_fuel[kinds]
    if np.isnan(by_fuel).any():
        factors = np.where(np.isnan(factors), _rates(statement, ledger, "kg_co2", months)[0], factors)
    return factors


def daily_cost(statement: Statement, months: Dates, daily_use: Floats) -> Floats:
    """A day's. A building with a new tariff is priced meter by meter, by their shares of its use."""
    per_unit, per_day = _rates(statement, statement.ledger, "cost", months)
    cost = daily_use * per_unit + per_day
    if not (new := statement.accounts.new_prices):
        return cost
    through = statement.accounts.extent.through
    supplies = statement.supplies.where(in_use(statement.supplies, through)[:, 0])
    changing = np.flatnonzero(supplies.rows["meter"].isin(list(new)))
    if not len(changing):
        return cost
    per_unit, per_day = _rates(statement, supplies, "cost", months)
    per_day = np.repeat(per_day, len(months), axis=1)
    coming = np.array([new[meter] for meter in supplies.rows["meter"].iloc[changing].tolist()])
    share, *prices = coming[..., steps_ahead(statement, months).clip(0)].swapaxes(0, 1)
    for held, price in zip((per_unit, per_day), prices, strict=True):
        held[changing] += share * (price - held[changing])

    row = _keys(statement.ledger).get_indexer(_keys(supplies))
    year = Period.months_to(through)
    size = ratio(supplies.total("use", year), supplies.total("days", year))
    part = ratio(size, np.bincount(row, size)[row])
    by_meter = np.zeros(cost.shape)
    np.add.at(by_meter, row, part[:, None] * daily_use[row] * per_unit + per_day)
    cost[row[changing]] = by_meter[row[changing]]
    return cost


def _keys(ledger: Ledger) -> pd.MultiIndex:
    return pd.MultiIndex.from_frame(ledger.rows[["building", "fuel"]])
