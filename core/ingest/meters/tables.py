"""Long and wide tables to channels. Every column of numbers becomes one, or is accounted for."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.ingest.meters import extras
from core.ingest.meters.blocks import Blocks
from core.ingest.meters.channel import COST, DAYS, DEMAND, INVOICE, NOT_IMPORTED, Channel
from core.ingest.meters.claims import Claim, claim_of
from core.ingest.meters.columns import value_columns
from core.ingest.meters.day_rows import DayColumns, day_columns
from core.ingest.meters.groups import Group, groups_of, point_names, with_their_charges
from core.ingest.meters.labels import Labels, find_hidden_label, is_one_moment, label_columns
from core.ingest.meters.money import names_currencies
from core.ingest.meters.options import UNITS, WORDS
from core.ingest.meters.titles import says_end_stamps
from core.ingest.numbers import cell_units, has_cell_units, is_numeric, read_numbers
from core.ingest.options import WrongTable
from core.ingest.stamps import Stamps, read_stamps
from core.ingest.table import Column, Rows, Table, as_slice
from core.meters.fuels import FED_IN, GENERATED

_SHOWN_AS = {FED_IN: "export", GENERATED: "generation"}
_KEPT_AS = {
    COST: ("Cost", "Kept with each bill."),
    DEMAND: ("Demand", "Kept with each bill."),
    INVOICE: ("Invoice", "It shows which rows are one bill."),
    DAYS: ("Days", "The length of each bill that has only one date, if the dates bear it out."),
}


def table_channels(table: Table) -> list[Channel]:
    stamps = read_stamps(table)
    if stamps.length is None and says_end_stamps(table.parts[0], table.layout.headings):
        stamps = replace(stamps, marks_end=True)
    free = [c for c in table.columns if c not in stamps.columns and not names_currencies(table, c)]
    if day := day_columns(table, stamps, free):
        return _of_days(table, stamps, [column for column in free if column not in day.columns], day)
    return _of_intervals(table, stamps, free)


def _of_days(table: Table, stamps: Stamps, others: list[Column], day: DayColumns) -> list[Channel]:
    labels = label_columns(table, others, row_per_meter=True)
    values = np.column_stack([read_numbers(table, column) for column in day.columns])
    find_hidden_label(table, stamps, [c for c in others if c not in labels.roles], labels, values.sum(axis=1))
    for column in day.columns:
        table.use(column, "value")
    for column in (c for c in others if c not in labels.roles and is_numeric(c)):
        table.account(column, NOT_IMPORTED, "It is no interval of the day.")
    claim = Claim(unit=WORDS.unit(day.heading), is_quantity=True)
    return [
        group.channel(
            day.heading,
            claim,
            day.stamps(stamps[group.rows]),
            values[group.rows].ravel(),
            np.repeat(group.rows, len(day.columns)),
        )
        for group in groups_of(table, stamps, labels)
    ]


def _of_intervals(table: Table, stamps: Stamps, free: list[Column]) -> list[Channel]:
    labels = label_columns(table, free, row_per_meter=is_one_moment(table, stamps))
    claims, reasons = value_columns(table, free, labels, stamps)
    _check_readings(table, claims, labels)
    numbers = {column: read_numbers(table, column) for column in claims}
    unused = [column for column in free if column not in claims and column not in labels.roles]
    find_hidden_label(table, stamps, unused, labels, next(iter(numbers.values())))
    groups = groups_of(table, stamps, labels)
    if not table.has_header and not labels.meter:
        groups = point_names(groups, unused)
    billed = _bill_columns(table, stamps, groups, claims, reasons, unused)
    for column, reason in reasons.items():
        if column not in labels.roles:
            table.account(column, NOT_IMPORTED, reason)
    statuses = extras.read_statuses(table, claims)
    besides = {c: extras.Beside.read(table, billed.get(c, {}), statuses[c]) for c in claims}
    if costs := [np.nan_to_num(own.costs.amount) for own in besides.values() if own.costs]:
        has_use = np.any([np.nan_to_num(numbers[column]) for column in claims], axis=0)
        groups = with_their_charges(groups, stamps, has_use, np.any(costs, axis=0))
    channels: list[Channel] = []
    for column, claim in _named(claims, labels).items():
        table.use(column, _SHOWN_AS.get(str(claim.direction), "register" if claim.is_register else "value"))
        values = extras.without_faults(table, column, numbers.pop(column), statuses[column])
        channels += _of_column(
            table, stamps, column, claim, values, groups, besides[column], len(claims) == 1
        )
    return channels


def _bill_columns(
    table: Table,
    stamps: Stamps,
    groups: list[Group],
    claims: dict[Column, Claim],
    reasons: dict[Column, str],
    unused: list[Column],
) -> dict[Column, extras.Billed]:
    """If the rows are bills, each quantity's cost and demand. Takes those out of `claims` and `reasons`."""
    if not any(extras.holds_bills(stamps, group.rows) for group in groups[:5]):
        extras.doubt_credits(table, claims)
        return {}
    table.losses.overlooked = 0
    billed = extras.bill_columns(table, claims, unused)
    if not billed and all(map(extras.is_peak, claims)):
        cause = (
            f"Its bills give only “{next(iter(claims)).heading}”, and the use does not follow from a peak."
        )
        table.options.ask("demand", cause, {"mean": "It is each period's mean power"}, file=table.name)
    kinds = {extra: kind for own in billed.values() for kind, columns in own.items() for extra in columns}
    for column, kind in kinds.items():
        claims.pop(column, None)
        reasons.pop(column, None)
        table.use(column, "cost" if kind == COST else "other")
        table.account(column, *_KEPT_AS[kind])
    return billed


