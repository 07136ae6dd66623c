"""The top of a page: its title, the finding in one sentence, and the figure tiles."""

from collections.abc import Sequence
from dataclasses import dataclass

from dash import html
from dash.development.base_component import Component

from dashboard.components.elements import attributes


@dataclass(frozen=True)
class Tile:
    label: str
    value: str
    note: str = ""
    link: str | None = None

    def component(self) -> Component:
        parts = [
            html.Span(self.label, className="tile-label"),
            html.Span(self.value, className="tile-value"),
            html.Span(self.note, className="tile-note", title=self.note),
        ]
        return (
            html.A(parts, href=self.link, className="tile")
            if self.link
            else html.Div(parts, className="tile")
        )


@dataclass(frozen=True)
class Headline:
    """What the slot "headline" returns. The overview and the report show it too."""

    finding: str
    tiles: Sequence[Tile]


def top(page: str, title: str | Component, controls: Sequence[Component]) -> list[Component]:
    """Title, finding, sticky control bar and tiles: how every page starts."""
    finding = html.P(id=f"{page}-finding", className="finding", **attributes(aria_live="polite"))
    return [
        html.Header([html.H1(title), finding], className="page-header"),
        html.Div(list(controls), id=f"{page}-controls", className="control-bar", hidden=not controls),
        html.Div(id=f"{page}-tiles", className="tiles"),
    ]
