"""Which columns of a meter table may hold readings, and why the other numbers do not."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd

from core.ingest.meters.claims import NET, Claim, claim_of, unit_in_cell, unit_of
from core.ingest.meters.extras import demand_columns, holds_bills
from core.ingest.meters.labels import Labels, is_names
from core.ingest.meters.options import WORDS
from core.ingest.numbers import counts_rows, is_numeric
from core.ingest.stamps import Stamps
from core.ingest.table import Column, Table
from core.ingest.time_columns import may_be_a_code
from core.ingest.vocabulary import plain, unbracketed
from core.ingest.wording import listed
from core.meters.fuels import DRAWN, ELECTRICITY, FED_IN, GENERATED

_MOST_COLUMNS = 12
"""In a wider table, a column that hardly changes is a meter that is stuck."""
_GIVEN = {"value": None, "register": None, "export": FED_IN, "generation": GENERATED}


def value_columns(
    table: Table, free: list[Column], labels: Labels, stamps: Stamps
) -> tuple[dict[Column, Claim], dict[Column, str]]:
    """What each possible column of readings claims to be, and why each other column of numbers is none."""
    roles = labels.roles
    numeric = [c for c in free if c not in roles and (is_numeric(c) or table.given_role(c) in _GIVEN)]
    claims = {column: _claim(table, column) for column in numeric}
    reasons: dict[Column, str] = {}

    def leave_out(found: dict[Column, str]) -> None:
        for column, reason in found.items():
            if reason:
                reasons[column] = reason
                del claims[column]

    demands = _demands(table, claims, labels, stamps)
    anchor = _anchor(claims, labels, demands)
    if not anchor and not labels.meter:
        claims |= _named_like_other_things(table, claims)
    leave_out({c: _no_readings(table, c, claim, len(numeric) == 1) for c, claim in claims.items()})
    if len(claims) > 1:
        leave_out(
            {c: "It is a part of the date." for c in _unsure(claims) if _is_of_calendar(table, c, stamps)}
        )
    if anchor := _anchor(claims, labels, demands):
        leave_out({c: _beside(anchor, c, claims, labels) for c in claims if c not in (anchor, *demands)})
    codes = [c for c in _unsure(claims) if len(claims) <= _MOST_COLUMNS and _hardly_changes(c, claims)]
    is_evident = anchor or labels.meter or not table.has_header
    if codes and (is_evident or _are_none(table, codes, "hardly change, and name no unit")):
        leave_out(dict.fromkeys(codes, "It hardly changes, and names no unit."))
    planned = [
        c for c, claim in claims.items() if WORDS.mentions(c.heading, "not_metered") and not claim.is_given
    ]
    if 0 < len(planned) < len(claims) and _are_none(
        table, planned, "may not have been metered at these times"
    ):
        leave_out(dict.fromkeys(planned, "Left out, as asked."))
    return claims, reasons


def _claim(table: Table, column: Column) -> Claim:
    claim = Claim() if _is_unnamed(column) else claim_of(column.heading)
    in_cells = next(filter(None, map(unit_of, column.sample[:3])), None)
    claim |= Claim(unit=in_cells, not_energy=bool(in_cells and in_cells.quantity == "other"))
    if (role := table.given_role(column)) not in _GIVEN:
        return claim
    return Claim(
        claim.subject,
        claim.fuel,
        _GIVEN[role],
        unit=None if claim.not_energy else claim.unit,
        is_quantity=claim.is_quantity,
        is_tariff=True,
        is_register=role == "register",
        is_given=True,
    )


def _unsure(claims: dict[Column, Claim]) -> list[Column]:
    return [c for c, claim in claims.items() if not (claim.unit or claim.is_quantity or claim.is_given)]


def _named_like_other_things(table: Table, claims: dict[Column, Claim]) -> dict[Column, Claim]:
    """Among buildings, `Outdoor temperature` is none, but `Charge Point 2` and `Days Inn` may be."""

    def is_in_doubt(column: Column) -> bool:
        *first, last = re.findall(r"[^\W\d_]{2,}", unbracketed(column.heading)) or [""]
        return bool(
            first
            and claim_of(last).subject
            and not claim_of(last).not_energy
            and not table.given_role(column)
        )

    doubtful = [c for c, claim in claims.items() if claim.not_energy and not claim.unit and is_in_doubt(c)]
    has_names = any(claim.subject and not claim.not_energy for claim in claims.values())
    if not (doubtful and has_names) or _are_none(
        table, doubtful, "are headed like something other than energy"
    ):
        return {}
    return {column: replace(claims[column], not_energy=False) for column in doubtful}


def _no_readings(table: Table, column: Column, claim: Claim, is_alone: bool) -> str:
    role = table.role(column, WORDS)
    if claim.is_given:
        return ""
    if table.given_role(column):
        return "Left out, as asked."
    if claim.not_energy and not may_be_a_code(column.heading):
        return "Its heading or its cells name something other than energy."
    if counts_rows(table, column):
        return "It numbers the rows."
    if claim.unit or (is_alone and role != "building"):
        return ""
    is_label = role in ("meter", "building", "channel", "unit", "parent") and is_names(column)
    is_label |= WORDS.mentions(plain(column.heading).rpartition(" ")[2], "id") and is_names(column)
    return "It holds ids." if is_label or (_holds_ids(column) and not claim.is_quantity) else ""


def _demands(table: Table, claims: dict[Column, Claim], labels: Labels, stamps: Stamps) -> list[Column]:
    """On bills, power is the highest demand, from which the use does not follow."""
    found = demand_columns(claims)
    if not found or (stamps.wall[table.usable][:200] % 3600).any():
        return []
    meters = islice(table.groups(*filter(None, [labels.meter])), 5)
    return found if any(holds_bills(stamps, rows) for _, _, rows in meters) else []


def _anchor(claims: dict[Column, Claim], labels: Labels, demands: list[Column]) -> Column | None:
    """The column that surely holds the table's use, so that others need a reason to be read too."""
    listed_units = set(map(unit_in_cell, labels.unit.labels[1])) - {None} if labels.unit else set()

    def sureness(column: Column) -> tuple[bool, ...]:
        claim = claims[column]
        return (
            claim.is_given,
            claim.direction in (None, DRAWN),
            not WORDS.mentions(column.heading, "rate"),
            # A column of units is not about a column that is headed with another.
            not claim.unit or listed_units <= {claim.unit},
            bool(claim.unit),
            claim.is_quantity,
        )

    def is_sure(column: Column) -> bool:
        claim = claims[column]
        if claim.not_energy or column in demands:
            return False
        if labels.meter:
            return claim.is_given or claim.is_quantity or bool(claim.unit)
        return claim.names_only_a_quantity and not claim.is_total and claim.direction in (None, DRAWN, NET)

    return max(filter(is_sure, claims), key=sureness, default=None)


