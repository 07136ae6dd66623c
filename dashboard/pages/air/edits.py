"""Retraining, and the region whose holidays the site keeps."""

from core import air
from dashboard.components.edits import Edits, Saved, Typed
from dashboard.pages.air.view import AirView

edits = Edits()


@edits.saves("retrain")
def retrain(view: AirView, _: Typed) -> Saved:
    air.retrain(view.dataset)
    return Saved("The model now learns from every reading so far.")


@edits.saves("holidays")
def keep_holidays(view: AirView, typed: Typed) -> None:
    with typed.about("region"):
        air.keep_holidays(view.dataset, typed["region"])
