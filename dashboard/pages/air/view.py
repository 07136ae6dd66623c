"""The page's settings, and the results that they point to."""

from collections.abc import Mapping
from datetime import date, datetime
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import Field, NaiveDatetime, model_validator

from core import air
from core.air.grid import STEPS_PER_DAY, STEPS_PER_HOUR
from core.air.labels import LONGEST_HORIZON_HOURS
from core.errors import InputError
from core.pollutants import READINGS
from dashboard import theme
from dashboard.components.links import not_here
from dashboard.components.view import View
from dashboard.pages.air.gauge import Gauge

TIMES = [theme.clock(step / STEPS_PER_HOUR) for step in range(STEPS_PER_DAY)]
MORNING = "08:00"


class AirView(View):
    pollutant: str = ""
    threshold: Annotated[str, Field(max_length=40)] = ""  # as typed, perhaps with a unit
    horizon: Annotated[int, Field(ge=1, le=LONGEST_HORIZON_HOURS)] = air.DEFAULT_HORIZON_HOURS
    model: Literal["blend", "vote", "level", "yesterday", "hour-of-week"] = "blend"
    alarms: float = air.DEFAULT_BUDGET
    day: date | None = None  # with `time`, a past moment on the site's clock; without one, the latest
    time: Annotated[str, Field(pattern=r"^([01][0-9]|2[0-3]):[0-5][0-9]$")] = ""
    room: str = ""
    period: Literal["days", "week", "month", "all"] = "week"
    zoom: tuple[NaiveDatetime, ...] = ()  # the ends of the timeline, once it is zoomed
    split: date | None = None

    @model_validator(mode="after")
    def _no_time_without_a_day(self) -> Self:
        if not self.day:
            object.__setattr__(self, "time", "")
        return self

    def unmet(self, values: Mapping[str, Any]) -> list[str]:
        held = air.pollutants_of(self.data)
        return not_here("pollutant", self.pollutant, held) + not_here("room", self.room, self.rooms)

    @property
    def rooms(self) -> list[str]:
        """Those with readings of any pollutant."""
        held = air.pollutants_of(self.data)
        return sorted({name for key in held for name in self.data.series_names(READINGS + key)})

    @cached_property
    def asked(self) -> tuple[air.Question, InputError | None]:
        """The question, and why the limit that was typed is not in it."""
        pollutant = self.pollutant if self.pollutant in air.pollutants_of(self.data) else None
        try:
            return air.ask(self.data, pollutant, self.threshold.strip() or None, self.horizon), None
        except InputError as refusal:
            return air.ask(self.data, pollutant, hours=self.horizon), refusal

    @property
    def question(self) -> air.Question:
        return self.asked[0]

    @property
    def moment(self) -> datetime | None:
        return datetime.fromisoformat(f"{self.day}T{self.time or MORNING}") if self.day else None

    @property
    def setup(self) -> air.Setup:
        return air.Setup(self.question, self.model, self.split)

    @property
    def budget(self) -> float:
        return self.alarms if self.alarms in air.BUDGETS else air.DEFAULT_BUDGET

    @cached_property
    def newest(self) -> air.Replay:
        """The replay that ends at the latest reading."""
        return air.replay(self.data, self.setup)

    @cached_property
    def _replayed(self) -> tuple[air.Replay, int]:
        return (
            air.replay_at(self.data, self.setup, self.moment)
            if self.day
            else (self.newest, self.newest.latest)
        )

    @property
    def replay(self) -> air.Replay:
        """The replay that holds the moment shown."""
        return self._replayed[0]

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
        return self._replayed[1]

    @property
    def is_past(self) -> bool:
        return self.step < self.newest.latest

    @property
    def out_of_date(self) -> bool:
        return not self.data.simulated and air.is_out_of_date(self.newest)

    @property
    def shows_old_news(self) -> bool:
        """The last forecast must not pass for the present one."""
        return self.out_of_date and not self.is_past

    @cached_property
    def watches(self) -> list[air.Watch]:
        return air.watch_list(self.replay, self.step, self.budget)

    @cached_property
    def sequels(self) -> dict[str, air.Sequel]:
        """By room, what happened next; nothing at the latest moment."""
        return {w.location: air.sequel(self.replay, w) for w in self.watches} if self.is_past else {}

    @property
    def by_risk(self) -> list[air.Watch]:
        """For charts, in which a silent sensor has nothing to draw, and so comes last."""
        return sorted(self.watches, key=lambda watch: watch.state == "stale")

    @cached_property
    def location(self) -> str:
        """The chosen room, or else the riskiest at the newest reading, so that a replay stays in one room."""
        if self.room in self.replay.locations:
            return self.room
        newest = air.watch_list(self.newest, budget=self.budget) if self.is_past else self.watches
        return min(newest, key=lambda watch: watch.state == "stale").location

    @property
    def watch(self) -> air.Watch | None:
        """None while the replay is before the room's first reading."""
        return next((watch for watch in self.watches if watch.location == self.location), None)

    @property
    def gauge(self) -> Gauge:
        return Gauge(self.question, self.units)
