"""The page's tabs. It names no dataset, so an import never reopens it."""

from dash import html
from dash.development.base_component import Component

from core.ingest import limits
from dashboard.components import headline
from dashboard.components.cards import tabs
from dashboard.components.elements import attributes
from dashboard.pages.data import alerts, coverage, datasets, feeds
from dashboard.pages.data.estate import buildings, meters
from dashboard.pages.data.importing import layout as importing
from dashboard.pages.data.view import DataView


def layout(view: DataView) -> list[Component]:
    return [
        *headline.top("data", "Data", []),
        html.Div(id="data-message", **attributes(data_limit=limits.UPLOAD_BYTES)),
        tabs(
            "data",
            view.tab,
            files=("Import", importing.cards()),
            feeds=("Feeds", feeds.cards(view)),
            alerts=("Alerts", alerts.cards(view)),
            datasets=("Datasets", datasets.cards()),
            coverage=("Coverage", coverage.cards(view)),
            buildings=("Buildings", buildings.cards(view)),
            meters=("Meters", meters.cards(view)),
        ),
        html.Datalist(id="data-zones"),
    ]
