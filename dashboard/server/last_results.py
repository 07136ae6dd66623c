"""After an import, a page shows its last results, with their date, while the new ones are computed."""

from collections.abc import Iterator
from datetime import datetime
from itertools import islice

from dash import html
from dash.development.base_component import Component

from core import store
from core.store import Dataset
from dashboard import theme
from dashboard.components.elements import icon
from dashboard.components.page import Page

NEAREST = 2  # the snapshots before this one that are always tried, since a command may have computed them

_last_complete: dict[tuple[str, str], str] = {}  # by page and dataset, the fingerprint last painted in full


def note_complete(page: Page, dataset: Dataset) -> None:
    _last_complete[page.name, dataset.id] = dataset.fingerprint


def candidates(page: Page, dataset: Dataset) -> Iterator[tuple[Dataset, datetime]]:
    """Earlier snapshots whose results may still be there, newest first. A page never steps back in time."""
    complete = _last_complete.get((page.name, dataset.id))
    if complete != dataset.fingerprint:
        earlier = store.before_imports(dataset)
        yield from islice(earlier, NEAREST)
        yield from islice((found for found in earlier if complete and found[0].fingerprint == complete), 1)


def label(stood: datetime) -> Component:
    text = f"These results are for the data of {theme.moment(stood)}, before the latest import."
    return html.P([icon("clock-history"), text], className="last-results")
