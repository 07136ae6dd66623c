"""What stands beside a reading: its status and, on a bill, its cost and demand."""

import re
from dataclasses import dataclass, field

import numpy as np

from core.arrays import Floats, Mask
from core.ingest.meters.channel import COST, DEMAND
from core.ingest.meters.claims import Claim, claim_of, fuel_in
from core.ingest.meters.intervals import SHORTEST_BILL
from core.ingest.meters.labels import is_names
from core.ingest.meters.options import WORDS
from core.ingest.numbers import is_numeric, read_numbers
from core.ingest.stamps import Stamps
from core.ingest.table import Column, Rows, Table

_CURRENCIES = {"€": "EUR", "£": "GBP", "EUR": "EUR", "GBP": "GBP", "USD": "USD", "AUD": "AUD", "$": "USD"}


@dataclass
class Status:
    """Which rows the status columns call estimates, and which they call no readings at all."""

    estimated: Mask | None = None
    faulty: Mask | None = None
    columns: list[Column] = field(default_factory=list)


def read_status(table: Table, column: Column) -> Status:
    """By the status columns that follow this column of readings, or else by all of them."""
    found = [c for c in table.find("status", WORDS) if c.sample and is_names(c) and len(c.labels[1]) < 40]
    after = table.columns[table.columns.index(column) + 1 :][:1] if found else []
    status = Status()
    for flags in [c for c in found if c in after] if len(found) > 1 and set(after) & set(found) else found:
        codes, texts = flags.labels
        asks = WORDS.mentions(flags.heading, "estimate") or "estimation" in flags.heading.lower()
        estimates = [WORDS.mentions(t, "estimate") or (asks and WORDS.mentions(t, "yes")) for t in texts]
        faults = [WORDS.mentions(text, "fault") for text in texts]
        status.estimated = _either(status.estimated, estimates, codes)
        status.faulty = _either(status.faulty, faults, codes)
        status.columns += [flags] * (any(estimates) or any(faults))
    return status


def _either(rows: Mask | None, by_text: list[bool], codes: Rows) -> Mask | None:
    if not any(by_text):
        return rows
    found = np.array(by_text)[codes]
    return found if rows is None else found | rows


def holds_bills(stamps: Stamps, rows: Rows) -> bool:
    """Whether these rows of one meter are each a week or longer."""
    stamps = stamps[rows[:200]]
    spans = np.diff(np.unique(stamps.wall)) if stamps.length is None else stamps.length
    return bool(len(spans) and np.median(spans) >= SHORTEST_BILL)


def bill_columns(
    table: Table, claims: dict[Column, Claim], others: list[Column]
) -> dict[Column, dict[str, Column]]:
    """For each column of billed quantities, the columns of its cost and its demand."""
    demands = [c for c, claim in claims.items() if claim.unit and claim.unit.quantity == "power"]
    costs = table.find("cost", WORDS) + [c for c in others if re.search("[$€£]", c.heading + c.sample[0])]
    costs = [c for c in costs if c.sample and is_numeric(c) and not _is_part_of_cost(table, c)]
    costs.sort(key=lambda column: not claim_of(column.heading).is_total)
    billed = {c: claim for c, claim in claims.items() if c not in demands and not claim.direction}
    is_one_meter = len({(claim.fuel, claim.subject) for claim in billed.values()}) == 1
    found: dict[Column, dict[str, Column]] = {}
    for column, claim in billed.items():
        found[column] = {}
        for kind, offered in ((COST, costs), (DEMAND, demands)):
            own = [c for c in offered if is_one_meter or _is_about(c, claim, kind)]
            found[column] |= {kind: own[0]} if own else {}
    return found


def read_extra(table: Table, column: Column, kind: str) -> Floats:
    """Costs as they are written, and demands in kW."""
    unit = claim_of(column.heading).unit
    return read_numbers(table, column) * (unit.factor if unit and kind == DEMAND else 1)


def currency_of(column: Column) -> str:
    written = f"{column.heading} {column.sample[0]}".upper()
    return next((code for sign, code in _CURRENCIES.items() if sign in written), "")


def _is_part_of_cost(table: Table, column: Column) -> bool:
    is_price = "/" in column.heading or WORDS.role(column.heading) == "other"
    is_part = WORDS.mentions(column.heading, "part_of_cost") and not claim_of(column.heading).is_total
    return (is_price or is_part) and not table.given_role(column)


def _is_about(column: Column, claim: Claim, kind: str) -> bool:
    fuel = fuel_in(column.heading) or ("electricity" if kind == DEMAND else None)
    names_it = bool(claim.subject) and claim_of(column.heading).subject.startswith(claim.subject)
    return names_it or (not claim.subject and fuel == (claim.fuel or "electricity"))
