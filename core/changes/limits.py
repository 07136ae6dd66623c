"""Spells beyond a fixed line: a peak near the agreed capacity, and water that never stops."""

from collections.abc import Iterator
from datetime import date

import numpy as np

from core.arrays import Dates, Mask
from core.buildings.history import History
from core.buildings.robust import median
from core.buildings.wording import amount, day_text
from core.changes.episodes import CONSTANT_FLOW, PEAK, Episode, Evidence, shown_days
from core.changes.track import trailing_mean
from core.meters.days import LONGEST_HOUR
from core.store import Series
from core.times import DAY, HOUR

NEAR_CAPACITY = 0.9
CLEAR_OF_CAPACITY = 14  # days, after which a spell of peaks is over
TRICKLE = 0.05  # of the mean flow
DAYS_OF_FLOW = 3
DAYS_OF_REST = 2


def peaks(readings: Series, capacity_kw: float, meter: str) -> Iterator[Episode]:
    """Days whose highest reading of an hour or less nears the capacity. `readings` are on wall time."""
    readings = readings[readings.seconds <= LONGEST_HOUR]
    if not len(readings):
        return
    numbers, firsts = np.unique(readings.start // DAY, return_index=True)
    dates = numbers.astype("datetime64[D]")
    kw = np.maximum.reduceat(readings.value * HOUR / readings.seconds, firsts)
    for rows, raised, ended in _spells(dates, kw >= NEAR_CAPACITY * capacity_kw, 1, CLEAR_OF_CAPACITY):
        since = dates[rows.start].item()
        highest = rows.start + int(kw[rows].argmax())
        sentence = (
            f"“{meter}” reached {amount(kw[highest])} kW on {day_text(dates[highest].item())}, "
            f"{kw[highest] / capacity_kw:.0%} of its agreed {amount(capacity_kw)} kW."
        )
        shown = shown_days(dates, since, ended)
        line = np.full(len(dates[shown]), capacity_kw)
        evidence = Evidence(dates[shown], kw[shown], line, "kW at the day’s peak", "Agreed capacity")
        yield Episode(PEAK, since, raised, ended, sentence, evidence, meter=meter)


def constant_flows(days: History) -> Iterator[Episode]:
    """Days in a row whose lowest hour is more than a trickle."""
    days = days[days.by_hour]
    if not len(days):
        return
    lowest = days.kwh.min(axis=1)
    mean = trailing_mean(days.daily / 24, 28)
    for rows, raised, ended in _spells(days.dates, lowest > TRICKLE * mean, DAYS_OF_FLOW, DAYS_OF_REST):
        since = days.dates[rows.start].item()
        flow = float(median(lowest[rows]))
        sentence = (
            f"Since {day_text(since)} water has never stopped: {amount(1000 * flow)} litres an hour at its "
            f"lowest, or {amount(168 * flow)} m³ a week."
        )
        shown = shown_days(days.dates, since, ended)
        at_rest = np.zeros(len(lowest[shown]))
        evidence = Evidence(days.dates[shown], lowest[shown], at_rest, "m³ in the lowest hour", "At rest")
        yield Episode(
            CONSTANT_FLOW, since, raised, ended, sentence, evidence, 168 * flow, 168 * mean[rows.start]
        )


def _spells(
    dates: Dates, beyond: Mask, to_open: int, to_close: int
) -> Iterator[tuple[slice, date, date | None]]:
    """Each spell's rows, and the days on which it was raised and ended. Both take so many days in a row."""
    opens = _ends_of_runs(beyond, to_open)
    closes = _ends_of_runs(~beyond, to_close)
    while len(opens):
        first = opens[0] - to_open + 1
        later = closes[closes > opens[0]]
        stop = later[0] if len(later) else len(dates)
        ended = dates[stop].item() if len(later) else None
        yield slice(first, stop), dates[opens[0]].item(), ended
        opens = opens[opens > stop]


def _ends_of_runs(marked: Mask, length: int) -> np.ndarray:
    return np.flatnonzero(np.convolve(marked, np.ones(length))[: len(marked)] == length)
