"""What fills each place on the page: read the view, call `core`, return a figure."""

from dash.development.base_component import Component

from core.buildings import settings
from core.buildings.detail import fixes
from dashboard.components.chart import Chart
from dashboard.components.headline import Headline
from dashboard.components.page import Slots
from dashboard.components.table import Table
from dashboard.pages.savings import figures, findings
from dashboard.pages.savings.layout import prices_form
from dashboard.pages.savings.view import SavingsView

slots = Slots()


@slots.fills("headline")
def headline(view: SavingsView) -> Headline:
    return findings.headline(view.ranking)


@slots.fills("basis")
def basis(view: SavingsView) -> list[Component]:
    return findings.basis(view.ranking)


@slots.fills("prices")
def prices(view: SavingsView) -> list[Component]:
    return prices_form(settings.prices(view.data))


@slots.fills("leaders")
def leaders(view: SavingsView) -> Chart:
    return figures.leaders(view.ranking, view.by, view.dataset)


@slots.fills("when")
def when(view: SavingsView) -> Chart:
    return figures.when(view.ranking)


@slots.fills("table", tab="list")
def table(view: SavingsView) -> Table:
    return figures.table(view.ranking, view.dataset)


@slots.fills("fixes", tab="fixes")
def finished(view: SavingsView) -> Table:
    return figures.fixes(fixes(view.data), view.dataset)


@slots.fills("peers", tab="peers")
def peers(view: SavingsView) -> Table:
    return figures.use_types(view.ranking)
