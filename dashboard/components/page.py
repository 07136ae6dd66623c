"""A page: its view, its layout, and the function that fills each place in it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar
from urllib.parse import urlencode

from dash.development.base_component import Component

from core import store
from core.store import Dataset, Kind
from dashboard.components.access import check_admin, is_admin
from dashboard.components.edits import Edits
from dashboard.components.view import View
from dashboard.theme import METRIC, Units

Draw = TypeVar("Draw", bound=Callable[[Any], Any])


@dataclass(frozen=True)
class Slot:
    draw: Callable[[Any], Any]
    tab: str | None


class Slots(dict[str, Slot]):
    """The places that a page repaints whenever its view changes."""

    def fills(self, name: str, tab: str | None = None) -> Callable[[Draw], Draw]:
        """Fill the component `<page>-<name>`; with a `tab`, only while that tab is open.

        The function takes the view and returns a `Chart`, a `Table`, a `Headline`, a dict of the
        component's properties, or its children.
        """

        def register(draw: Draw) -> Draw:
            self[name] = Slot(draw, tab)
            return draw

        return register


@dataclass(frozen=True)
class Page:
    name: str  # its path, and the prefix of its components' ids
    label: str  # in the navigation
    icon: str  # a Bootstrap icon's name
    order: int
    kinds: tuple[Kind, ...]  # the datasets that it shows, the preferred kind first; none means no picker
    view: type[View]
    layout: Callable[[Any], list[Component]]  # takes the view; must be quick, so calls nothing slow
    slots: Slots = field(default_factory=Slots)
    edits: Edits = field(default_factory=Edits)
    for_admins: bool = False

    @property
    def is_allowed(self) -> bool:
        return not self.for_admins or is_admin()

    def datasets(self) -> list[Dataset]:
        fitting = [dataset for dataset in store.datasets() if dataset.kind in self.kinds]
        return sorted(fitting, key=lambda dataset: self.kinds.index(dataset.kind))

    @property
    def tabs(self) -> list[str]:
        return list(dict.fromkeys(slot.tab for slot in self.slots.values() if slot.tab))

    def view_of(self, values: Mapping[str, Any], dataset: Dataset | None, units: Units = METRIC) -> View:
        """The view that these values describe, with an unknown tab replaced by the first."""
        if self.for_admins:
            check_admin()  # every route that reads or edits a page comes through here
        if self.tabs and values.get("tab") not in self.tabs:
            values = {**values, "tab": self.tabs[0]}
        return self.view.of(values, dataset, units)

    def query_of(self, view: View) -> str:
        """The address's query: whatever differs from the defaults."""
        unsaid = {"tab"} if view.tab in self.tabs[:1] else set()
        values = view.model_dump(mode="json", exclude=unsaid, exclude_defaults=True, exclude_none=True)
        return urlencode(values, doseq=True)
