"""The page's settings, and the results that they point to."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field

from core import occupancy
from core.floor import Day, Floor
from core.occupancy import COMFORTS, Estimate, Outcome, analysis
from core.occupancy.survey import Survey, survey
from core.occupancy.use import Use, use
from dashboard.components.links import not_here
from dashboard.components.view import View

NO_POLICY = "none"


class OccupancyView(View):
    day: str = ""
    model: str = occupancy.DEFAULT_MODEL
    other: str = "timeout"
    comfort: Annotated[float, Field(ge=COMFORTS[0], le=COMFORTS[-1])] = 1.0
    alpha: float = occupancy.DEFAULT_ALPHA
    room: str = ""
    outages: bool = False
    rooms: Literal["all", "timed"] = "all"
    week: Literal["weekdays", "weekends"] = "weekdays"
    at: Annotated[str, Field(pattern=r"^\d\d:\d\d:\d\d$")] = (
        ""  # where the replay stands; only the browser reads it
    )

    def unmet(self, values: Mapping[str, Any]) -> list[str]:
        return not_here("day", self.day, self.survey.days) + not_here("room", self.room, self.floor.index)

    @cached_property
    def survey(self) -> Survey:
        return survey(self.data)

    @property
    def floor(self) -> Floor:
        return self.survey.floor

    @cached_property
    def steps(self) -> Day:
        name = self.day if self.day in self.survey.days else self.survey.default_day
        return analysis.replayed_day(self.data, name, self.outages)

    @property
    def smoothing(self) -> float:
        return self.alpha if self.alpha in analysis.ALPHAS else occupancy.DEFAULT_ALPHA

    @cached_property
    def outcomes(self) -> dict[str, Outcome]:
        """Every policy that can replay the day."""
        models = occupancy.policies(self.floor, self.steps)
        return {model: self.outcome_at(model, self.comfort) for model in models}

    @property
    def chosen(self) -> Outcome:
        return self.outcomes.get(self.model, self.outcomes[occupancy.DEFAULT_MODEL])

    @property
    def shown(self) -> list[Outcome]:
        """The policies on the floor plan."""
        return [self.chosen, *([self.outcomes[self.other]] if self.other in self.outcomes else [])]

    @property
    def area(self) -> int:
        """The chosen room, by default the first lit one that has a sensor."""
        floor = self.floor
        watched = floor.watch_matrix(range(len(floor.sensors)))[:, floor.lit].any(axis=0)
        area = floor.index.get(self.room)
        return area if area is not None and floor.inside[area] else int(floor.lit[watched.argmax()])

    @property
    def use(self) -> Use:
        """Of the chosen kind of day or, if the dataset has none such, of the other."""
        kinds = use(self.data)
        return kinds.get(self.week == "weekends") or next(iter(kinds.values()))

    def belief(self, model: str) -> Estimate:
        return occupancy.belief(self.data, self.steps.name, model, self.smoothing, self.outages)

    def outcome_at(self, model: str, comfort: float) -> Outcome:
        return occupancy.outcome(self.data, self.steps.name, model, comfort, self.smoothing, self.outages)
