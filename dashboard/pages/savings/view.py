"""The page's settings, and the results that they point to."""

from functools import cached_property
from typing import Literal

from core import meters
from core.buildings.ranking import Ranking, ranking
from dashboard.components.view import View


class SavingsView(View):
    use: str = ""  # all
    by: Literal["kwh", "money", "kg_co2", "share"] = "kwh"
    building: str = ""  # whose finding is being marked

    @property
    def uses(self) -> list[str]:
        return sorted(set(meters.buildings(self.data)["use"]))

    @cached_property
    def ranking(self) -> Ranking:
        return ranking(self.data).of_use(self.use if self.use in self.uses else None).by(f"saving_{self.by}")
