"""What fills each place on the page: read the view, call `core`, return a figure."""

from dash.development.base_component import Component

from core.buildings import settings
from core.buildings.comparisons import fixes
from core.buildings.survey import survey
from dashboard.components.chart import Chart
from dashboard.components.headline import Headline
from dashboard.components.page import Slots
from dashboard.components.table import Table
from dashboard.pages.savings import figures, findings, tables
from dashboard.pages.savings.edits import cut_form
from dashboard.pages.savings.view import SavingsView

slots = Slots()


@slots.fills("headline")
def headline(view: SavingsView) -> Headline:
    return findings.headline(view.ranking, view.scope)


@slots.fills("basis")
def basis(view: SavingsView) -> list[Component]:
    return findings.basis(view.ranking, view.group)


@slots.fills("leaders")
def leaders(view: SavingsView) -> Chart:
    return figures.leaders(view.ranking, view.by, view.suggested, view.scope)


@slots.fills("when")
def when(view: SavingsView) -> Chart:
    return figures.when(view.ranking)


@slots.fills("table", tab="list")
def table(view: SavingsView) -> Table:
    return tables.findings(view.ranking, view.scope)


@slots.fills("coverage", tab="left-out")
def coverage(view: SavingsView) -> list[Component]:
    return findings.coverage(view.ranking, survey(view.data, view.until).shared_faults)


@slots.fills("left-out", tab="left-out")
def left_out(view: SavingsView) -> Table:
    return tables.left_out(view.ranking, view.scope)


@slots.fills("fixes", tab="fixes")
def finished(view: SavingsView) -> Table:
    return tables.fixes(fixes(view.data), view.scope)


@slots.fills("peers", tab="peers")
def peers(view: SavingsView) -> Table:
    return tables.use_types(view.ranking)


@slots.fills("cut", tab="peers")
def cut(view: SavingsView) -> Component:
    return cut_form(settings.base_load_cut(view.data))
