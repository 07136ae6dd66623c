"""The fuel switch and the group filter, for every page that shows an estate."""

from collections.abc import Mapping
from typing import Any, Self

from dash.development.base_component import Component

from core import meters
from core.store import Dataset
from dashboard.components import controls
from dashboard.components.links import not_here
from dashboard.components.view import View
from dashboard.theme import METRIC, Units


class EstateView(View):
    """Its `data` is the chosen group, set to the chosen fuel. What the dataset lacks counts as not chosen."""

    fuel: str = ""
    group: str = ""

    _estate: Dataset | None = None

    @classmethod
    def of(cls, values: Mapping[str, Any], data: Dataset | None = None, units: Units = METRIC) -> Self:
        if data is None or data.kind != "meters":
            return super().of({**values, "fuel": "", "group": ""}, data, units)
        group = values.get("group") if values.get("group") in meters.groups(data) else ""
        fuel = values.get("fuel") if values.get("fuel") in meters.drawn_fuels(data) else ""
        part = meters.within(data, group=group)
        shown = meters.within(part, fuel if fuel in meters.drawn_fuels(part) else None)
        fuel = fuel and meters.fuel_of(shown)
        view = super().of({**values, "fuel": fuel, "group": group}, shown, units)
        view._estate = data
        return view

    def unmet(self, values: Mapping[str, Any]) -> list[str]:
        return [
            *not_here("group", values.get("group") or "", [self.group]),
            *not_here("fuel", values.get("fuel") or "", [self.fuel]),
        ]

    @property
    def estate(self) -> Dataset:
        """The dataset before the fuel and the group were chosen."""
        return self._estate or self.data

    @property
    def subject(self) -> str:
        return " ".join(filter(None, (self.dataset, self.fuel, self.group)))

    @property
    def scope(self) -> dict[str, str]:
        """What a link must carry to show the same dataset, fuel and group."""
        chosen = {"dataset": self.dataset, "fuel": self.fuel, "group": self.group}
        return {field: value for field, value in chosen.items() if value}

    @property
    def scope_text(self) -> str:
        """Such as "gas in Engineering", for a sentence that says what it covers."""
        return meters.fuel_of(self.data) + (f" in {self.group}" if self.group else "")


def scope_controls(page: str, view: EstateView, *, energy_only: bool = False) -> list[Component]:
    """The controls for `fuel` and `group`, each only where there is a choice."""
    if view.estate.kind != "meters":
        return []
    found: list[Component] = []
    fuels = meters.drawn_fuels(view.estate)
    if energy_only and meters.fuel_of(view.data) != meters.WATER:
        fuels = tuple(fuel for fuel in fuels if fuel != meters.WATER)
    if len(fuels) > 1:
        labels = {fuel: fuel.capitalize() for fuel in fuels}
        fuel = meters.fuel_of(view.data)
        if len(fuels) <= 3:
            found.append(controls.segmented(f"{page}-fuel", "Fuel", fuel, labels))
        else:
            found.append(controls.select(f"{page}-fuel", "Fuel", fuel, labels, width=120))
    if groups := meters.groups(view.estate):
        labels = {"": "All buildings"} | {group: group for group in groups}
        found.append(controls.select(f"{page}-group", "Group", view.group, labels, width=140))
    return found
