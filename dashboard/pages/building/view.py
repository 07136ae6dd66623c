"""The page's settings, and the results that they point to."""

from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field

from core import meters, shapes
from core.buildings import settings
from core.buildings.assessment import MIN_DAYS, Assessment
from core.buildings.comparisons import Outcome, before_and_after
from core.buildings.detail import Detail, building_named, detail
from core.buildings.examination import Examination
from core.buildings.history import Span
from core.buildings.ranking import ranking
from core.buildings.survey import Building
from core.buildings.verification import Comparison, periods_around
from core.errors import InputError
from dashboard.components.year import Day, YearView


class BuildingView(YearView):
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
        """The building asked for or, if none was or it is not in the group, the best opportunity."""
        if self.id and self.id not in meters.all_buildings(self.estate).index:
            raise InputError(f"“{self.dataset}” has no building called “{self.id}”", "Pick one from the list")
        if self.id not in (table := meters.all_buildings(self.data)).index:
            return str(ranking(self.data, self.until).table["id"][0])
        if self.id not in meters.buildings(self.data).index:
            name = table.at[self.id, "name"]
            own = meters.all_meters(self.estate)
            if own["parent"][(own["building"] == self.id) & (own["fuel"] == self.shown_fuel)].any():
                cause = f"{name} has only sub-meters, which count in their parent's building"
                raise InputError(cause, "Open that building instead")
            raise InputError(f"{name} has no {self.shown_fuel} meter", "Choose another fuel")
        return self.id

    @cached_property
    def names(self) -> dict[str, str]:
        """The group's buildings, of any fuel, in order of name."""
        return meters.building_names(self.data)

    @property
    def shown_fuel(self) -> str:
        return meters.fuel_of(self.data)

    @property
    def subject(self) -> str:
        return " ".join(filter(None, (self.chosen, self.fuel)))

    @cached_property
    def building(self) -> Building:
        return building_named(self.data, self.chosen, self.until)

    @cached_property
    def detail(self) -> Detail:
        return detail(self.data, self.chosen, self.until)

    @cached_property
    def status(self) -> settings.Status:
        return settings.statuses(self.data).get(self.chosen, settings.Status())

    @property
    def year(self) -> Assessment:
        if self.building.billed:
            raise InputError("This needs daily or hourly readings, and the building has bills alone")
        if (year := self.building.year) is None:
            raise InputError(f"This needs {MIN_DAYS} usable days in the year", "Import more readings")
        return year

    @property
    def examined(self) -> Examination:
        assert self.year and self.detail.year
        return self.detail.year

    @property
    def hourly_year(self) -> Assessment:
        if self.year and not self.building.hourly:
            raise InputError("This needs readings of an hour or less", "Import interval data")
        return self.year

    @cached_property
    def periods(self) -> tuple[Span, Span]:
        """Around the date given, or that of a finished fix; any date set by hand takes its place."""
        if (change := self.change or self.after_from or self.status.done_on) is None:
            raise InputError("No date is chosen yet", "Give the day of a change, or the dates of two periods")
        before, after = periods_around(*self.detail.history.extent, change)
        return (
            (self.before_from or before[0], self.before_to or before[1]),
            (self.after_from or after[0], self.after_to or after[1]),
        )

    @cached_property
    def outcome(self) -> Outcome:
        return before_and_after(self.data, self.chosen, *self.periods)

    @property
    def comparison(self) -> Comparison:
        if self.outcome.comparison is None:
            raise InputError(self.outcome.refusal)
        return self.outcome.comparison
