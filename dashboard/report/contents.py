"""Which pages, and which of their cards, go into each report."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from dash import html
from dash.development.base_component import Component

from core.errors import InputError
from core.store import Dataset
from dashboard.components.chart import Chart
from dashboard.components.headline import Headline
from dashboard.components.page import Page
from dashboard.components.table import Table
from dashboard.components.view import View
from dashboard.pages import all_pages
from dashboard.theme import Units

CARDS = {
    "savings": ("leaders", "when", "table", "fixes", "peers"),
    "benchmark": ("shapes", "heatmap", "composition", "year", "eui-by-use", "peers"),
    "building": (
        "carpet",
        "typical",
        "calendar",
        "nights",
        "week",
        "days",
        "unusual",
        "signature",
        "eui-rank",
    ),
    "gcc": ("map", "tree", "make-up", "day", "week", "silhouette-curve", "stability", "linkages"),
    "occupancy": ("bills", "running", "use", "wasted", "dark", "sensors"),
    "air": ("watch", "risk", "timeline", "reasons", "lead", "week", "totals"),
}
PAGES = {
    "meters": ("savings", "benchmark"),
    "regions": ("gcc",),
    "occupancy": ("occupancy",),
    "air": ("air",),
}


@dataclass(frozen=True)
class Exhibit:
    title: str
    how_to_read: str
    notes: list[str]
    content: Chart | Table
    height: int


@dataclass(frozen=True)
class Chapter:
    title: str
    headline: Headline
    exhibits: list[Exhibit]
    left_out: list[str]  # each card that the data cannot fill, with the reason


def chapters(
    dataset: Dataset, units: Units, page: str = "", values: Mapping[str, Any] | None = None
) -> list[Chapter]:
    """The dataset's usual chapters or, if `page` is none of them, that page alone. `values` is its view."""
    names = PAGES[dataset.kind] if not page or page in PAGES[dataset.kind] else (page,)
    pages = [all_pages()[name] for name in names]
    views = [each.view_of(values or {} if each.name == page else {}, dataset, units) for each in pages]
    written, refusals = [], []
    for each, view in zip(pages, views, strict=True):
        try:
            written.append(_chapter(each, view))
        except InputError as error:
            refusals.append(error)
            written.append(Chapter(each.label, Headline(str(error), []), [], []))
    if len(refusals) == len(written):
        raise refusals[0]
    return written


def _chapter(page: Page, view: View) -> Chapter:
    headline = page.slots["headline"].draw(view)
    layout = html.Div(page.layout(view))
    exhibits, left_out = [], []
    cards = {getattr(found, "data-slot", ""): found for found in _walk(layout)}
    for name in CARDS[page.name]:
        if (card := cards.get(id := f"{page.name}-{name}")) is None:  # such as the map, without outlines
            continue
        header, body = card.children
        title = _text(page, view, header.children[0])
        try:
            content = page.slots[name].draw(view)
            if content.traces if isinstance(content, Chart) else len(content.rows):
                notes = (
                    [_text(page, view, part) for part in body.children[1:]]
                    if isinstance(content, Chart)
                    else []
                )
                height = card[id].style["height"] if isinstance(content, Chart) else 0
                exhibits.append(Exhibit(title, _text(page, view, header.children[1]), notes, content, height))
        except InputError as error:
            left_out.append(f"{title}: {error.cause.removesuffix('.')}.")
    heading = next(found for found in _walk(layout) if isinstance(found, html.H1))
    return Chapter(_text(page, view, heading), headline, exhibits, left_out)


def _walk(node: Any) -> Iterator[Any]:
    if isinstance(node, list | tuple):
        for child in node:
            yield from _walk(child)
    elif isinstance(node, Component):
        yield node
        yield from _walk(getattr(node, "children", None))


def _text(page: Page, view: View, node: Any) -> str:
    """The words in a piece of the layout, with its slots filled and its controls left out."""
    if isinstance(node, list | tuple):
        return " ".join(filter(None, (_text(page, view, child) for child in node)))
    if not isinstance(node, Component):
        return node if isinstance(node, str) else ""
    if isinstance(node, html.Label | html.Button):
        return ""
    slot = page.slots.get(str(getattr(node, "id", "")).removeprefix(f"{page.name}-"))
    return _text(page, view, slot.draw(view) if slot else getattr(node, "children", None))
