"""How a cluster is named, coloured and selected, the same in every chart."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from dash import html
from dash.development.base_component import Component

from core.gcc import Clustering
from dashboard import theme
from dashboard.components.buildings import building_links
from dashboard.components.chart import Chart, Trace, leads_to, plain
from dashboard.components.elements import attributes, swatch
from dashboard.components.view import address, addresses

SELECT = address(tab="inside", focus="")
DIMMED = 0.2
NOTHING = Chart([], {}, pd.DataFrame())
"""For a card that this dataset hides."""


def title(result: Clustering, label: int) -> str:
    return result.names[label] if label == result.alone else f"#{label + 1} · {result.names[label]}"


def titles(result: Clustering) -> list[str]:
    """Each cluster's title, safe for a chart."""
    return [plain(title(result, label)) for label in range(result.count)]


def colour(result: Clustering, label: int, selected: int | None = None) -> str:
    own = theme.MUTED if label == result.alone else theme.category(label)
    return own if selected in (None, label) else theme.faded(own, DIMMED)


def colours(result: Clustering, selected: int | None = None) -> list[str]:
    return [colour(result, label, selected) for label in range(result.count)]


def selects(label: int) -> Trace:
    """A click on this trace selects the cluster."""
    return leads_to(f"{SELECT}{label + 1}")


def selects_each(labels: np.ndarray) -> Trace:
    """A click on a point or a cell selects its cluster."""
    return leads_to(SELECT, labels + 1)


def series_links(result: Clustering, names: np.ndarray, scope: Mapping[str, str]) -> list[str]:
    """A building's own page, or a region's autocorrelations."""
    if result.noun == "building":
        return building_links(buildings=names.tolist(), **scope)
    return addresses("", "series", names.tolist(), tab="stationarity")


def chips(result: Clustering, selected: int | None) -> list[Component]:
    """The key to the colours, which also selects a cluster or lets go of it."""
    return [
        html.A(
            [swatch(colour(result, label)), title(result, label)],
            href=address(focus=0 if label == selected else label + 1),
            **attributes(aria_current=str(label == selected).lower()),
        )
        for label in range(result.count)
    ]
