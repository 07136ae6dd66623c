"""Credit notes and further charges, netted with the bills of their own file."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.ingest import clock
from core.ingest.meters.channel import COST, CREDITED, CREDITED_COST, INVOICE, Channel
from core.ingest.meters.intervals import SHORTEST_BILL
from core.ingest.meters.options import MeterOptions
from core.ingest.meters.timeline import DUPLICATES
from core.ingest.report import Report
from core.meters.fuels import DRAWN, ELECTRICITY
from core.times import DAY

FAULT_CODES = (-1, -99, -999, -9999, -99999, -999.9, -9999.9)
NETTED = "Credit notes and further charges netted with their bills"
_FEW = 2


def with_bare_charges(channel: Channel) -> Channel:
    """A credit, or a charge beside its bill, may leave the use blank."""
    blank = np.isnan(channel.values)
    if not channel.extras or not blank.any():
        return channel
    cost = channel.extra(COST)
    wall = channel.stamps.wall
    is_charge = (cost < 0) | ((cost > 0) & np.isin(wall, wall[~blank]))
    return replace(channel, values=np.where(blank & is_charge, 0, channel.values))


def shares(start: int, seconds: int, starts: Ints, lengths: Ints, quantities: Floats) -> Floats:
    """How a credit is shared among bills: by their use in its period. A day in common is only an end date."""
    seconds = max(seconds, DAY)
    common = np.minimum(starts + lengths, start + seconds) - np.maximum(starts, start)
    weights = np.where(
        common > min(DAY + 3600, seconds / 2), common / np.maximum(lengths, 1) * quantities.clip(1e-9), 0
    )
    return weights / (weights.sum() or 1)


def netted(channel: Channel, options: MeterOptions, report: Report) -> Channel:
    """With one row for each period that has a credit. One that has no bill here stays as a row of its own."""
    if channel.claim.direction not in (None, DRAWN) or not are_bills(channel):
        return channel
    if clock.is_newest_first(channel.stamps.wall):
        channel = channel[::-1]
    values = channel.values
    cost = channel.extra(COST)
    wall = channel.stamps.wall
    length = np.zeros_like(wall) if channel.stamps.length is None else channel.stamps.length
    is_credit = _credits(channel, options)
    is_charge = (values == 0) & (cost > 0) & np.isin(wall, wall[values > 0])
    if not (is_credit | is_charge).any():
        return channel
    amounts = np.column_stack([values, np.nan_to_num(cost)])
    credited = np.full_like(amounts, np.nan)
    kept = np.ones(len(wall), bool)
    periods = defaultdict(list)
    for row in range(len(wall)):
        periods[wall[row], length[row]].append(row)
    for rows in (rows for rows in periods.values() if (is_credit | is_charge)[rows].any()):
        left = _without_reversed(rows, amounts, is_credit)
        distinct = _without_copies(left, amounts, is_credit | is_charge, channel, options)
        report.count(DUPLICATES, len(left) - len(distinct))
        credits = [row for row in distinct if is_credit[row]]
        bills = [row for row in distinct if not (is_credit[row] or is_charge[row])]
        if not amounts[credits, 0].any():
            channel.reject(np.array(bills[:-1], int), "A later bill for the same period was kept")
            distinct = [row for row in distinct if row not in bills[:-1]]
        last = (bills or rows)[-1]
        report.count(NETTED, (is_credit | is_charge)[rows].sum() if len(rows) > 1 else 0)
        credited[last] = amounts[credits].sum(axis=0)
        amounts[last] = amounts[distinct].sum(axis=0)
        kept[rows] = np.equal(rows, last)
        is_credit[last] = bool(credits) and not bills
    for row in np.flatnonzero(kept & is_credit).tolist():
        others = np.flatnonzero(kept & ~is_credit)
        share = shares(wall[row], length[row], wall[others], length[others], amounts[others, 0])
        kept[row] = not share.any()
        report.count(NETTED, int(share.any()))
        hit = others[share > 0]
        parts = np.outer(share[share > 0], amounts[row])
        amounts[hit] += parts
        credited[hit] = np.nan_to_num(credited[hit]) + parts
    for row in np.flatnonzero(kept & ~is_credit & (credited[:, 0] < 0)).tolist():
        others = np.flatnonzero(kept & (np.arange(len(wall)) != row))
        hit = others[shares(wall[row], length[row], wall[others], length[others], amounts[others, 0]) > 0]
        if np.isclose(amounts[hit, 0].sum(), -credited[row, 0]):  # One rebill for several reversed bills.
            amounts[row] += amounts[hit].sum(axis=0)
            credited[row] = 0
            kept[hit] = False
    source = next((source for _, source in channel.extras), channel.label)
    extras = {**channel.extras, (CREDITED, source): credited[:, 0], (CREDITED_COST, source): credited[:, 1]}
    extras[COST, source] = np.where(np.isnan(cost), np.nan, amounts[:, 1])
    return replace(channel, values=amounts[:, 0], extras=extras)[kept]


def are_bills(channel: Channel) -> bool:
    stamps = channel.stamps
    if len(stamps.wall) > 5000:
        return False
    spans = np.diff(np.unique(stamps.wall)) if stamps.length is None else stamps.length
    return bool(len(spans) and np.median(spans) >= SHORTEST_BILL)


def _credits(channel: Channel, options: MeterOptions) -> Mask:
    """Less than no electricity may be feed-in, unless money comes back or the period has a bill too."""
    values = channel.values
    cost = channel.extra(COST)
    wall = channel.stamps.wall
    is_power = channel.claim.fuel in (None, ELECTRICITY)
    has_bill = np.isin(wall, wall[values > 0])
    may_be_one = (has_bill | (not is_power and values.max() > 0)) & ~np.isin(values, FAULT_CODES)
    found = ((values <= 0) & (cost < 0)) | ((values < 0) & may_be_one)
    alone = found & (values < 0) & ~has_bill
    if alone.sum() > _FEW and (is_power or values.max() <= 0):
        cause = f"{alone.sum()} bills of “{channel.origin.meter}” have a negative use and cost."
        other = "They are feed-in" if values.max() > 0 else "They are bills, written with a minus sign"
        choices = {"credits": "They are credit notes", "other": other}
        if options.ask("negative bills", cause, choices, lasting=False, file=channel.origin.file) == "other":
            return found & ~alone
    return found


def _without_copies(
    rows: list[int], amounts: Floats, is_line: Mask, channel: Channel, options: MeterOptions
) -> list[int]:
    """Equal credits or charges are copies if their bill is repeated too, and not if their numbers differ."""
    numbers = np.nan_to_num(channel.extra(INVOICE), nan=-1) * is_line
    distinct = list({(*amounts[row], numbers[row]): row for row in rows}.values())
    copies = [row for row in rows if row not in distinct]
    if not copies or not is_line[copies].all():
        return distinct
    cause = f"A bill of “{channel.origin.meter}” has several credits or charges of the same amount."
    choices = {"each": "Each counts", "once": "They are copies of one"}
    answer = options.ask("equal lines", cause, choices, lasting=False, file=channel.origin.file)
    return rows if answer == "each" else distinct


def _without_reversed(rows: list[int], amounts: Floats, is_credit: Mask) -> list[int]:
    """A reversal cancels its bill. Ahead of the only one, it cancels an earlier file's instead."""
    left = list(rows)
    for credit in (row for row in rows if is_credit[row]):
        bills = [row for row in left if not is_credit[row]]
        match = next((row for row in bills if np.allclose(amounts[row], -amounts[credit], rtol=1e-9)), None)
        if match is not None and (match < credit or len(bills) > 1):
            left = [row for row in left if row not in (match, credit)]
    return left
