"""The page's one form."""

from dash.development.base_component import Component

from core.buildings import settings
from dashboard.components import form
from dashboard.components.edits import Edits, Typed
from dashboard.pages.savings.view import SavingsView

edits = Edits()


def cut_form(share: float) -> Component:
    label = "Peers may suggest cutting a base load by (%)"
    return form.form("cut", [form.number("percent", label, round(100 * share, 4), width=280)])


@edits.saves("cut")
def save_cut(view: SavingsView, typed: Typed) -> None:
    settings.set_base_load_cut(view.dataset, typed.number("percent", 0, 100) / 100)
