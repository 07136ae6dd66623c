"""Rows of one meter's bills that share an invoice or a stretch of time."""

from dataclasses import replace

import numpy as np
import pandas as pd

from core.arrays import Floats, Mask
from core.ingest.meters.channel import COST, CREDITED, CREDITED_COST, INVOICE, Channel
from core.ingest.meters.credits import are_bills
from core.ingest.meters.intervals import SHORTEST_BILL
from core.ingest.meters.options import MeterOptions
from core.ingest.moments import Seconds
from core.times import DAY


def by_invoice(channel: Channel, options: MeterOptions) -> Channel:
    """An invoice that is split at a change of price may repeat its totals on each of its rows."""
    wall = channel.stamps.wall
    length = channel.stamps.length
    if length is None or not channel.extras or np.isnan(channel.extra(INVOICE)).all():
        return channel
    invoices = pd.Series(length).groupby(channel.extra(INVOICE))

    def once(amounts: Floats) -> Floats:
        shared = amounts.copy()
        for rows in invoices.indices.values():
            is_split = len(set(wall[rows])) == len(rows) > 1 and length[rows].all()
            if is_split and amounts[rows[0]] and not np.ptp(amounts[rows]) and _are_totals(channel, options):
                shared[rows] *= length[rows] / length[rows].sum()
        return shared

    extras = {key: once(values) if key[0] == COST else values for key, values in channel.extras.items()}
    return replace(channel, values=once(channel.values), extras=extras)


def apart(channel: Channel, options: MeterOptions) -> Channel:
    """Overlapping bills are several meters', or rebills. A single repeated period is a correction."""
    wall = channel.stamps.wall
    length = channel.stamps.length
    if length is None or not are_bills(channel) or not length.all():
        return channel
    rows = pd.DataFrame({"start": wall, "end": wall + length, "value": channel.values})
    distinct = channel[~rows.duplicated(keep="last").to_numpy()]
    start, end = rows.drop_duplicates(keep="last")[["start", "end"]].to_numpy().T
    clashes = np.triu(np.minimum.outer(end, end) - np.maximum.outer(start, start) >= SHORTEST_BILL, 1)
    if clashes.sum() <= 1 and (clashes <= (np.equal.outer(start, start) & np.equal.outer(end, end))).all():
        return channel
    cause = f"Bills of “{channel.origin.meter}” overlap in time."
    choices = {
        "add": "Add them: they are of several meters under one name",
        "later": "The row further down replaces those that it overlaps",
    }
    replaced: Mask = clashes.any(axis=1)
    likely = "add" if replaced.mean() > 0.25 else "later"
    file = channel.origin.file
    if options.ask("overlapping bills", cause, choices, likely=likely, lasting=False, file=file) == "add":
        return _added(distinct, start, end)
    distinct.reject(replaced, "A later row bills the same time, and was kept")
    return distinct[~replaced]


def _are_totals(channel: Channel, options: MeterOptions) -> bool:
    cause = f"Rows of one invoice of “{channel.origin.meter}” repeat the same amount for different periods."
    choices = {"once": "It is the invoice's total", "each": "It is each period's own"}
    return options.ask("repeated amounts", cause, choices, likely="once", file=channel.origin.file) == "once"


def _added(channel: Channel, start: Seconds, end: Seconds) -> Channel:
    """Cut at the bills' dates, each shared by time. Cuts that would leave too short a bill are not made."""
    dates = np.union1d(start, end)
    edges = [dates[0]]
    for date in dates[1:]:
        if date - edges[-1] >= SHORTEST_BILL + DAY:
            edges.append(date)
    cuts = np.array([*edges[: max(len(edges) - 1, 1)], dates[-1]])
    common = (np.minimum.outer(cuts[1:], end) - np.maximum.outer(cuts[:-1], start)).clip(0)
    is_billed = common.any(axis=1)
    share = common[is_billed] / (end - start)

    def summed(values: Floats) -> Floats:
        return np.where(share @ np.isfinite(values) > 0, share @ np.nan_to_num(values), np.nan)

    pieces = channel[share.argmax(axis=1)]
    extras = {
        key: summed(values) if key[0] in (COST, CREDITED, CREDITED_COST) else pieces.extras[key]
        for key, values in channel.extras.items()
    }
    stamps = replace(pieces.stamps, wall=cuts[:-1][is_billed], length=np.diff(cuts)[is_billed])
    return replace(pieces, stamps=stamps, values=summed(channel.values), extras=extras)
