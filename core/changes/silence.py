"""Meters that send nothing, or nothing but one value."""

from collections.abc import Iterator
from datetime import date

import numpy as np

from core.arrays import Dates, Floats, Ints
from core.buildings.wording import amount, day_text
from core.changes.episodes import SILENT, Episode, Evidence, end_of, shown_days, unit_text
from core.meters import WATER
from core.store import Series
from core.times import DAY, HOUR

SHORTEST = 36 * HOUR  # yesterday's file may come a day late
READINGS_MISSED = 2
USUAL_OVER = 8 * 7 * DAY
USUAL_TIMES = 3  # a pause that came so often, as every weekend, is a habit
OVER_USUAL = 1.5
YEAR = 365 * DAY
SEASON = 90 * DAY
FEWEST_CHANGES = 5  # a meter whose value has changed less often than this is steady by nature


def silences(readings: Series, as_of: date, meter: str, fuel: str, *, may_rest: bool) -> Iterator[Episode]:
    """Pauses in a meter's signs of life. `readings` start on its wall clock.

    A sign is a new value. For a meter that `may_rest`, as a boiler's does all summer, a zero is one too.
    For water any reading is, since a leak is steady.
    """
    unit = unit_text(fuel)
    changes = np.diff(readings.value, prepend=np.nan) != 0
    lively = (changes | (readings.value == 0)) if may_rest else (changes & (readings.value != 0))
    lively |= (np.cumsum(changes) <= FEWEST_CHANGES) | (fuel == WATER)
    signs = readings[lively]
    now = (np.datetime64(as_of).astype(np.int64) + 1) * DAY
    starts = signs.ends()
    ends = np.append(signs.start[1:], now)
    pauses = ends - starts
    shortest = np.maximum(SHORTEST, READINGS_MISSED * signs.seconds - HOUR)
    for row in np.flatnonzero(pauses >= shortest):
        earlier = np.sort(pauses[starts.searchsorted(starts[row] - USUAL_OVER) : row])
        limit = max(shortest[row], OVER_USUAL * earlier[-USUAL_TIMES] if len(earlier) >= USUAL_TIMES else 0)
        if pauses[row] < limit or row < FEWEST_CHANGES:
            continue
        since = _day(starts[row])
        raised = _day(starts[row] + limit - 1)
        ended = end_of(since, _day(ends[row]) if row + 1 < len(signs) else None, as_of)
        held = readings.value[slice(*readings.start.searchsorted([starts[row], ends[row]]))]
        if len(held) and not held.any() and _rested_a_year_before(readings, starts[row]):
            continue
        evidence = _evidence(readings, since, ended, as_of, unit)
        usual = float(evidence.reference[0])
        sentence = f"“{meter}” has {_symptom(held)} since {day_text(since)}."
        sentence += f" It used to count {amount(7 * usual)} {unit} a week." if usual > 0 else ""
        yield Episode(SILENT, since, raised, ended, sentence, evidence, meter=meter)


def _rested_a_year_before(readings: Series, moment: int) -> bool:
    """Whether it read zero for most of the weeks that followed then, as a chiller does every autumn."""
    then = readings[slice(*readings.start.searchsorted([moment - YEAR, moment - YEAR + SEASON]))]
    day = then.start // DAY
    return 2 * DAY * len(np.setdiff1d(day, day[then.value != 0])) > SEASON


def _symptom(values: Floats) -> str:
    if not len(values):
        return "sent no readings"
    return "repeated one value" if values.any() else "read zero"


def _evidence(readings: Series, since: date, ended: date | None, as_of: date, unit: str) -> Evidence:
    dates: Dates = np.arange(np.datetime64(_day(readings.start[0])), np.datetime64(as_of) + 1)
    dates = dates[shown_days(dates, since, ended)]
    edges: Ints = readings.start.searchsorted(np.append(dates, dates[-1] + 1).astype(np.int64) * DAY)
    sums = np.concatenate([[0], readings.value[edges[0] : edges[-1]].cumsum()])
    daily = np.where(np.diff(edges) > 0, np.diff(sums[edges - edges[0]]), np.nan)
    before = daily[(dates < np.datetime64(since)) & np.isfinite(daily)]
    usual = np.full(len(dates), before.mean() if len(before) else np.nan)
    return Evidence(dates, daily, usual, f"{unit} a day", "Mean before")


def _day(seconds: float) -> date:
    day: date = np.datetime64(int(seconds // DAY), "D").item()
    return day
