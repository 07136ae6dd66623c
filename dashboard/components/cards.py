"""Cards for charts and tables, and the rows and tabs that hold them."""

from collections.abc import Sequence
from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from dashboard.components.elements import attributes, icon_button


def card(
    title: str,
    how_to_read: str,
    body: Any,
    *,
    span: int = 12,
    slot: str = "",
    controls: Sequence[Component] = (),
    buttons: Sequence[Component] = (),
) -> html.Section:
    """`span` is in twelfths of a row. A card shows the progress or the error of the `slot` (an id) in it."""
    explanation = html.Details(
        [html.Summary(className="bi bi-question-circle", title="How to read this"), html.P(how_to_read)],
        className="how-to-read",
    )
    header = [
        html.H2(title),
        explanation if how_to_read else None,
        html.Div(list(controls), className="card-controls") if controls else None,
        *buttons,
    ]
    return html.Section(
        [html.Header(header), html.Div(body, className="card-content")],
        className=f"panel span-{span}",
        **attributes(data_slot=slot),
    )


def chart_card(
    id: str,
    title: str,
    how_to_read: str,
    *,
    span: int = 12,
    height: int = 360,
    controls: Sequence[Component] = (),
    footer: Component | None = None,
) -> html.Section:
    graph = html.Div(id=id, className="chart", style={"height": height})
    buttons = [icon_button("image", "Download the picture", "downloadPicture"), _csv_button()]
    return card(title, how_to_read, [graph, footer], span=span, slot=id, controls=controls, buttons=buttons)


def table_card(
    id: str,
    title: str,
    how_to_read: str,
    *,
    span: int = 12,
    height: int = 440,
    searchable: bool = True,
    controls: Sequence[Component] = (),
) -> html.Section:
    search = html.Label(
        [
            html.Span("Search", className="visually-hidden"),
            dcc.Input(id=f"{id}-search", type="search", placeholder="Search"),
        ],
        className="table-search",
    )
    controls = [*controls, search] if searchable else controls
    body = html.Div(id=id, className="grid", style={"height": height})
    return card(title, how_to_read, body, span=span, slot=id, controls=controls, buttons=[_csv_button()])


def row(*cards: Component | None) -> html.Div:
    """Cards side by side; those that do not fit in twelve twelfths wrap."""
    return html.Div(list(cards), className="card-row")


def tabs(page: str, selected: str, **contents: tuple[str, Sequence[Component]]) -> html.Div:
    """`name=(label, cards)` for each tab. Only the open one's slots are drawn. See assets/tabs.js."""
    headers = []
    panels = []
    for name, (label, cards) in contents.items():
        tab = f"{page}-tab-{name}"
        panel = f"{page}-panel-{name}"
        is_open = name == selected
        state = attributes(aria_selected=is_open, aria_controls=panel, data_action="openTab", data_tab=name)
        headers.append(html.Button(label, id=tab, role="tab", **state))
        classes = "tab-panel" if is_open else "tab-panel closed"
        named = attributes(aria_labelledby=tab)
        panels.append(html.Div(row(*cards), id=panel, className=classes, role="tabpanel", **named))
    return html.Div([html.Div(headers, role="tablist"), *panels], className="page-tabs")


def _csv_button() -> html.Button:
    return icon_button("download", "Download the numbers as CSV", "downloadNumbers")
