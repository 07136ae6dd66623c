"""What stands beside a reading: its status and, on a bill, its cost and demand."""

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from core.arrays import Floats, Mask
from core.ingest.meters import charges
from core.ingest.meters.channel import COST, DAYS, DEMAND, ESTIMATED, INVOICE, NOT_IMPORTED, Origin
from core.ingest.meters.claims import Claim, claim_of, fuel_in
from core.ingest.meters.intervals import SHORTEST_BILL
from core.ingest.meters.labels import is_names
from core.ingest.meters.money import Costs, amounts
from core.ingest.meters.options import WORDS
from core.ingest.numbers import read_numbers
from core.ingest.options import Options
from core.ingest.stamps import Stamps
from core.ingest.table import Column, Rows, Table, as_slice
from core.ingest.vocabulary import plain

Billed = dict[str, list[Column]]
"""The columns of a bill's cost, demand, days and invoice. Only costs are ever several."""


@dataclass
class Status:
    """Which rows the status columns call estimates, and which they call no readings at all."""

    estimated: Mask | None = None
    faulty: Mask | None = None
    columns: list[Column] = field(default_factory=list)


def read_statuses(table: Table, columns: Collection[Column]) -> dict[Column, Status]:
    """For each column of readings: by the status beside it if several have one, or else by all."""
    found = {c for c in table.find("status", WORDS) if c.sample and is_names(c) and len(c.labels[1]) < 40}
    following = {column: after for column, after in pairwise(table.columns) if after in found}
    own = {column: _status([following[column]]) for column in columns if column in following}
    return dict.fromkeys(columns, Status()) | own if len(own) > 1 else dict.fromkeys(columns, _status(found))


def _status(columns: Collection[Column]) -> Status:
    status = Status()
    for flags in columns:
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


def doubt_credits(table: Table, claims: dict[Column, Claim]) -> None:
    """Credit notes under their own dates would pass for readings, and their money be dropped."""
    costs = charges.cost_columns(table, [])
    if not costs or any(claim.direction for claim in claims.values()):
        return
    if all(amount.startswith("-") for amount in amounts(costs[0]).sample):
        cause = "Its rows look like credit notes. To net them, give each the first and last day of its bill."
        table.options.ask("credit notes", cause, {"readings": "They are readings"}, file=table.name)


def demand_columns(claims: dict[Column, Claim]) -> list[Column]:
    """Those that hold the demand if the rows are bills: power, or `Demand` beside a column of use."""
    has_use = any(
        claim.is_quantity and not (claim.says_power or claim.not_energy) for claim in claims.values()
    )
    return [
        column
        for column, claim in claims.items()
        if (claim.unit and claim.unit.quantity == "power")
        or (has_use and not (claim.unit or claim.is_given) and plain(column.heading).endswith("demand"))
    ]


def is_peak(column: Column) -> bool:
    words = set(plain(column.heading).split())
    return bool(words & {"demand", "peak", "max", "maximum"} and not words & {"mean", "average", "avg"})


def bill_columns(table: Table, claims: dict[Column, Claim], others: list[Column]) -> dict[Column, Billed]:
    """For each column of billed quantities, the columns beside it."""
    demands = demand_columns(claims)
    others = [c for c in others if c.sample and not table.given_role(c)]
    costs = charges.cost_columns(table, others)
    days = [c for c in others if WORDS.mentions(c.heading, "days") and _may_be_lengths(c)]
    invoices = [c for c in others if WORDS.mentions(c.heading, "invoice") and c not in costs and is_names(c)]
    billed = {c: claim for c, claim in claims.items() if c not in demands and not claim.direction}
    is_one_meter = len({(claim.fuel, claim.subject) for claim in billed.values()}) == 1
    found: dict[Column, Billed] = {}
    for column, claim in billed.items():
        own_costs = [c for c in costs if is_one_meter or _is_about(c, claim, COST)]
        own_demands = [c for c in demands if is_one_meter or _is_about(c, claim, DEMAND)]
        if claim.fuel:
            own_demands.sort(
                key=lambda c: fuel_in(c.heading) != claim.fuel and not claim_of(c.heading).is_total
            )
        beside = {DAYS: days[:1], INVOICE: invoices[:1], DEMAND: own_demands[:1]}
        beside[COST] = charges.of_the_bill(table, own_costs, claim.fuel)
        found[column] = {kind: columns for kind, columns in beside.items() if columns}
    return found


@dataclass(frozen=True)
class Beside:
    """For each row of a column of readings: its cost, its demand in kW, and so on."""

    values: dict[str, Floats]
    costs: Costs | None

    @classmethod
    def read(cls, table: Table, billed: Billed, status: Status) -> "Beside":
        first = {kind: columns[0] for kind, columns in billed.items()}
        values = {kind: read_numbers(table, first[kind]) for kind in (DEMAND, DAYS) if kind in first}
        if INVOICE in first:
            values[INVOICE] = np.where(first[INVOICE].filled, first[INVOICE].labels[0], np.nan)
        if DEMAND in first and (unit := claim_of(first[DEMAND].heading).unit):
            values[DEMAND] = values[DEMAND] * unit.factor
        if status.estimated is not None:
            values[ESTIMATED] = status.estimated.astype(float)
        return cls(values, Costs.read(table, billed[COST]) if COST in billed else None)

    def of(self, rows: Rows, origin: Origin, options: Options) -> tuple[dict[str, Floats], str]:
        """Of one meter's rows, with their currency."""
        values = {kind: own[as_slice(rows)] for kind, own in self.values.items()}
        if self.costs is None:
            return values, ""
        values[COST], currency = self.costs.of(rows, origin, options)
        return values, currency


def without_faults(table: Table, column: Column, values: Floats, status: Status) -> Floats:
    for flags in status.columns:
        table.use(flags, "status")
    if status.faulty is None:
        return values
    why = "The status of these rows says that the meter was not working."
    table.account(column, NOT_IMPORTED, why, np.where(status.faulty, values, np.nan))
    return np.where(status.faulty, np.nan, values)


def _may_be_lengths(column: Column) -> bool:
    return "degree" not in plain(column.heading) and all(
        text.removesuffix(".0").isdecimal() for text in column.sample
    )


def _is_about(column: Column, claim: Claim, kind: str) -> bool:
    fuel = fuel_in(column.heading) or ("electricity" if kind == DEMAND else None)
    if WORDS.mentions(column.heading, "sewage"):
        fuel = "water"
    names_it = bool(claim.subject) and claim_of(column.heading).subject.startswith(claim.subject)
    return names_it or (not claim.subject and fuel == (claim.fuel or "electricity"))
