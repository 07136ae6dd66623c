"""A tab's own choice of dataset. Its options come from a slot."""

from typing import Any

import dash_bootstrap_components as dbc
from dash.development.base_component import Component

from core.store import Dataset
from dashboard.components import controls


def picker(field: str, value: str) -> Component:
    control = dbc.Select([value], value, id=f"data-{field}", size="sm")
    return controls.labelled(f"data-{field}", "Dataset", control, 170)


def picker_options(datasets: list[Dataset], chosen: Dataset) -> dict[str, Any]:
    options = [{"value": d.name, "label": d.name + " (simulated)" * d.simulated} for d in datasets]
    return {"options": options, "value": chosen.name}
