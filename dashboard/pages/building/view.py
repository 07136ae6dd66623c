"""The page's settings, and the results that they point to."""

from datetime import date
from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field

from core import meters, shapes
from core.buildings import settings
from core.buildings.assessment import MIN_DAYS, Assessment
from core.buildings.detail import Detail, YearDetail, before_and_after, building_named, detail
from core.buildings.history import Span
from core.buildings.ranking import ranking
from core.buildings.survey import Building
from core.buildings.verification import Comparison, periods_around
from core.errors import InputError
from dashboard.components.view import View

Day = Annotated[date, Field(ge=date(1900, 1, 1), le=date(2200, 1, 1))] | None


class BuildingView(View):
    id: str = ""
    peers: Literal["shape", "use"] = "shape"
    k: Annotated[int, Field(ge=shapes.K_RANGE[0], le=shapes.K_RANGE[-1])] = shapes.DEFAULT_K
    change: Day = None
    before_from: Day = None
    before_to: Day = None
    after_from: Day = None
    after_to: Day = None

    @cached_property
    def chosen(self) -> str:
        """The building asked for or, if the dataset has none such, its best opportunity."""
        return self.id if self.id in meters.buildings(self.data).index else ranking(self.data).table["id"][0]

    @property
    def subject(self) -> str:
        return self.chosen

    @cached_property
    def building(self) -> Building:
        return building_named(self.data, self.chosen)

    @cached_property
    def detail(self) -> Detail:
        return detail(self.data, self.chosen)

    @property
    def year(self) -> Assessment:
        if (year := self.building.year) is None:
            raise InputError(f"This needs {MIN_DAYS} usable days in the latest year", "Import more readings")
        return year

    @property
    def year_detail(self) -> YearDetail:
        assert self.year and self.detail.year
        return self.detail.year

    @property
    def hourly_year(self) -> Assessment:
        if not self.building.site.hourly:
            raise InputError("This needs readings of an hour or less", "Import interval data")
        return self.year

    @cached_property
    def periods(self) -> tuple[Span, Span]:
        """Around the date given, or that of a finished fix; any date set by hand takes its place."""
        status = settings.statuses(self.data).get(self.chosen, settings.Status())
        before, after = periods_around(*self.detail.history.extent, self.change or status.done_on)
        return (
            (self.before_from or before[0], self.before_to or before[1]),
            (self.after_from or after[0], self.after_to or after[1]),
        )

    @cached_property
    def comparison(self) -> Comparison:
        return before_and_after(self.data, self.chosen, *self.periods)
