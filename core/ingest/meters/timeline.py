"""A channel's rows in time order, one for each moment: clock changes and duplicates resolved."""

from dataclasses import replace

import numpy as np

from core.arrays import Mask
from core.errors import InputError
from core.ingest import clock
from core.ingest.meters.channel import Channel
from core.ingest.moments import Seconds
from core.ingest.report import Report
from core.ingest.table import Rows
from core.times import DAY

DUPLICATES = "Duplicate readings counted once"
_STEADY_CLOCK = (
    "The stamps run straight through the spring clock change. If they are in UTC, or in winter time all "
    "year, give that as their clock, or summer's readings will be an hour out."
)
_NEAR = 2 * 3600


def timeline(channel: Channel, zone: str, report: Report, *, additive: bool) -> tuple[Channel, Seconds]:
    """The channel sorted, and each row's Unix time. Values are `additive` unless a register's."""
    if clock.is_newest_first(channel.stamps.wall):
        channel = channel[::-1]
    spare = channel.stamps.spare
    kept = np.ones(len(channel.rows), dtype=bool) if spare is None else ~spare
    utc = clock.place(channel.stamps, zone)
    if channel.stamps.offset is None:
        for change in clock.changes(zone, channel.stamps.wall)[1]:
            day = _Day(channel, change, utc, kept, report)
            day.settle(zone, additive)
            channel = day.channel
    if spare is not None:
        channel.reject(spare & ~kept & (channel.values != 0), "It lies past the end of its day")
    if not kept.all():
        channel = channel[kept]
        utc = utc[kept]
    return _once_each(channel, utc, report)


class _Day:
    """The rows of a day on which the clock changes. Corrects `utc` and `kept` in place."""

    def __init__(
        self, channel: Channel, change: clock.Change, utc: Seconds, kept: Mask, report: Report
    ) -> None:
        self.channel = channel
        self.change = change
        self.utc = utc
        self.kept = kept
        self.report = report
        self.midnight = (change.at + min(change.before, change.after)) // DAY * DAY
        self.wall = channel.stamps.wall
        first = self.midnight + channel.stamps.marks_end
        self.rows = np.flatnonzero((self.wall >= first) & (self.wall < first + DAY))

    def settle(self, zone: str, additive: bool) -> None:
        if len(self.rows) < 2:
            if len(self.rows) and self.change.shift > 0:
                self._settle_skipped_hour(additive)
            return
        self._drop_copies(zone)
        if not self._place_by_position() and self.change.shift > 0:
            self._settle_skipped_hour(additive)

    def _drop_copies(self, zone: str) -> None:
        """Where all rows are there twice, two rows in the repeated hour are not two readings."""
        wall = self.wall[self.rows]
        ordinary = wall[~self.change.covers(wall)]
        copies = round(len(ordinary) / max(len(np.unique(ordinary)), 1))
        if copies < 2:
            return
        seen: dict[tuple[int, float], int] = {}
        for row in self.rows:
            key = (self.wall[row], self.channel.values[row])
            seen[key] = seen.get(key, -1) + 1
            self.kept[row] &= seen[key] % copies == 0
        self.report.count(DUPLICATES, (~self.kept[self.rows]).sum())
        self.rows = self.rows[self.kept[self.rows]]
        self.utc[self.rows] = clock.place(self.channel.stamps[self.rows], zone)

    def _place_by_position(self) -> bool:
        """A full day of 23 or 25 hours whose labels collide around the change is placed by its order."""
        times = np.sort(self.utc[self.rows])
        collisions = times[1:][np.diff(times) == 0]
        if not len(collisions):
            return False
        step = int(np.median(np.diff(times)))
        is_near = np.abs(collisions - self.change.at).max() <= _NEAR or not self.kept[self.rows].all()
        in_order = (np.diff(self.wall[self.rows]) >= -3600).all()
        if len(self.rows) * step != DAY - self.change.shift or not (is_near and in_order):
            return False
        position = np.arange(len(self.rows)) + self.channel.stamps.marks_end
        self.utc[self.rows] = self.midnight - self.change.before + position * step
        self.kept[self.rows] = True
        self.report.count("Clock-change days placed by the order of their rows", 1)
        return True

    def _settle_skipped_hour(self, additive: bool) -> None:
        rows = self.rows
        inside = self.change.covers(self.wall[rows])
        if not inside.any():
            return
        self.channel = replace(self.channel, values=(values := self.channel.values.copy()))
        real = dict(zip(self.utc[rows[~inside]].tolist(), rows[~inside], strict=True))
        for row in rows[inside]:
            twin = real.get(self.utc[row])
            # An interval that ends as the clock jumps is real, even if nothing was used.
            is_padding = values[row] == 0 and (twin is not None or not self.channel.stamps.marks_end)
            self.kept[row] = twin is None and not is_padding
            if additive and values[row]:
                self.report.count("Readings in the hour that the clock skips, kept in the next hour", 1)
                if twin is not None:
                    values[twin] += values[row]
                    self.report.note(_STEADY_CLOCK)


def _once_each(channel: Channel, utc: Seconds, report: Report) -> tuple[Channel, Seconds]:
    if (utc[1:] > utc[:-1]).all():
        return channel, utc
    last = clock.last_of_each(utc)
    winner = last[np.searchsorted(utc[last], utc)]
    conflicts: Rows = np.flatnonzero(channel.values != channel.values[winner])
    if len(conflicts) > 0.25 * len(utc) and len(np.unique(channel.rows[conflicts])) > 8:
        raise InputError(
            f"Many times appear more than once for “{channel.origin.meter}”, with different values.",
            "If it holds several meters or channels, name that column with --column HEADING=meter.",
            file=channel.origin.file,
        )
    report.count(DUPLICATES, len(utc) - len(last) - len(conflicts))
    channel.reject(conflicts, "Another row gives a different value for the same time, and was kept")
    return channel[last], utc[last]
