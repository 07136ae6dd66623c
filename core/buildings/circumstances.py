"""All that shapes a building's own results beside its readings, and so belongs in their key."""

from dataclasses import dataclass
from datetime import date

from core import meters
from core.buildings.history import Span
from core.buildings.schedule import Schedule


@dataclass(frozen=True)
class Circumstances:
    """The defaults are those of an electricity meter about which nothing else is known."""

    fuel: str = meters.ELECTRICITY
    country: str = ""
    dwelling: bool = False
    works_by_day: bool = False  # by its use type
    schedule: Schedule | None = None  # a user's or, for another fuel, that of the building's electricity
    closures: tuple[Span, ...] = ()  # declared by users
    rest_days: tuple[date, ...] | None = None  # holidays and closures on which its electricity stood idle
    dismissed: tuple[str, ...] = ()  # names of flags
    not_routine: tuple[Span, ...] = ()

    @property
    def heats(self) -> bool:
        return self.fuel in meters.HEATING_FUELS

    @property
    def may_rest(self) -> bool:
        """Any meter but electricity's may stand still for a season."""
        return self.fuel != meters.ELECTRICITY
