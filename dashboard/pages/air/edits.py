"""What the Retrain button does, and what the page's scripts listen to."""

from dash import ClientsideFunction, Dash, Input, Output, State

from core import air
from dashboard.components import editing


def register(app: Dash) -> None:
    """The scripts are in assets/air.js."""
    for script, *wiring in (
        ("airPollutantChosen", Output("air-threshold", "value"), Input("air-pollutant", "value")),
        ("airPeriodChosen", Input("air-period", "value")),
        ("airRoomChosen", Input("air-room", "value")),
    ):
        app.clientside_callback(ClientsideFunction("wattloom", script), *wiring, prevent_initial_call=True)
    clicked = Input("air-retrain", "n_clicks"), State("air-dataset", "value")
    app.callback(*clicked, prevent_initial_call=True)(_retrain)
    editing.listen(app, "air")


def _retrain(clicks: int | None, name: str) -> None:
    def save() -> None:
        air.retrain(name)

    if clicks:
        editing.attempt("air", "air-retrain", save)
