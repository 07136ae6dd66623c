"""Which pages, and which of their cards, go into each report."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from dash import html
from markupsafe import Markup

from core.errors import InputError
from core.store import Dataset
from dashboard.components.chart import Chart
from dashboard.components.elements import walk
from dashboard.components.headline import Headline
from dashboard.components.page import Page
from dashboard.components.table import Table
from dashboard.components.view import View
from dashboard.pages import all_pages
from dashboard.pages.overview.topics import TOPICS
from dashboard.report.filters import filters
from dashboard.report.printer import Printer, without_gestures
from dashboard.theme import Units

CARDS = {
    "overview": tuple(f"{topic.page.name}-chart" for topic in TOPICS),
    "usage": ("totals", "bridge", "fuels", "drivers", "buildings", "targets", "budget", "peaks", "bills"),
    "changes": ("evidence", "table"),
    "savings": ("leaders", "when", "table", "left-out", "fixes", "peers"),
    "benchmark": ("shapes", "heatmap", "standouts", "composition", "year", "eui-by-use", "peers"),
    "building": (
        "carpet",
        "typical",
        "waste",
        "calendar",
        "nights",
        "week",
        "days",
        "unusual",
        "signature",
        "after",
        "avoided",
        "eui-rank",
    ),
    "gcc": ("curves", "map", "tree", "make-up", "day", "week", "silhouette-curve", "stability", "linkages"),
    "occupancy": ("bills", "running", "use", "wasted", "dark", "sensors"),
    "air": ("watch", "risk", "timeline", "reasons", "lead", "totals", "week"),
}
# What qualifies or explains a whole page, and so stands under its tiles.
REMARKS = {
    "usage": ("basis",),
    "savings": ("basis",),
    "building": ("facts", "doubts"),
    "gcc": ("remarks", "key"),
    "occupancy": ("status",),
    "air": ("cautions",),
}
# The sentence that a page sets beside a card, and that the report sets under it.
VERDICTS = {
    ("building", "after"): "verdict",
    ("savings", "left-out"): "coverage",
    ("usage", "peaks"): "peak-finding",
    ("usage", "bills"): "bills-finding",
}
HALF_A_SHEET = 410  # pixels, less a title and its explanation
PAGES = {
    "meters": ("usage", "savings", "benchmark"),
    "regions": ("gcc",),
    "occupancy": ("occupancy",),
    "air": ("air",),
}
TOGETHER = ("savings", "benchmark")  # a report from either page holds both
SCOPE = {"fuel", "group"}


@dataclass(frozen=True)
class Exhibit:
    title: str
    how_to_read: str
    notes: Markup
    content: Chart | Table
    height: int


@dataclass(frozen=True)
class Chapter:
    title: str
    filters: list[str]
    headline: Headline
    remarks: list[Markup]
    exhibits: list[Exhibit]
    left_out: list[str]  # each card that the data cannot fill, with the reason


def chapters(
    dataset: Dataset | None, units: Units, page: str = "", values: Mapping[str, Any] | None = None
) -> list[Chapter]:
    """The dataset's usual chapters, or those that go with `page`, whose view is in `values`.

    All cover the same fuel and group. A page that is filtered in any other way stands alone.
    """
    values = values or {}
    names = PAGES[dataset.kind] if dataset and not page else (page,)
    if page in TOGETHER:
        opened = all_pages()[page]
        names = TOGETHER if filters(opened, opened.view_of(values, dataset, units)).keys() <= SCOPE else names
    scope = {field: values[field] for field in SCOPE if field in values}
    pages = [all_pages()[name] for name in names]
    views = [each.view_of(values if each.name == page else scope, dataset, units) for each in pages]
    written = []
    refusals = []
    for each, view in zip(pages, views, strict=True):
        try:
            written.append(_chapter(each, view))
        except InputError as error:
            refusals.append(error)
            written.append(Chapter(each.label, [], Headline(str(error), []), [], [], []))
    if len(refusals) == len(written):
        raise refusals[0]
    return written


def _chapter(page: Page, view: View) -> Chapter:
    headline = page.slots["headline"].draw(view)
    printer = Printer(page, view)
    parts = list(walk(page.layout(view)))
    cards = {getattr(part, "data-slot", ""): part for part in parts}
    exhibits = []
    left_out = []
    for name in CARDS[page.name]:
        if (card := cards.get(f"{page.name}-{name}")) is None:
            continue
        try:
            content = page.slots[name].draw(view)
            if (
                content.traces if isinstance(content, Chart) else len(content.rows)
            ):  # not so a map without outlines
                exhibit = _exhibit(printer, card, content)
                if verdict := VERDICTS.get((page.name, name)):
                    exhibit = replace(exhibit, notes=printer.markup(page.slots[verdict].draw(view)))
                exhibits.append(exhibit)
        except InputError as error:
            left_out.append(f"{printer.text(_first(html.H2, card))}: {error.cause.removesuffix('.')}.")
    remarks = [printer.markup(page.slots[name].draw(view)) for name in REMARKS.get(page.name, ())]
    title = printer.text(_first(html.H1, parts))
    return Chapter(title, list(filters(page, view).values()), headline, remarks, exhibits, left_out)


def _exhibit(printer: Printer, card: Any, content: Chart | Table) -> Exhibit:
    (title, how_to_read, controls, *_), body = (part.children for part in card.children)
    words = printer.text(title), without_gestures(printer.text(how_to_read))
    if isinstance(content, Table):
        return Exhibit(*words, Markup(), content, 0)
    graph, footer = body
    return Exhibit(
        *words, printer.markup([controls, footer]), content, _height(content, graph.style["height"])
    )


def _height(chart: Chart, on_screen: int) -> int:
    """Pixels. Lower than on screen, so that more fit a sheet, unless its rows' labels need the room."""
    rows = len(chart.layout.get("yaxis", {}).get("ticktext", ()))
    return min(on_screen, max(min(on_screen - 90, HALF_A_SHEET), 260, 14 * rows + 90))


def _first(kind: type, node: Any) -> Any:
    return next(part for part in walk(node) if isinstance(part, kind))
