"""Which of a table's columns of money make up a bill."""

import re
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
_WITH_TAX = re.compile(r"\b(?:inc|ex)(?:l|cl|luding|cluding)? (?:vat|tax|gst)\b")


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
    given = [column for column in offered if table.given_role(column)]
    charges = given or _charges(offered, fuel)
    if len(charges) < 2:
        return charges
    costs = {column: Costs.read(table, [column]) for column in charges}
    sums = {column: float(np.nansum(own.amount, where=table.usable)) for column, own in costs.items()}
    ranked = sorted((column for column in charges if sums[column]), key=lambda column: -abs(sums[column]))
    if len(ranked) < 2:
        return ranked or charges[:1]
    largest, *rest = (np.nan_to_num(costs[column].amount[table.usable]) for column in ranked)
    currencies = {currency for own in costs.values() for currency in own.currency} - {""}
    is_alike = len(currencies) < 2
    if is_alike and (all(map(_is_whole, ranked)) or _is_sum(largest, rest)):
        return ranked[:1]
    in_all = " ".join([*currencies, "in all"]) if is_alike else "in all"
    choices = {column.heading: f"Only “{column.heading}” ({sums[column]:,.0f} {in_all})" for column in ranked}
    if is_alike and len({fuel_in(column.heading) for column in ranked} - {None}) < 2:
        choices["add"] = f"Add them ({sum(sums.values()):,.0f} {in_all})"
    topic = f"charges with {min(plain(column.heading) for column in charges)}"  # Whatever their order.
    cause = "Its bills have several columns of cost, and none is their sum."
    answer = table.options.ask(topic, cause, choices, likely="add", file=table.name)
    return [column for column in ranked if answer in ("add", column.heading)]


def _charges(offered: list[Column], fuel: str | None) -> list[Column]:
    """Those that their headings leave in the running."""
    if fuel:
        offered = [column for column in offered if fuel_in(column.heading) in (None, fuel)] or offered
    if wholes := list(filter(_is_whole, offered)):
        return wholes
    if all(WORDS.mentions(c.heading, "part_of_cost") and not claim_of(c.heading).is_total for c in offered):
        return []
    if any(map(_is_bare, offered)):  # Portfolio Manager's cost includes its demand cost.
        return [column for column in offered if "demand" not in plain(column.heading)]
    return offered


def _is_price(column: Column) -> bool:
    heading = column.heading
    is_rate = WORDS.mentions(heading, "price") and not claim_of(heading).is_total
    return is_rate or "/" in heading or WORDS.role(heading) == "other"


def _is_whole(column: Column) -> bool:
    """`Total cost incl. VAT` is, and `Total water cost` may be one charge of several."""
    is_total = claim_of(column.heading).is_total or WORDS.mentions(column.heading, "whole_bill")
    return is_total and _is_bare(column)


def _is_bare(column: Column) -> bool:
    """Headed `Cost ($)` or the like, without saying of what."""
    words = _WITH_TAX.sub("", plain(column.heading)).split()
    return all(
        WORDS.role(word) == "cost" or claim_of(word).is_total or WORDS.mentions(word, "about_bill")
        for word in words
    )


def _is_sum(whole: Floats, parts: list[Floats]) -> bool:
    """Of two or more of the parts, each rounded to a cent. One equal part may be a charge of its own."""
    parts = parts[:_MOST_PARTS]
    subsets = (some for count in range(2, len(parts) + 1) for some in combinations(parts, count))
    return any(np.allclose(whole, sum(some), rtol=0, atol=0.011 * len(some)) for some in subsets)
