"""What fills each place on the page: read the view, call `core`, return a figure."""

from dash.development.base_component import Component

from core import changes, feeds
from dashboard.components.chart import Chart
from dashboard.components.headline import Headline
from dashboard.components.page import Slots
from dashboard.components.table import Table
from dashboard.pages.changes import figures, findings, items
from dashboard.pages.changes.edits import sensitivity_form
from dashboard.pages.changes.view import ChangesView

slots = Slots()


@slots.fills("headline")
def headline(view: ChangesView) -> Headline:
    return findings.headline(view.week)


@slots.fills("weeks")
def weeks(view: ChangesView) -> list[Component]:
    return findings.other_weeks(view.as_of, *changes.watched_days(view.data))


@slots.fills("list")
def listing(view: ChangesView) -> list[Component]:
    troubles = [] if view.as_of else feeds.troubles(view.estate)
    return [*map(findings.trouble, troubles), *items.listing(view)]


@slots.fills("evidence")
def evidence(view: ChangesView) -> Chart:
    return figures.evidence(view.chosen) if view.chosen else figures.NO_EVIDENCE


@slots.fills("detail")
def detail(view: ChangesView) -> list[Component]:
    return items.detail(view, view.chosen) if view.chosen else []


@slots.fills("table", tab="table")
def table(view: ChangesView) -> Table:
    return findings.table(view.week)


@slots.fills("sensitivity", tab="sensitivity")
def sensitivity(view: ChangesView) -> Component:
    return sensitivity_form(changes.sensitivity(view.data))
