"""Wall-clock stamps to UTC, through the hours that clock changes repeat and skip."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from difflib import get_close_matches
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.arrays import Mask
from core.errors import InputError
from core.ingest.dates import NO_OFFSET
from core.ingest.moments import Seconds
from core.ingest.options import Question
from core.ingest.stamps import Stamps
from core.times import DAY, local_seconds


@cache
def zones() -> dict[str, str]:
    """Every zone's name, by its lower-case form."""
    return {name.lower(): name for name in sorted(available_timezones())}


def zone_named(text: str) -> str:
    """A zone's proper name. `UTC+1` is a clock one hour ahead of UTC all year."""
    key = text.strip().lower().replace(" ", "_")
    if fixed := re.fullmatch(r"(?:utc|gmt)?([+-])0?(\d\d?)(?::?00)?", key):
        key = f"etc/gmt{'-' if fixed[1] == '+' else '+'}{fixed[2]}"  # These names invert the sign.
    if key in zones():
        return zones()[key]
    cities = [name for name in zones() if name.endswith(f"/{key}")]
    near = cities or get_close_matches(key, zones(), n=1)
    remedy = f"Did you mean {zones()[near[0]]}?" if near else "Use a name such as Europe/Paris."
    raise InputError(f"The time zone “{text}” is unknown.", remedy)


def ask_zone(file: str, cause: str = "Its stamps do not say which time zone they are in.") -> Question:
    return Question(cause, "timezone", "ZONE, such as Europe/Paris", file=file)


def iso(seconds: int, zone: str) -> str:
    """A Unix time in ISO form, on a zone's clock."""
    return datetime.fromtimestamp(int(seconds), ZoneInfo(zone)).isoformat()


@dataclass(frozen=True)
class Change:
    """A clock change: its Unix time, and the offsets in seconds before and after it."""

    at: int
    before: int
    after: int

    @property
    def shift(self) -> int:
        """Positive in spring, negative in autumn."""
        return self.after - self.before

    def covers(self, wall: Seconds) -> Mask:
        """Which stamps fall in the hour that is skipped or repeated."""
        low, high = sorted((self.at + self.before, self.at + self.after))
        return (wall >= low) & (wall < high)


@cache
def _year(zone: str, year: int) -> tuple[int, tuple[Change, ...]]:
    """The offset as a year begins, and the year's changes."""
    times = pd.date_range(f"{year}", f"{year + 1}", freq="15min", unit="s").to_numpy().astype(np.int64)
    offset = local_seconds(times, zone) - times
    steps = np.flatnonzero(np.diff(offset)) + 1
    return int(offset[0]), tuple(Change(int(times[i]), int(offset[i - 1]), int(offset[i])) for i in steps)


def changes(zone: str, wall: Seconds) -> tuple[int, list[Change]]:
    """The offset before the stamps' first year, and every change in their years."""
    first, last = (datetime.fromtimestamp(int(t), UTC).year for t in (wall.min() - DAY, wall.max() + DAY))
    years = [_year(zone, year) for year in range(first, last + 1)]
    return years[0][0], [change for _, found in years for change in found]


def standard_offset(zone: str, wall: Seconds) -> int:
    """Seconds by which a zone's winter time is ahead of UTC, in the stamps' years."""
    initial, found = changes(zone, wall)
    return min([initial, *(change.after for change in found)])


def place(stamps: Stamps, zone: str) -> Seconds:
    """Unix times of one series' stamps, given in file order; `zone` is for those with no offset.

    The repeated autumn hour is told apart by the order of the rows, whether that is oldest first,
    newest first or interleaved. A time in the skipped spring hour moves on by that hour.
    """
    wall = stamps.wall
    if not len(wall):
        return wall
    if stamps.offset is not None and not stamps.need_zone:
        return wall - stamps.offset
    initial, found = changes(zone, wall)
    edges = [change.at + max(change.before, change.after) for change in found]
    offsets = np.array([initial, *(change.after for change in found)])
    utc = wall - offsets[np.searchsorted(edges, wall, side="right")]
    for change in (change for change in found if change.shift < 0):
        rows = np.flatnonzero(change.covers(wall))
        if len(rows) > 1:
            rows = rows[::-1] if is_newest_first(wall) else rows
            utc[rows[_second_pass(wall[rows])]] -= change.shift
    if stamps.offset is None:
        return utc
    return np.where(stamps.offset == NO_OFFSET, utc, wall - stamps.offset)


def is_newest_first(wall: Seconds) -> bool:
    return bool((wall[1:] < wall[:-1]).sum() > (wall[1:] > wall[:-1]).sum())


def _second_pass(wall: Seconds) -> Mask:
    """Which stamps of a repeated hour come after the clock went back."""
    steps_back = np.flatnonzero(np.diff(wall) < 0)
    if len(steps_back) == 1:
        return np.arange(len(wall)) > steps_back[0]
    seen = np.ones(len(wall), dtype=bool)
    seen[np.unique(wall, return_index=True)[1]] = False
    return seen


def last_of_each(times: Seconds) -> NDArray[np.intp]:
    """The indices that sort the times and keep, of equal ones, the last."""
    order = np.argsort(times, kind="stable")
    return order[np.append(np.diff(times[order]) > 0, True)[: len(order)]]
