"""What the page's two Save buttons do."""

from typing import Any

from dash import Dash, Input, State

from core.buildings import settings
from core.errors import InputError
from dashboard.components import editing
from dashboard.components.buildings import building_link

PRICES = ("day", "night", "night_from", "night_until", "currency", "kg_co2_per_kwh", "base_load_cut")


def register(app: Dash) -> None:
    for form, fields, save in (
        ("prices", PRICES, _save_prices),
        ("status", ("building", "state", "done_on"), _save_status),
    ):
        states = [State(f"savings-{name}", "value", allow_optional=True) for name in ("dataset", *fields)]
        app.callback(Input(f"savings-save-{form}", "n_clicks"), *states, prevent_initial_call=True)(save)
    editing.listen(app, "savings")


def _save_prices(clicks: int | None, dataset: str, *values: Any) -> None:
    given = dict(zip(PRICES, values, strict=True))
    given["currency"] = (given["currency"] or "").strip()
    given["base_load_cut"] = given["base_load_cut"] and given["base_load_cut"] / 100
    if clicks:
        editing.attempt(
            "savings", "savings-prices", lambda: settings.set_prices(dataset, settings.Prices(**given))
        )


def _save_status(clicks: int | None, dataset: str, building: str, state: str, done_on: str | None) -> None:
    def save() -> str | None:
        if not building:
            raise InputError("No building is chosen", "Choose one first")
        day = editing.day_from(done_on) if state == settings.DONE else None
        settings.set_status(dataset, building, settings.Status(state, day))
        return building_link(dataset, building, "compare") if day else None

    if clicks:
        editing.attempt("savings", "savings-status", save)
