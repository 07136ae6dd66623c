"""Which of a table's columns of money make up a bill."""

from itertools import combinations

import numpy as np

from core.arrays import Floats
from core.ingest.meters.claims import claim_of, fuel_in
from core.ingest.meters.money import Costs, amounts, is_money
from core.ingest.meters.options import WORDS
from core.ingest.numbers import is_numeric
from core.ingest.table import Column, Table
from core.ingest.vocabulary import plain

_MOST_PARTS = 10  # Every subset of them is tried.
_TAX_FACTORS = (1, 1.3)


def cost_columns(table: Table, others: list[Column]) -> list[Column]:
    """Those of amounts of money, without the prices."""
    found = table.find("cost", WORDS) + [column for column in others if is_money(table, column)]
    return [
        column
        for column in dict.fromkeys(found)
        if column.sample
        and is_numeric(amounts(column))
        and (table.given_role(column) or not _is_price(column))
    ]


def of_the_bill(table: Table, offered: list[Column], fuel: str | None) -> list[Column]:
    """The one column that holds the whole bill, or the several that add up to it."""
    if fuel:
        offered = [column for column in offered if fuel_in(column.heading) in (None, fuel)] or offered
    if all(_is_extra(column) and not table.given_role(column) for column in offered):
        return []
    if any(map(_is_bare, offered)):  # Portfolio Manager's cost includes its demand cost.
        offered = [column for column in offered if "demand" not in plain(column.heading)]
    given = [column for column in offered if table.given_role(column)]
    totals = [column for column in offered if _is_total(column)]
    if len(wholes := given or totals or offered) == 1:
        return wholes
    topic = f"charges with {min(plain(column.heading) for column in wholes)}"  # Whatever their order.
    costs = {column: Costs.read(table, [column]) for column in offered}
    sums = {column: float(np.nansum(own.amount, where=table.usable)) for column, own in costs.items()}
    ranked = sorted(offered, key=lambda column: -abs(sums[column]))
    largest, *rest = (np.nan_to_num(costs[column].amount[table.usable]) for column in ranked)
    wholes = [column for column in ranked if column in wholes and sums[column]]
    if len(wholes) < 2:
        return wholes or ranked[:1]
    is_alike = len({currency for own in costs.values() for currency in own.currency} - {""}) < 2
    if is_alike and (_is_sum(largest, rest) or (len(totals) > 1 and _is_taxed(largest, rest[0]))):
        return ranked[:1]
    choices = {column.heading: f"Only “{column.heading}” ({sums[column]:,.0f} in all)" for column in wholes}
    if is_alike and len({fuel_in(column.heading) for column in wholes} - {None}) < 2:
        choices["add"] = f"Add them ({sum(sums[column] for column in wholes):,.0f} in all)"
    cause = "Its bills have several columns of cost, and none is their sum."
    answer = table.options.ask(topic, cause, choices, likely="add", file=table.name)
    return [column for column in wholes if answer in ("add", column.heading)]


def _is_price(column: Column) -> bool:
    heading = column.heading
    is_rate = WORDS.mentions(heading, "price") and not _is_total(column)
    return is_rate or "/" in heading or WORDS.role(heading) == "other"


def _is_extra(column: Column) -> bool:
    """Such as a standing charge, which alone is no bill."""
    return WORDS.mentions(column.heading, "part_of_cost") and not _is_total(column)


def _is_total(column: Column) -> bool:
    return claim_of(column.heading).is_total or WORDS.mentions(column.heading, "whole_bill")


def _is_bare(column: Column) -> bool:
    """Headed `Cost ($)` or the like, without saying of what."""
    words = plain(column.heading).split()
    return bool(words) and all(WORDS.role(word) == "cost" for word in words)


def _is_sum(whole: Floats, parts: list[Floats]) -> bool:
    """Of some of the parts, each rounded to a cent. A copy is a sum of one."""
    subsets = (some for count in range(_MOST_PARTS) for some in combinations(parts[:_MOST_PARTS], count + 1))
    return any(np.allclose(whole, sum(some), rtol=0, atol=0.011 * len(some)) for some in subsets)


def _is_taxed(gross: Floats, net: Floats) -> bool:
    factors = gross[net != 0] / net[net != 0]
    return bool(np.ptp(factors) < 0.01 and _TAX_FACTORS[0] <= factors.mean() <= _TAX_FACTORS[1])
