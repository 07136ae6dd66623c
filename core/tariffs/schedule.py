"""When a band applies. A schedule is a table of month x kind of day x quarter-hour."""

from collections.abc import Sequence
from typing import Annotated, Literal, get_args

import numpy as np
from pydantic import Field

from core.arrays import Ints, Mask
from core.errors import InputError
from core.tariffs.record import Record

Day = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun", "holiday"]
DAYS: tuple[Day, ...] = get_args(Day)
WEEKDAYS = DAYS[:5]
WEEKEND = DAYS[5:7]
DAY_NAMES = ("Mondays", "Tuesdays", "Wednesdays", "Thursdays", "Fridays", "Saturdays", "Sundays", "holidays")
MONTH_NAMES = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
QUARTERS = 96
SHAPE = (len(MONTH_NAMES), len(DAYS), QUARTERS)


class When(Record):
    """Hours on the building's own clock. Those that pass midnight, such as 23:00 to 07:00, are both
    ends of each day named. A public holiday is an ordinary weekday unless the tariff names holidays.
    """

    months: tuple[Annotated[int, Field(ge=1, le=12)], ...] = ()  # none means all
    days: tuple[Day, ...] = ()
    start: str = "00:00"
    end: str = "24:00"

    def mask(self) -> Mask:
        months = np.isin(np.arange(1, 13), self.months) | (not self.months)
        days = np.isin(DAYS, self.days) | (not self.days)
        start = _quarter(self.start)
        length = (_quarter(self.end) - start) % QUARTERS or QUARTERS
        quarters = (np.arange(QUARTERS) - start) % QUARTERS < length
        return months[:, None, None] & days[:, None] & quarters


def mask_of(times: Sequence[When]) -> Mask:
    """Where any of these apply; none means always."""
    return np.any([when.mask() for when in times or [When()]], axis=0)


def partition(bands: Sequence[tuple[str, Sequence[When]]], holidays: bool) -> Ints:
    """Which of the named bands applies at each time. A band without times takes those left over."""
    left_over = ~np.any([np.zeros(SHAPE, bool), *(mask_of(times) for _, times in bands if times)], axis=0)
    claims = np.array([mask_of(times) if times else left_over for _, times in bands])
    if (twice := claims.sum(axis=0) > 1).any():
        one, other = (bands[number][0] for number in np.flatnonzero(claims[:, twice][:, 0])[:2])
        raise InputError(
            f"The bands “{one}” and “{other}” overlap {_first_stretch(twice)}", "Give each time one band"
        )
    if (uncovered := claims.sum(axis=0)[:, : None if holidays else -1] == 0).any():
        raise InputError(
            f"No band covers the time {_first_stretch(uncovered)}",
            "Widen a band, or add one without times for all the rest",
        )
    return claims.argmax(axis=0)


def _quarter(clock: str) -> int:
    hours, _, minutes = clock.partition(":")
    if hours.isdecimal() and minutes in ("", "00", "15", "30", "45"):
        quarter = 4 * int(hours) + int(minutes or 0) // 15
        if quarter <= QUARTERS:
            return quarter
    raise InputError(f"“{clock}” is not a time on a quarter-hour", "Write it like 07:00 or 16:30")


def _first_stretch(times: Mask) -> str:
    month, day, start = np.argwhere(times)[0]
    end = start + np.append(times[month, day, start:], False).argmin()
    clocks = [f"{quarter // 4:02}:{quarter % 4 * 15:02}" for quarter in (start, end)]
    season = "" if times[:, day, start].all() else f" in {MONTH_NAMES[month]}"
    return f"from {clocks[0]} to {clocks[1]} on {DAY_NAMES[day]}{season}"
