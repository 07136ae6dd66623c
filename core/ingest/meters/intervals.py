"""How long each reading lasts: a longer step is a gap, unless the file goes on at that pace."""

import numpy as np

from core.ingest.moments import Seconds
from core.times import DAY

SHORTEST_BILL = 6 * DAY
_SLACK = 1.2
"""Days of 25 hours, months of 31 days and a logger's jitter are no gaps."""


def lengths(times: Seconds, stated: Seconds | None, *, marks_end: bool) -> Seconds:
    """Seconds for each of the sorted times. Without `stated` lengths it needs two times."""
    if marks_end:
        mirrored = None if stated is None else stated[::-1]
        return lengths(-times[::-1], mirrored, marks_end=False)[::-1]
    steps = np.diff(times)
    if stated is not None and stated.any():
        return _as_stated(stated, steps)
    if (steps == steps[0]).all():
        return np.broadcast_to(steps[0], len(times))
    if are_uneven_bills(steps):
        return np.append(steps, usual(steps))
    pace, longest = _pace(steps)
    return np.append(np.where(steps <= longest, steps, pace), pace[-1])


def are_uneven_bills(steps: Seconds) -> bool:
    """Whether a meter was read now and then, so that a long step is a long period and no missing bill."""
    if len(steps) < 3 or (typical := usual(steps)) < SHORTEST_BILL:
        return False
    return bool((np.abs(steps / typical - 1) < 0.25).mean() <= 0.5)


def usual(seconds: Seconds) -> int:
    """The median, as one of the values."""
    return int(np.partition(seconds, (len(seconds) - 1) // 2)[(len(seconds) - 1) // 2])


def describe(seconds: int) -> str:
    if seconds >= 28 * DAY and seconds <= 32 * DAY:
        return "1 month"
    size, word = next(
        pair
        for pair in ((DAY, "day"), (3600, "hour"), (60, "minute"), (1, "second"))
        if seconds >= 0.98 * pair[0]
    )
    count = round(seconds / size, 1)
    return f"{count:g} {word}{'s' * (count != 1)}"


def _as_stated(stated: Seconds, steps: Seconds) -> Seconds:
    """Stated ends are wrong around clock changes, and may name a period's last day."""
    room = np.append(steps, stated[-1])
    common = usual(stated[stated > 0])
    reaches = (stated >= DAY) & (np.abs(room - stated) <= np.where(stated > DAY, DAY + 3600, 3600))
    fitting = np.where(
        (stated > 0) & (stated <= room), stated, np.minimum(common, np.where(room > 0, room, common))
    )
    return np.where(reaches, room, fitting)


def _pace(steps: Seconds) -> tuple[Seconds, Seconds]:
    """At each step, the file's current interval and the longest step that is no gap."""
    starts = np.flatnonzero(np.diff(steps, prepend=-1))
    counts = np.diff(starts, append=len(steps))
    steady = np.repeat(counts >= min(8, max(2, len(steps) // 6)), counts)
    if steady.any() and (steady.mean() > 0.5 or not (steps % steps[steady].min()).any()):
        latest = np.maximum.accumulate(np.where(steady, np.arange(len(steps)), steady.argmax()))
        return steps[latest], (steps[latest] * _SLACK).astype(np.int64)
    typical = usual(steps)
    if not (steps % steps.min()).any() and (steps == steps.min()).mean() > 0.25:
        return np.full(len(steps), steps.min()), np.full(len(steps), steps.min())
    # A logger that writes on change: its value holds until the next, within reason.
    longest = max(1.5 * typical, min(20 * typical, 3600) * (steps.std() > 0.2 * typical))
    return np.full(len(steps), typical), np.full(len(steps), int(longest))
