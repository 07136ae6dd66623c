"""What a detector finds: something that began on a day, and may have ended."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from core import meters
from core.arrays import Dates, Floats

RISE = "rise"
FALL = "fall"
OUT_OF_HOURS = "out_of_hours"
PEAK = "peak"
SILENT = "silent"
WARM_WEATHER = "heating_in_warm_weather"
CONSTANT_FLOW = "constant_flow"
TITLES = {
    RISE: "Rise",
    FALL: "Fall",
    OUT_OF_HOURS: "Running out of hours",
    WARM_WEATHER: "Heating in warm weather",
    CONSTANT_FLOW: "Flow never stops",
    PEAK: "Peak near capacity",
    SILENT: "Silent meter",
}
MORE_USE = (RISE, OUT_OF_HOURS, WARM_WEATHER, CONSTANT_FLOW)

ONE_DAY = timedelta(days=1)
WEEK = timedelta(days=7)
LONGEST = 26 * WEEK  # what has lasted this long is the new normal
SHOWN_BEFORE = 4 * WEEK
SHOWN_AFTER = WEEK
MOST_SHOWN = (SHOWN_BEFORE + LONGEST + SHOWN_AFTER).days


@dataclass(frozen=True)
class Evidence:
    """The days around an episode. Unknown values are NaN."""

    dates: Dates
    actual: Floats
    reference: Floats
    measure: str  # what `actual` is, with its unit
    against: str = "Expected"  # what `reference` is


@dataclass(frozen=True)
class Episode:
    """`what` is a key of `TITLES`. Quantities are in kWh or, for water, m³."""

    what: str
    since: date
    raised: date  # the first day at whose end it was known
    ended: date | None  # the first day at whose end it was known to be over
    sentence: str
    evidence: Evidence
    per_week: float = 0.0  # more than expected; negative for less
    usual_per_week: float = 0.0
    hours: Floats | None = None  # weekday x hour, in proportion to `per_week`; None for all alike
    meter: str = ""  # where it is one meter's, and not its building's

    @property
    def family(self) -> str:
        """Every kind of extra use is a rise."""
        return RISE if self.what in MORE_USE else self.what

    @property
    def kind(self) -> str:
        """One of RISE, FALL, OUT_OF_HOURS, PEAK and SILENT."""
        return RISE if self.what in (WARM_WEATHER, CONSTANT_FLOW) else self.what

    @property
    def has_lapsed(self) -> bool:
        """Whether it ended by becoming normal, without a return."""
        return self.ended == self.since + LONGEST


def end_of(since: date, returned: date | None, as_of: date) -> date | None:
    """An episode ends with a return, or else by lapsing."""
    end = min(returned or date.max, since + LONGEST)
    return end if end <= as_of else None


def shown_days(dates: Dates, since: date, ended: date | None) -> slice:
    """The part of some ordered dates that an episode's evidence holds."""
    stop = int(dates.searchsorted(np.datetime64(ended + SHOWN_AFTER))) if ended else len(dates)
    return slice(max(int(dates.searchsorted(np.datetime64(since - SHOWN_BEFORE))), stop - MOST_SHOWN), stop)


def unit_text(fuel: str) -> str:
    return meters.unit_of(fuel).replace("3", "³")
