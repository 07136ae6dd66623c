"""Which dataset of each kind the overview shows."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from pydantic import PrivateAttr

from core import store
from core.errors import InputError
from core.store import Dataset, Kind
from dashboard.components.headline import Headline
from dashboard.components.links import not_here
from dashboard.components.page import Page
from dashboard.components.view import View


class OverviewView(View):
    meters: str = ""
    regions: str = ""
    occupancy: str = ""
    air: str = ""

    _openings: dict[str, View] = PrivateAttr(default_factory=dict)

    def unmet(self, values: Mapping[str, Any]) -> list[str]:
        return [
            said
            for kind in store.KINDS
            for said in not_here("dataset", getattr(self, kind), self.names(kind))
        ]

    @cached_property
    def snapshot(self) -> list[Dataset]:
        return store.datasets()

    def names(self, kind: Kind) -> list[str]:
        return [dataset.name for dataset in self.snapshot if dataset.kind == kind]

    def chosen(self, kind: Kind) -> Dataset | None:
        fitting = [dataset for dataset in self.snapshot if dataset.kind == kind]
        named = [dataset for dataset in fitting if dataset.name == getattr(self, kind)]
        return next(iter(named or fitting), None)

    def opening(self, page: Page) -> View:
        """What another page shows when it is first opened."""
        if page.name not in self._openings:
            if (dataset := next(filter(None, map(self.chosen, page.kinds)), None)) is None:
                raise InputError(f"No {page.kinds[0]} data yet", "Load some to see this")
            self._openings[page.name] = page.view_of({}, dataset, self.units)
        return self._openings[page.name]

    def headline_of(self, page: Page) -> Headline:
        return page.slots["headline"].draw(self.opening(page))