def _beside(anchor: Column, column: Column, claims: dict[Column, Claim], labels: Labels) -> str:
    claim = claims[column]
    sure = claims[anchor]
    same_fuel = (claim.fuel or sure.fuel or ELECTRICITY) == (sure.fuel or ELECTRICITY)
    if claim.is_given or not same_fuel or claim.direction in (FED_IN, GENERATED):
        return ""
    if sure.is_given and sure.direction is None:
        return f"“{anchor.heading}” was named as the consumption."
    is_unlike = claim.unit and claim.unit.quantity != (sure.unit or claim.unit).quantity
    is_power = claim.unit and claim.unit.quantity == "power"
    if WORDS.mentions(column.heading, "rate") and not (claim.subject or is_power or is_unlike):
        return f"It is an average of “{anchor.heading}”."
    if (
        not claim.unit
        and plain(column.heading).endswith(" rate")
        and _is_below_one(column) > _is_below_one(anchor)
    ):
        return "It is a price."
    if claim.unit or claim.is_tariff or (_is_zero(anchor) and not _is_zero(column)):
        return ""
    if sure.unit or ((labels.meter or labels.unit) and not claim.names_only_a_quantity):
        return f"It names no unit of energy, and “{anchor.heading}” holds the use."
    return ""


def _is_of_calendar(table: Table, column: Column, stamps: Stamps) -> bool:
    if not all(text.isdecimal() and len(text) <= 4 for text in column.sample):
        return False
    rows = np.flatnonzero(table.usable)[:: len(table) // 50 + 1]
    cells = pd.to_numeric(column.at(rows), errors="coerce")
    times = pd.to_datetime(stamps.wall[rows], unit="s")
    counters = (times.month, times.day, times.hour, times.day_of_week, times.day_of_year)
    parts = [times.year, *(part + first for part in counters for first in (0, 1) if part.nunique() > 2)]
    parts += [times.month] if _has_year(table, times.year[0]) else []
    return any((cells == part).mean() > 0.9 for part in parts)


def _has_year(table: Table, year: int) -> bool:
    return any(str(year) in column.sample for column in table.columns)


def _hardly_changes(column: Column, others: Iterable[Column]) -> bool:
    is_few = len(set(column.sample)) <= 3 and not _is_zero(column)
    return is_few and any(len(set(other.sample)) >= 8 for other in others)


def _are_none(table: Table, columns: list[Column], doubt: str) -> bool:
    cause = f"The numbers under {listed([column.heading for column in columns])} {doubt}."
    choices = {"ignore": "They are no readings", "meter": "They are readings"}
    topic = f"role of {columns[0].heading}"
    return table.options.ask(topic, cause, choices, likely="ignore", file=table.name) == "ignore"


def _is_unnamed(column: Column) -> bool:
    return column.heading.startswith("Column ") and column.heading[7:].isdigit()


def _is_zero(column: Column) -> bool:
    return not any(digit in text for text in column.sample for digit in "123456789")


def _is_below_one(column: Column) -> bool:
    return all(text.startswith(("0.", "0,")) for text in column.sample)


def _holds_ids(column: Column) -> bool:
    """A few long whole numbers, over and over."""
    is_long = all(text.isdigit() and len(text) >= 6 for text in column.sample)
    return is_long and 0 < len(set(column.sample)) * 10 <= len(column.sample)
