"""A short table whose rows have buttons. On a phone each row is a block; see assets/datasets.css."""

from collections.abc import Sequence
from typing import Any

from dash import html
from dash.development.base_component import Component


def listing(headings: Sequence[str], rows: Sequence[Sequence[Any]]) -> Component:
    """An empty heading stands over the buttons."""
    titles = [html.Th(text or html.Span("Actions", className="visually-hidden")) for text in headings]
    body = html.Tbody([html.Tr([html.Td(cell) for cell in row]) for row in rows])
    return html.Table([html.Thead(html.Tr(titles)), body], className="listing")


def actions(buttons: Sequence[Component | None]) -> Component:
    return html.Div(list(buttons), className="listing-actions")
