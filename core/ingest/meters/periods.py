"""The periods of bills, and rows that only sum up others."""

from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.ingest import clock
from core.ingest.meters.channel import Channel
from core.ingest.meters.intervals import SHORTEST_BILL, are_uneven_bills, usual
from core.ingest.moments import Seconds
from core.ingest.report import Report
from core.ingest.stamps import Stamps
from core.times import DAY

_STARTS = ("start", "from", "begin", "von", "début", "van", "desde")


def marks_end(stamps: Stamps, given: str | None) -> bool:
    """Whether one file's stamps end their intervals, as when it starts one step past midnight."""
    if stamps.length is not None and not stamps.marks_end:
        return False
    if given or stamps.marks_end:
        return given != "start"
    first = stamps.wall.min()
    if not 0 < first % DAY <= 3600:
        return False
    last = stamps.wall.max()
    step = stamps.wall.min(where=stamps.wall > first, initial=last) - first
    # One hour past midnight is also where a day in UTC starts on some clocks.
    is_closed = last % DAY == 0 or (300 <= step < 3600 and last % DAY != DAY - step)
    return bool(first % DAY == step and is_closed)


def of_bills(stamps: Stamps, days: Floats, *, may_end: bool) -> Stamps:
    """Bills' stamps with whole periods. Any other stamps stay as they are.

    An end date is the next bill's start in some files, and its own last day in others. Without one, the
    first or last of a month stands for that month, and any other date ends its period if it `may_end`.
    """
    wall = stamps.wall
    length = stamps.length
    if len(wall) > 5000 or (wall % DAY).any():
        return stamps
    if length is not None:
        if np.median(length) < SHORTEST_BILL:
            return stamps
        end = wall + length
        meet = np.isin(end, wall).sum()
        fall_short = np.isin(end + DAY, wall).sum()
        counts_it = (days * DAY == length + DAY).mean() > 0.5
        is_last_day = fall_short > meet or (not meet and (counts_it or _opens_a_month(end + DAY)))
        return replace(stamps, length=length + DAY * is_last_day * (length > 0))
    dates: Seconds = np.unique(wall)
    steps = np.diff(dates)
    if not len(steps) or (usual(steps) < 4 * SHORTEST_BILL and not are_uneven_bills(steps)):
        return stamps
    is_month_end = _opens_a_month(wall + DAY)
    if not (is_month_end or _opens_a_month(wall)):
        says_start = any(word in c.heading.lower() for c in stamps.columns for word in _STARTS)
        return replace(stamps, marks_end=stamps.marks_end or (may_end and not says_start))
    edge = _months(wall + DAY * is_month_end)
    months = np.diff(np.unique(edge)).min()
    first = edge - months if is_month_end or stamps.marks_end else edge
    start, end = (month.astype("datetime64[s]").astype(np.int64) for month in (first, first + months))
    return replace(stamps, wall=start, length=end - start, marks_end=False)


def with_days(stamps: Stamps, days: Floats, given: str | None) -> Stamps:
    """Lone dates as periods of the stated days, if most of those reach the date before, or the next."""
    wall = stamps.wall
    if stamps.length is not None or not (days > 0).any() or (wall % DAY).any():
        return stamps
    dates, at = np.unique(wall, return_inverse=True)
    steps = np.diff(dates) / DAY
    reach = {"end": np.append(np.nan, steps)[at], "start": np.append(steps, np.nan)[at]}
    side = given or min(reach, key=lambda side: np.fmin(np.abs(reach[side] - days), 2).sum())
    meets = np.abs(reach[side] - days) <= 1  # Some count both the first and the last day.
    if meets.sum() * 2 < len(steps) or not meets.any():
        return stamps
    days = np.where(meets | ~(days > 0), reach[side], days)
    length = (np.nan_to_num(days, nan=np.nanmedian(days)).round() * DAY).astype(np.int64)
    start = wall - length + DAY * _opens_a_month(wall + DAY) if side == "end" else wall
    return replace(stamps, wall=start, length=length, marks_end=False)


def lengths(stamps: Stamps, zone: str) -> Seconds | None:
    """The stated lengths. Whole days end at midnight, though the clock changes in them."""
    length = stamps.length
    if length is None or stamps.offset is not None or stamps.marks_end or (length[:50] < DAY).any():
        return length
    ends = clock.place(replace(stamps, wall=stamps.wall + length), zone)
    return np.where(length > 0, ends - clock.place(stamps, zone), 0)


def without_subtotals(channel: Channel, report: Report) -> Channel:
    """Without the rows of a day or more whose values are the sums of the rows that they span."""
    wall = channel.stamps.wall
    length = channel.stamps.length
    if length is None or length.max() < DAY or length.max() < 2 * length.min():
        return channel
    long = length >= max(DAY, 2 * usual(length))
    order = np.flatnonzero(~long)[np.argsort(wall[~long], kind="stable")]
    first, last = np.searchsorted(wall[order], [wall[long], (wall + length)[long]])
    sums = np.append(0, channel.values[order].cumsum())
    is_sum = np.zeros(len(wall), bool)
    is_sum[long] = (last > first) & np.isclose(sums[last] - sums[first], channel.values[long], rtol=0.01)
    report.count("Rows that only sum up others, left out", is_sum.sum())
    return channel[~is_sum]


def _months(wall: Seconds) -> np.ndarray:
    return wall.astype("datetime64[s]").astype("datetime64[M]")


def _opens_a_month(wall: Seconds) -> bool:
    return bool((_months(wall) != _months(wall - DAY)).all())
