"""Signs that a building's data should be doubted. Most cost it a few days; some keep it out of totals."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from core.arrays import Floats
from core.buildings.history import History, Span
from core.buildings.schedule import has_rhythm, idle_and_busy
from core.buildings.wording import day_text

STUCK = "stuck_meter"
DROPOUTS = "dropouts"
SPIKES = "spikes"
CLOCK = "clock_shifted"
AREA = "implausible_area"
UNIT = "implausible_unit"
SHORT = "short_history"
STOPPED = "stopped"
LABELS = {
    STUCK: "Stuck meter",
    DROPOUTS: "Zero readings",
    SPIKES: "Spikes",
    CLOCK: "Clock looks shifted",
    AREA: "Check meter or area",
    UNIT: "Check the meter's unit",
    SHORT: "Little data",
    STOPPED: "Readings stopped",
}
DISQUALIFYING = frozenset({CLOCK, UNIT, SHORT, STOPPED})

MIDDLE_OF_WORK = 13.0  # o'clock, for a working day of 8:00 to 18:00
MIN_CLOCK_SHIFT = 4  # hours; real schedules differ by less
MIN_WEEKEND_DROP = 0.1  # of the rise from idle to busy
EUI_TOO_HIGH, EUI_TOO_LOW, EUI_WRONG_UNIT = 3.0, 0.1, 200.0  # times the peers' median
MIXED_PEERS_SLACK = 3
MIN_DAYS = 90
LONGEST_SILENCE = timedelta(days=90)
SHARED_BY, SHARED_BY_SHARE = 5, 0.1  # buildings, and share of them all


@dataclass(frozen=True)
class Flag:
    """A doubt: its name for programs, its explanation for people, and the days or hours that it concerns."""

    name: str
    detail: str
    spans: tuple[Span, ...] = ()  # days left out
    shift_hours: int = 0  # to add to the clock

    @property
    def label(self) -> str:
        return LABELS[self.name]

    @property
    def disqualifies(self) -> bool:
        """Does it keep the whole building out of totals?"""
        return self.name in DISQUALIFYING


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
    return Flag(CLOCK, detail, shift_hours=-round(late))


def intensity_flag(eui: float, peer_eui: float, *, alike: bool, electric: bool) -> Flag | None:
    """Flag an energy use intensity too far from the peers' median to be believed.

    Other fuels may heat a whole campus or one kitchen, so for them only a wrong unit shows.
    """
    times = eui / peer_eui if peer_eui > 0 else np.nan
    slack = 1 if alike else MIXED_PEERS_SLACK
    size = f"{times:,.1f} times" if times > 1 else f"only {times:.0%} of"
    found = f"Energy per floor area is {size} the peers' median."
    if times > EUI_WRONG_UNIT:
        return Flag(UNIT, f"{found} The readings may be in Wh.")
    if electric and (times > EUI_TOO_HIGH * slack or times < EUI_TOO_LOW / slack):
        return Flag(AREA, f"{found} Check the area and the meter.")
    return None


def short_history_flag(days: int) -> Flag | None:
    """Flag yearly figures that rest on less than a season."""
    if days >= MIN_DAYS:
        return None
    return Flag(SHORT, f"Usable days in the year: {days}. Yearly figures need {MIN_DAYS} to be trusted.")


def stopped_flag(last_usable: date, period: Span) -> Flag | None:
    """Flag a building that says nothing of the period's last months."""
    if period[1] - last_usable <= LONGEST_SILENCE:
        return None
    return Flag(STOPPED, f"Its usable readings end on {day_text(last_usable)}.")


def shared_faults(flags_by_building: Iterable[Iterable[Flag]]) -> dict[date, int]:
    """The days on which brief faults struck many buildings at once, with how many: a logger's doing."""
    struck = [
        {
            first + timedelta(day)
            for flag in flags
            for first, last in flag.spans
            if (last - first).days < 7
            for day in range((last - first).days + 1)
        }
        for flags in flags_by_building
    ]
    counts = Counter(day for days in struck for day in days)
    least = max(SHARED_BY, SHARED_BY_SHARE * len(struck))
    return {day: count for day, count in sorted(counts.items()) if count >= least}
