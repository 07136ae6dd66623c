"""The page's settings, and the statement that they point to."""

import re
from datetime import date
from functools import cached_property
from typing import Literal

import numpy as np

from core import tariffs, usage
from core.usage import Period, Selection, Statement
from core.usage.extent import extent
from core.usage.ledger import Measure
from core.usage.lower_peaks import SHAVED_HOURS
from core.usage.periods import last_month_end, year_name, year_of
from core.usage.statements import By
from dashboard.components.estate import EstateView
from dashboard.pages.usage.wording import Scale

LAST_TWELVE = "12-months"
CHOSEN_DATES = "dates"
MONTHS_OFFERED = 12


class UsageView(EstateView):
    period: str = ""  # the latest year; or a year, a month such as 2024-03, LAST_TWELVE or CHOSEN_DATES
    first: date | None = None
    last: date | None = None
    building: str = ""
    meter: str = ""
    show: Literal["", "use", "cost", "kg_co2"] = ""
    by: By = "month"
    per_area: bool = False
    shave: int = SHAVED_HOURS[1]
    tariff: str = ""  # the one in the form

    @property
    def measure(self) -> Measure:
        """Cost leads only once there are real prices."""
        book = tariffs.book(self.estate)
        return self.show or ("cost" if book.assignments else "use")

    @property
    def subject(self) -> str:
        return self.model_dump_json(exclude={"tab", "tariff"})

    @property
    def selection(self) -> Selection:
        return Selection(self.fuel, self.group, self.building, self.meter)

    @cached_property
    def statement(self) -> Statement:
        return usage.statement(self.estate, self.selection, self._period())

    @cached_property
    def charted(self) -> Statement:
        """What the charts show. Fuels are never added, so use is that of the first."""
        return self.statement.of_fuel(self.statement.fuels[0]) if self.measure == "use" else self.statement

    @cached_property
    def scale(self) -> Scale:
        return Scale.of(self.charted, self.measure)

    def periods(self) -> dict[str, str]:
        """The choices of period, the latest first."""
        span = extent(self.estate)
        starts = tariffs.book(self.estate).year_starts
        latest = span.latest_year(starts)
        years = range(latest.first.year - 1, int(year_of(np.datetime64(span.whole.first), starts)) - 1, -1)
        months = np.datetime64(last_month_end(span.through), "M") - np.arange(MONTHS_OFFERED)
        so_far = " so far" if latest != Period.year(latest.first.year, starts) else ""
        return {
            "": year_name(latest.first.year, starts) + so_far,
            **{str(year): year_name(year, starts) for year in years},
            LAST_TWELVE: "Last 12 months",
            **{
                str(month): f"{month.item():%B %Y}"
                for month in months
                if month >= np.datetime64(span.whole.first, "M")
            },
            CHOSEN_DATES: "Dates under “More”",
        }

    def _period(self) -> Period:
        through = extent(self.estate).through
        starts = tariffs.book(self.estate).year_starts
        if self.period == CHOSEN_DATES:
            return Period.between(self.first, self.last)
        if self.period == LAST_TWELVE:
            return Period.months_to(last_month_end(through))
        if not (named := re.fullmatch(r"((?:19|20|21)\d\d)(?:-(0[1-9]|1[0-2]))?", self.period)):
            return usage.latest_year(self.estate)
        year = int(named[1])
        whole = Period.month(year, int(named[2])) if named[2] else Period.year(year, starts)
        return Period(whole.first, through) if whole.first <= through < whole.last else whole
