"""The page's settings, and the week that they point to."""

from datetime import date
from functools import cached_property
from typing import Literal

from core import changes
from core.changes import Change, Week
from dashboard.components.estate import EstateView


class ChangesView(EstateView):
    """Without a `fuel`, it shows them all."""

    as_of: date | None = None  # the last whole day of readings
    show: Literal["attention", "fresh", "open", "closed"] = "attention"
    change: str = ""  # the first that is listed

    @cached_property
    def week(self) -> Week:
        return changes.week(self.data, self.as_of, fuel=self.fuel or None)

    @property
    def listed(self) -> tuple[Change, ...]:
        week = self.week
        fresh = tuple(filter(week.is_fresh, week.changes))
        return {"attention": week.attention, "fresh": fresh, "open": week.changes, "closed": week.closed}[
            self.show
        ]

    @property
    def chosen(self) -> Change | None:
        return self.week.find(self.change) or next(iter(self.listed), None)
