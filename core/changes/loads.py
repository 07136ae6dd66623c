"""Rises and falls in a building's use: how large each is, what kind it is, and the sentence for it."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from core import meters
from core.arrays import Floats, Mask
from core.buildings.heating.weather import WARM
from core.buildings.history import History
from core.buildings.robust import median
from core.buildings.schedule import Schedule, has_rhythm, infer_week
from core.buildings.wording import amount, day_text
from core.changes.episodes import (
    FALL,
    ONE_DAY,
    OUT_OF_HOURS,
    RISE,
    WARM_WEATHER,
    WEEK,
    Episode,
    Evidence,
    shown_days,
    unit_text,
)
from core.changes.steps import DEFAULT_ALERTS, Step, find_steps
from core.changes.track import Track
from core.changes.tracks import QUIET_HOURS, Tracks, tracks_of

SIZED_OVER = 4 * WEEK
LIKE_QUIET_HOURS = 2.5  # scatters within which whole days agree with their quietest hours
OPEN_HOURS_BELOW = 1 / 3  # of the rise in the shut hours
YEAR = 52 * WEEK


@dataclass(frozen=True)
class Watched:
    """One building's use of one fuel. `schedule` is a user's; without one the hours are inferred."""

    days: History
    fuel: str = meters.ELECTRICITY
    schedule: Schedule | None = None
    left_out: Mask | None = None  # days that say nothing of how it runs
    generates: bool = False  # its quietest hours are then the sunny ones, which follow the season

    def tracks(self) -> Tracks:
        left_out = np.zeros(len(self.days), bool) if self.left_out is None else self.left_out
        return tracks_of(self.days, self.fuel, left_out)


def rises_and_falls(
    watched: Watched, tracks: Tracks, as_of: date, alerts: float = DEFAULT_ALERTS
) -> list[Episode]:
    """Every step in a building's record, in order, but for those that come with the season."""
    steps = find_steps(tracks, as_of, alerts)
    following = [step.since for step in steps[1:]] + [date.max]
    return [
        _episode(watched, tracks, step, until)
        for step, until in zip(steps, following, strict=False)
        if not _is_seasonal(step, tracks, watched.generates)
    ]


def _is_seasonal(step: Step, tracks: Tracks, generates: bool) -> bool:
    """Whether it did half as much on the same days a year before, as a school does around its holidays.

    A rise in the quietest hours is worth knowing of every year.
    """
    if step.size > 0 and step.track is tracks.quiet and not generates:
        return False
    then = replace(step, since=step.since - YEAR, on_top_of=date.min)
    return _excess(step.track, then, step.raised - YEAR) / step.size > 0.5


def _episode(watched: Watched, tracks: Tracks, step: Step, next_step: date) -> Episode:
    days = watched.days
    unit = unit_text(watched.fuel)
    # The days on which the load is seen to return are no longer part of it.
    last = min(step.since + SIZED_OVER, next_step, (step.ended or date.max) - WEEK / 2) - ONE_DAY
    last = max(last, step.raised)
    expected = np.full(len(days), np.nan)
    for track in tracks.whole_days:
        expected[days.dates.searchsorted(track.dates)] = 24 * step.expected(track)
    hours = None if step.size < 0 else _out_of_hours(watched, tracks, step, expected)
    steady = _steady_load(tracks, step, last) if hours is None else None
    per_week = 168 * steady if steady else _per_week(tracks, step, last)
    before = days.within((step.since - SIZED_OVER, step.since - ONE_DAY))
    usual = 7 * float(np.nanmean(days.daily[before])) if np.isfinite(days.daily[before]).any() else 0.0
    what = FALL if step.size < 0 else RISE if hours is None else OUT_OF_HOURS
    celsius = days.temperature[days.within((step.since, step.raised))]
    if step.size > 0 and watched.fuel in meters.HEATING_FUELS and median(celsius) >= WARM:
        what = WARM_WEATHER

    size = f"{'a further ' * (step.on_top_of > date.min)}{amount(abs(per_week))} {unit} a week"
    size += f" ({abs(per_week) / usual:.0%})" if usual > abs(per_week) / 5 else ""
    subject = "Allowing for the weather, use" if np.isfinite(celsius).any() else "Use"
    sentence = f"{subject} {'rose' if step.size > 0 else 'fell'} on {day_text(step.since)} by {size}"
    sentence += f"{_how(what, step, tracks, steady, watched.fuel)}."
    evidence = _evidence(days, tracks, step, expected, watched.fuel)
    return Episode(what, step.since, step.raised, step.ended, sentence, evidence, per_week, usual, hours)


