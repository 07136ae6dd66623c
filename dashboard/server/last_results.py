"""After an import, a page shows its last results, with their date, while the new ones are computed."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from dash import html
from dash.development.base_component import Component

from core import store
from core.store import Dataset
from dashboard import theme
from dashboard.components.elements import icon
from dashboard.components.page import Page

NEAREST = 2  # the snapshots before this one that are always tried, since a command may have computed them

Dated = tuple[Dataset, datetime]

_last_complete: dict[tuple[str, str], Dated] = {}  # by page and dataset, the snapshot last painted in full


def note_complete(page: Page, dataset: Dataset) -> None:
    last = _last_complete.get((page.name, dataset.id))
    if (not last or last[0].parts != dataset.parts) and (stood := store.stood_since(dataset)):
        _last_complete[page.name, dataset.id] = dataset, stood


def candidates(page: Page, dataset: Dataset) -> Iterator[Dated]:
    """Earlier snapshots whose results may still be there, newest first. A page never steps back in time."""
    last = _last_complete.get((page.name, dataset.id))
    if last and last[0].parts == dataset.parts:
        return
    for number, (earlier, stood) in enumerate(store.before_imports(dataset)):
        if last and last[1] >= stood:
            yield replace(last[0], scope=dataset.scope), last[1]
            return
        if number < NEAREST:
            yield earlier, stood
        elif not last:
            return


def label(stood: datetime) -> Component:
    text = f"These results are as of {theme.moment(stood)}, before the latest import."
    return html.P([icon("clock-history"), text], className="last-results")
