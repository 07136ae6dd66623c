"""What the Retrain button does."""

from dash import Dash, Input, State

from core import air
from dashboard.components import editing


def register(app: Dash) -> None:
    clicked = Input("air-retrain", "n_clicks"), State("air-dataset", "value")
    app.callback(*clicked, prevent_initial_call=True)(_retrain)
    editing.listen(app, "air")


def _retrain(clicks: int | None, name: str) -> None:
    def save() -> None:
        air.retrain(name)

    if clicks:
        editing.attempt("air", "air-retrain", save)
