"""Steps in a building's load: when each began, when it was known, and when the load came back."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from core.arrays import Floats
from core.buildings.robust import median
from core.changes.episodes import LONGEST, ONE_DAY, WEEK, end_of
from core.changes.track import Track, windows
from core.changes.tracks import Tracks

# New rises per hundred buildings a week, and the threshold that gave just under so many in tuning.
THRESHOLDS = {1: 1.25, 2: 0.82, 3: 0.63, 5: 0.45, 10: 0.24}
DEFAULT_ALERTS = 3
SUDDEN_DAYS, SUDDEN = 3, 6.0  # so many days are enough for a step of so many thresholds
FALLS = 1.5  # thresholds, since a fall is less urgent
OVERSHOOT = 0.5  # thresholds beyond the earlier level, past which a return is a step of its own
FURTHER = 1.5  # thresholds beyond a step that is still in the reference
IN_REFERENCE = 5 * WEEK
RETURN_FROM_FALL = 9 * WEEK  # a rise that undoes an older fall is news: a saving has been lost
RETURNED_BELOW = 1 / 3  # of the step
ROUND_THE_CLOCK = 0.6  # of a step in whole days, seen in the quietest hours too


@dataclass(frozen=True)
class Step:
    """`size` is in the units of the `track` that follows it, and negative for a fall."""

    track: Track
    size: float
    since: date
    raised: date
    ended: date | None
    on_top_of: date  # the start of an open step the same way, which is then part of what is expected

    def expected(self, track: Track) -> Floats:
        """Any track's values, had this step not been taken."""
        return track.expected(track.position(self.since), self.on_top_of)


def find_steps(tracks: Tracks, as_of: date, alerts: float = DEFAULT_ALERTS) -> list[Step]:
    """Go through the days in order. `alerts` is the sensitivity, per hundred buildings a week."""
    threshold = float(np.interp(np.log(alerts), np.log(list(THRESHOLDS)), list(THRESHOLDS.values())))
    alarms = [
        (track.dates[row].item(), order, sign, int(row), int(lasted[row]))
        for order, track in enumerate(tracks.all)
        for sign in (1, -1)
        for lasted in [_days_beyond(track, sign, threshold * (1 if sign > 0 else FALLS))]
        for row in np.flatnonzero(lasted)
    ]
    steps: list[Step] = []
    for day, order, sign, row, lasted in sorted(alarms):
        track = tracks.all[order]
        rows = slice(row - lasted + 1, row + 1)
        bar = threshold * track.doubt[row]
        explained = any(_explains(step, track, rows, sign, bar) for step in reversed(steps))
        if not explained and not track.is_usual_for_weather(rows, sign, OVERSHOOT * bar):
            beneath = (each for each in steps if each.size * sign > 0 and (each.ended or date.max) > day)
            step = _followed(track, rows, day, as_of, max((each.since for each in beneath), default=date.min))
            if step.size * sign > 0:
                steps.append(_in_quiet_hours(step, tracks.quiet, as_of) or step)
    return steps


def _days_beyond(track: Track, sign: int, threshold: float) -> np.ndarray:
    """For each day, how many days up to it show a step, or 0. A week is as strong as its weakest days."""
    beyond = sign * track.departures / np.where(track.doubt > 0, track.doubt, np.nan)[:, None]
    week = np.sort(beyond, axis=1)[:, : min(2, track.recent - 1)].mean(axis=1) > threshold
    sudden = (beyond[:, -SUDDEN_DAYS:] > SUDDEN * threshold).all(axis=1)
    return np.where(week, track.recent, sudden * min(SUDDEN_DAYS, track.recent))


def _explains(step: Step, track: Track, rows: slice, sign: int, bar: float) -> bool:
    """Whether an alarm is only an earlier step seen again, or the load's return from it."""
    first = track.dates[rows.start].item()
    day = track.dates[rows.stop - 1].item()
    same = step.size * sign > 0
    if same:
        if first <= step.raised or day - step.raised < WEEK:
            return True
        if (step.ended or day) < first or day - step.since > IN_REFERENCE:
            return False
    elif day - (step.ended or day) > IN_REFERENCE or (sign > 0 and day - step.since > RETURN_FROM_FALL):
        return False
    began = track.position(step.since)
    excess = sign * (track.values - step.expected(track))
    reached = median(excess[began : rows.start]) if same else 0
    return not median(excess[rows]) - reached > (FURTHER if same else OVERSHOOT) * bar


def _followed(track: Track, rows: slice, raised: date, as_of: date, on_top_of: date) -> Step:
    """The step that some days show. It may have begun before them."""
    excess = track.values - track.expected(rows.start, on_top_of)
    size = float(median(excess[rows]))
    earliest = max(rows.start - track.recent, track.recent, track.position(on_top_of) + SUDDEN_DAYS)
    before = excess[min(earliest, rows.start) : rows.stop][::-1]
    first = rows.stop - 1 - int(np.cumsum(_share_of(before, size).clip(0, 1) - 0.5).argmax())
    left = _share_of((track.values - track.expected(first, on_top_of))[first : first + LONGEST.days], size)
    back = np.flatnonzero(median(windows(left, track.recent).T)[rows.stop - first :] < RETURNED_BELOW)
    since = track.dates[first].item()
    returned = track.dates[rows.stop + back[0]].item() if len(back) else None
    return Step(track, size, since, raised, end_of(since, returned, as_of), on_top_of)


def _in_quiet_hours(step: Step, quiet: Track | None, as_of: date) -> Step | None:
    """A load that runs all day is best followed where least else happens."""
    if quiet is None or quiet is step.track:
        return None
    rows = slice(quiet.position(step.since), quiet.position(step.raised + ONE_DAY))
    if not quiet.recent <= rows.start < rows.stop:
        return None
    seen = _followed(quiet, rows, step.raised, as_of, step.on_top_of)
    return seen if seen.size / step.size > ROUND_THE_CLOCK else None


def _share_of(excess: Floats, size: float) -> Floats:
    return excess / (size or np.nan)