def _how(what: str, step: Step, tracks: Tracks, steady: float | None, fuel: str) -> str:
    if what == WARM_WEATHER:
        return ", on days too warm to need heating"
    if what == OUT_OF_HOURS:
        return ", at the weekend" if step.track is tracks.weekends else ", in hours when it used to be shut"
    return f": about {amount(abs(steady))} {_rate_text(fuel)}, day and night" if steady else ""


def _excess(track: Track, step: Step, last: date) -> float:
    """A track's mean excess from a step's start to a day; NaN if it has none of those days."""
    rows = slice(track.position(step.since), track.position(last + ONE_DAY))
    excess = (track.values - step.expected(track))[rows]
    return float(excess.mean()) if len(excess) else np.nan


def _scatter(track: Track, step: Step) -> float:
    return float(track.scatter[min(track.position(step.since), len(track) - 1)])


def _steady_load(tracks: Tracks, step: Step, last: date) -> float | None:
    """The step in the quietest hours, where it is measured best, if whole days bear it out."""
    if step.track is not tracks.quiet:
        return None
    load = _excess(step.track, step, last)
    if not load * step.size > 0:
        return None
    beyond = [
        (_excess(track, step, last) - load)
        * np.sign(load)
        / max(LIKE_QUIET_HOURS * _scatter(track, step), abs(load) / 4)
        for track in tracks.whole_days
    ]
    known = [each for each in beyond if np.isfinite(each)]
    # Working days alone may lie lower, as they do in a holiday week.
    return load if abs(max(known, default=0)) <= 1 else None


def _per_week(tracks: Tracks, step: Step, last: date) -> float:
    """From whole days; at least what the step's own track shows."""
    total = np.nansum([24 * track.recent * _excess(track, step, last) for track in tracks.whole_days])
    own = step.size * step.track.recent * (QUIET_HOURS if step.track is tracks.quiet else 24)
    return float(total if total / own > 1 else own)


def _out_of_hours(watched: Watched, tracks: Tracks, step: Step, expected: Floats) -> Floats | None:
    """The shut hours, by weekday, if the load had risen in those and clearly not in the open ones."""
    days = watched.days
    whole = np.isfinite(days.kwh).all(axis=1) & np.isfinite(expected)
    before = days[whole & days.within((step.since - SIZED_OVER, step.since - ONE_DAY))]
    rows = whole & days.within((step.since, step.raised))
    if len(set(before.weekday)) < 7 or not rows.any():
        return None
    typical = before.typical_week()
    schedule = watched.schedule or Schedule(infer_week(typical) if has_rhythm(before, typical) else None)
    usual = typical[days.weekday[rows]]
    excess = days.kwh[rows] - usual - (expected[rows] - usual.sum(axis=1))[:, None] / 24
    is_open = schedule.open_hours[days.weekday[rows]]
    if is_open.all():
        return None
    # On a weekend alone, a load that is always on shows in the quietest hours.
    when_open = excess[is_open].mean() if is_open.any() else step.size * (step.track is tracks.quiet)
    when_shut = excess[~is_open].mean()
    scatter = _scatter(tracks.workdays or step.track, step) * (step.track is tracks.quiet)
    clear = (
        abs(when_open) < OPEN_HOURS_BELOW * when_shut
        and when_shut - when_open > 2 * LIKE_QUIET_HOURS * scatter
    )
    return (~schedule.open_hours).astype(float) if when_shut > 0 and clear else None


def _evidence(days: History, tracks: Tracks, step: Step, expected: Floats, fuel: str) -> Evidence:
    shown = shown_days(days.dates, step.since, step.ended)
    if step.track is not tracks.quiet:
        measure = f"{unit_text(fuel)} a day"
        return Evidence(days.dates[shown], days.daily[shown], expected[shown].clip(0), measure)
    quiet = np.full((2, len(days)), np.nan)
    track = step.track
    quiet[:, days.dates.searchsorted(track.dates)] = track.values, step.expected(track)
    measure = f"{_rate_text(fuel)} in the quietest hours"
    return Evidence(days.dates[shown], quiet[0, shown], quiet[1, shown].clip(0), measure)


def _rate_text(fuel: str) -> str:
    return "m³ an hour" if fuel == meters.WATER else "kW"
