"""Signs that a building's data should be doubted."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Mask
from core.buildings.history import History, Span, median
from core.buildings.schedule import has_rhythm, idle_and_busy

MIN_STUCK_HOURS, ALWAYS_STUCK_HOURS = 24, 336
STUCK_OVER_USUAL = 3
SPIKE_OVER_PEAK = 3
MIDDLE_OF_WORK = 13.0  # o'clock, for a working day of 8:00 to 18:00
MIN_CLOCK_SHIFT = 4  # hours; real schedules differ by less
MIN_WEEKEND_DROP = 0.1  # of the rise from idle to busy
EUI_TOO_HIGH, EUI_TOO_LOW = 3.0, 0.1  # times the peers' median
MIXED_PEERS_SLACK = 3
MIN_DAYS = 90


@dataclass(frozen=True)
class Flag:
    """A doubt: its name for programs, its label and explanation for people, and its remedy."""

    name: str
    label: str
    detail: str
    spans: tuple[Span, ...] = ()  # days to exclude
    shift_hours: int = 0  # to add to the clock


def screen(history: History) -> tuple[History, tuple[Flag, ...]]:
    """The complete days that have no stuck or spiking reading, and flags for the others."""
    stuck = stuck_hours(history)
    spikes = spike_hours(history.without(stuck))
    flags = []
    if stuck.any():
        detail = f"The reading did not change for {stuck.sum():,} hours."
        flags.append(Flag("stuck_meter", "Stuck meter", detail, _days_of(history, stuck)))
    if spikes.any():
        detail = (
            f"Readings reach {history.kwh[spikes].max():,.0f} kW, "
            f"over {SPIKE_OVER_PEAK} times the peak of a busy day."
        )
        flags.append(Flag("spikes", "Spikes", detail, _days_of(history, spikes)))
    return history.without(stuck | spikes).complete(), tuple(flags)


def stuck_hours(history: History) -> Mask:
    """Runs of one value far longer than the building's longest in a usual week.

    A coarse meter, or one that reads zero every weekend, has long runs in every week.
    """
    values = history.kwh.ravel()
    run = np.cumsum(np.diff(values, prepend=np.nan) != 0)
    length = np.bincount(run)[run].astype(float)
    if length.max(initial=0) < MIN_STUCK_HOURS:
        return np.zeros(history.kwh.shape, dtype=bool)
    usual = median(np.maximum.reduceat(length, np.arange(0, len(length), 168)))
    limit = np.clip(STUCK_OVER_USUAL * usual, MIN_STUCK_HOURS, ALWAYS_STUCK_HOURS)
    return np.asarray(length >= limit).reshape(-1, 24)


def spike_hours(history: History) -> Mask:
    """Hours several times above the 95th percentile of the daily peaks."""
    peaks = history.complete().kwh.max(axis=1)
    busy = np.quantile(peaks, 0.95, method="lower") if len(peaks) else 0
    return np.asarray(history.kwh > (SPIKE_OVER_PEAK * busy if busy > 0 else np.inf))


def clock_flag(days: History, week: Floats, works_by_day: bool) -> Flag | None:
    """Flag a workplace whose working day is centred far from early afternoon.

    A workplace is a building of a daytime use, or one that rests at weekends; floodlights and
    storage heaters run at night too, but on all seven days. Not meant for dwellings.
    """
    idle, busy = idle_and_busy(week)
    workday = week[~days.weekend_days].mean(axis=0)
    rests = workday.mean() - week[days.weekend_days].mean() > MIN_WEEKEND_DROP * (busy - idle)
    turn = (workday * np.exp(2j * np.pi * (np.arange(24) + 0.5) / 24)).sum()
    centre = float(np.angle(turn)) * 12 / np.pi % 24
    late = (centre - MIDDLE_OF_WORK + 12) % 24 - 12
    if abs(late) < MIN_CLOCK_SHIFT or not (works_by_day or rests) or not has_rhythm(days, week):
        return None
    detail = (
        f"The working day is centred on {round(centre) % 24:02d}:00, about {abs(late):.0f} hours "
        f"{'later' if late > 0 else 'earlier'} than usual. The stamps may be in another time zone."
    )
    return Flag("clock_shifted", "Clock looks shifted", detail, shift_hours=-round(late))


def area_flag(eui: float, peer_eui: float, alike: bool) -> Flag | None:
    """Flag an energy use intensity too far from the peers' median to be believed."""
    times = eui / peer_eui if peer_eui > 0 else np.nan
    slack = 1 if alike else MIXED_PEERS_SLACK
    if not (times > EUI_TOO_HIGH * slack or times < EUI_TOO_LOW / slack):
        return None
    size = f"{times:.1f} times" if times > 1 else f"only {times:.0%} of"
    detail = f"Energy per floor area is {size} the peers' median. Check the area and the meter."
    return Flag("implausible_area", "Check meter or area", detail)


def short_history_flag(days: int) -> Flag | None:
    """Flag yearly figures that rest on less than a season."""
    if days >= MIN_DAYS:
        return None
    detail = f"Usable days in the latest year: {days}. Yearly figures need {MIN_DAYS} to be trusted."
    return Flag("short_history", "Little data", detail)


def _days_of(history: History, hours: Mask) -> tuple[Span, ...]:
    return history.spans(np.asarray(hours.any(axis=1)))