def _check_readings(table: Table, claims: dict[Column, Claim], labels: Labels) -> None:
    units = [claim_of(text).unit for text in labels.unit.labels[1]] if labels.unit else []
    only_other_units = {unit.quantity for unit in units if unit} == {"other"}
    if not claims or (only_other_units and not any(claim.unit for claim in claims.values())):
        remedy = "Name it with --column HEADING=value."
        raise WrongTable("No column holds readings of energy or power.", remedy, file=table.name)


def _named(claims: dict[Column, Claim], labels: Labels) -> dict[Column, Claim]:
    """Among buildings, `General` and `Peak` are buildings too; so are columns without a heading."""
    has_names = any(claim.subject and not claim.direction for claim in claims.values())

    def named(column: Column, claim: Claim) -> Claim:
        is_plain = claim.is_quantity or claim.is_total or claim.is_mains or claim.direction
        is_unnamed = column.heading.startswith("Column ") and len(claims) > 1
        is_own = (has_names or is_unnamed) and not (claim.subject or is_plain or labels.meter)
        return replace(claim, subject=column.heading.lower()) if is_own else claim

    return {column: named(column, claim) for column, claim in claims.items()}


def _of_column(
    table: Table,
    stamps: Stamps,
    column: Column,
    claim: Claim,
    values: Floats,
    groups: list[Group],
    beside: extras.Beside,
    is_alone: bool,
) -> Iterator[Channel]:
    blocks = Blocks(table, stamps, column)
    in_cells = cell_units(column) if has_cell_units(column) else None
    for group in groups:
        own_stamps = replace(stamps, marks_end=group.marks_end)
        for heading, earlier, rows in blocks.split(group.rows):
            taken = as_slice(rows)
            own = claim if heading == column.heading else replace(claim_of(heading), subject=claim.subject)
            label = f"{heading}, block {earlier + 1}" if earlier else heading
            channel = group.channel(label, own, own_stamps[taken], values[taken], rows, is_alone=is_alone)
            kinds, currency = beside.of(rows, channel.origin, table.options)
            found = {(kind, ", ".join(group.labels.texts)): extra for kind, extra in kinds.items()}
            channel = replace(channel, extras=found, origin=replace(channel.origin, currency=currency))
            yield _with_cell_units(channel, *in_cells) if in_cells else channel


def _with_cell_units(channel: Channel, codes: Rows, texts: list[str]) -> Channel:
    """Cells may switch between Wh and kWh as they grow; any other unit among them is a fault."""
    units = [UNITS.get(unit.name) if (unit := WORDS.unit(text)) else None for text in texts]
    own = codes[channel.rows]
    usual = units[np.bincount(own[np.isfinite(channel.values)], minlength=1).argmax()]
    if usual is None:
        return channel
    scales = [u.factor / usual.factor if u and u.quantity == usual.quantity else np.nan for u in units]
    scale = np.where([bool(text) for text in texts], scales, 1.0)[own]
    channel.reject(np.isnan(scale) & np.isfinite(channel.values), f"Its unit is not {usual.name}")
    return replace(channel, claim=replace(channel.claim, unit=usual), values=channel.values * scale)
