"""The page's settings, and the results that they point to."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, Literal

from core import meters
from core.buildings.ranking import Ranking, ranking
from dashboard.components.links import not_here
from dashboard.components.year import YearView


class SavingsView(YearView):
    use: str = ""  # all
    by: Literal["kwh", "money", "kg_co2", "share"] = "kwh"
    suggested: bool = False  # rank with what peers suggest, too

    def unmet(self, values: Mapping[str, Any]) -> list[str]:
        return super().unmet(values) + not_here("use", self.use, self.uses)

    @property
    def uses(self) -> list[str]:
        return sorted(set(meters.all_buildings(self.estate)["use"]))

    @property
    def measure(self) -> str:
        return f"{'saving' if self.suggested else 'shown'}_{self.by}"

    @cached_property
    def ranking(self) -> Ranking:
        return (
            ranking(self.data, self.until)
            .of_use(self.use if self.use in self.uses else None)
            .by(self.measure)
        )
