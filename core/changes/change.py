"""A change: an episode, with whose it is, what it costs and what people have said of it."""

from dataclasses import dataclass
from datetime import date
from hashlib import sha256
from typing import Any

import numpy as np

from core.changes.episodes import TITLES, WEEK, Episode
from core.tariffs import MarginalRates

NEW, ACKNOWLEDGED, FIXED, EXPECTED = STATES = ("new", "acknowledged", "fixed", "expected")
FIX_SHOWS_WITHIN = 2 * WEEK


@dataclass(frozen=True)
class Mark:
    """One entry of a change's history. Without a `state` it is only a note."""

    day: date  # the last day of readings that its author saw
    time: str  # ISO, in UTC
    user: str
    state: str
    note: str


@dataclass(frozen=True, kw_only=True)
class Change(Episode):
    """An item of the whole estate has `members`, and no `building`."""

    building: str
    name: str
    fuel: str
    money_per_week: float | None  # None for a peak or a silence
    at_example_prices: bool = False
    members: tuple["Change", ...] = ()
    history: tuple[Mark, ...] = ()

    @classmethod
    def of(
        cls, episode: Episode, building: str, name: str, fuel: str, rates: MarginalRates | None
    ) -> "Change":
        """Priced at the building's marginal rates in the hours that it concerns."""
        money = None
        is_example = False
        if rates and episode.per_week:
            money = episode.per_week * float(np.average(rates.prices[building], weights=episode.hours))
            is_example = building in rates.at_example_prices
        whose: dict[str, Any] = {"building": building, "name": name, "fuel": fuel}
        return cls(**vars(episode) | whose, money_per_week=money, at_example_prices=is_example)

    @property
    def id(self) -> str:
        """It is settled on the day that the change is raised."""
        identity = self.building, self.meter, self.fuel, self.family, self.since.isoformat()
        return sha256("\0".join(identity).encode()).hexdigest()[:10]

    @property
    def title(self) -> str:
        return TITLES[self.what]

    @property
    def state(self) -> str:
        return next((mark.state for mark in reversed(self.history) if mark.state), NEW)

    def fix_has_failed(self, as_of: date) -> bool:
        """Whether it was marked fixed a fortnight ago or more, and goes on."""
        if self.state != FIXED or self.ended:
            return False
        return as_of - next(mark.day for mark in reversed(self.history) if mark.state) >= FIX_SHOWS_WITHIN
