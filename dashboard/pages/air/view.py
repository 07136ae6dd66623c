"""The page's settings, and the results that they point to."""

from datetime import date
from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field, NaiveDatetime

from core import air
from core.air.grid import STEPS_PER_HOUR
from core.air.labels import LONGEST_HORIZON_HOURS
from core.pollutants import POLLUTANTS
from dashboard.components.view import View
from dashboard.pages.air.gauge import Gauge


class AirView(View):
    pollutant: str = ""
    threshold: float | None = None
    horizon: Annotated[int, Field(ge=1, le=LONGEST_HORIZON_HOURS)] = 8
    model: Literal["blend", "vote", "level", "yesterday", "hour-of-week"] = "blend"
    alarms: float = air.DEFAULT_BUDGET
    now: Annotated[int, Field(le=0)] = 0  # hours from the newest reading
    room: str = ""
    period: Literal["days", "week", "month", "all"] = "week"
    zoom: tuple[NaiveDatetime, ...] = ()  # the ends of the timeline, once it is zoomed
    split: date | None = None

    @cached_property
    def question(self) -> air.Question:
        held = air.pollutants_of(self.data)
        key = self.pollutant if self.pollutant in held else held[0]
        low, high = POLLUTANTS[key].possible
        threshold = self.threshold if self.threshold is not None and low < self.threshold < high else None
        return air.ask(self.data, key, threshold, self.horizon)

    @property
    def refuses_threshold(self) -> bool:
        return self.threshold not in (None, self.question.threshold)

    @property
    def setup(self) -> air.Setup:
        return air.Setup(self.question, self.model, self.split)

    @property
    def budget(self) -> float:
        return self.alarms if self.alarms in air.BUDGETS else air.DEFAULT_BUDGET

    @cached_property
    def replay(self) -> air.Replay:
        return air.replay(self.data, self.setup)

    @property
    def evaluation(self) -> air.Evaluation:
        return air.evaluation(self.data, self.setup)

    @property
    def exposure(self) -> air.Exposure:
        return air.exposure(self.data, self.question.key, self.question.threshold)

    @cached_property
    def evaluations(self) -> dict[str, air.Evaluation]:
        return air.evaluations(self.data, self.setup)

    @property
    def step(self) -> int:
        return max(self.replay.latest + self.now * STEPS_PER_HOUR, self.replay.first)

    @property
    def out_of_date(self) -> bool:
        return not self.data.simulated and air.is_out_of_date(self.replay)

    @property
    def shows_old_news(self) -> bool:
        """The last forecast must not pass for the present one."""
        return self.out_of_date and not self.now

    @cached_property
    def watches(self) -> list[air.Watch]:
        return air.watch_list(self.replay, self.step, self.budget)

    @property
    def by_risk(self) -> list[air.Watch]:
        """For charts, in which a silent sensor has nothing to draw, and so comes last."""
        return sorted(self.watches, key=lambda watch: watch.state == "stale")

    @cached_property
    def location(self) -> str:
        """The chosen room, or else the riskiest at the newest reading, so that a replay stays in one room."""
        if self.room in self.replay.locations:
            return self.room
        newest = air.watch_list(self.replay, budget=self.budget) if self.now else self.watches
        return min(newest, key=lambda watch: watch.state == "stale").location

    @property
    def watch(self) -> air.Watch | None:
        """None while the replay is before the room's first reading."""
        return next((watch for watch in self.watches if watch.location == self.location), None)

    @property
    def gauge(self) -> Gauge:
        return Gauge(self.question, self.units)
