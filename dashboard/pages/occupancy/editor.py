"""The server's side of the floor editor. assets/occupancy-editor*.js is the other."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from core.floor import SENSOR_LABELS, Floor, editing
from core.floor.picture import MAX_BYTES
from dashboard.components.access import can_edit
from dashboard.components.cards import card
from dashboard.components.edits import Edits, Saved, Typed
from dashboard.pages.occupancy.view import OccupancyView

edits = Edits()


def cards() -> list[Component]:
    return [
        card(
            "Draw the floor",
            "Add a picture of the plan, draw each room on it, and place the doors and the sensors. Rooms "
            "that are not drawn are replayed as a schematic beside it. Doors help the models to follow "
            "people.",
            html.Div(id="occupancy-editor", className="editor"),
            slot="occupancy-editor",
        )
    ]


def drawing(floor: Floor, dataset: str) -> dict[str, Any]:
    return {
        "dataset": dataset,
        "drawing": floor.model_dump(mode="json", include=set(editing.Drawing.model_fields)),
        "types": SENSOR_LABELS,
        "editable": can_edit(),
        "largestPicture": MAX_BYTES,
    }


@edits.saves("drawing")
def save_drawing(view: OccupancyView, typed: Typed) -> None:
    editing.set_drawing(view.dataset, typed["drawing"])


@edits.saves("picture")
def save_picture(view: OccupancyView, typed: Typed) -> Saved:
    editing.set_picture(view.dataset, typed["source"], typed["file"])
    return Saved("The picture is saved." if typed["source"] else "The picture is removed.")
