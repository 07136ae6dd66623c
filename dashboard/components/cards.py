"""Cards for charts and tables, and the rows and tabs that hold them."""

from collections.abc import Sequence
from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from dashboard import theme
from dashboard.components.elements import attributes, icon, icon_button
from dashboard.components.table import grid

CHART_CONFIG: Any = {"displayModeBar": False, "showSendToCloud": False, "showTips": False}
BLANK = {
    "data": [],
    "layout": {
        "paper_bgcolor": theme.CLEAR,
        "plot_bgcolor": theme.CLEAR,
        "xaxis": {"visible": False},
        "yaxis": {"visible": False},
    },
}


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
        [html.Summary(icon("question-circle"), title="How to read this"), html.P(how_to_read)],
        className="how-to-read",
    )
    header = [
        html.H2(title),
        explanation if how_to_read else None,
        html.Div(list(controls), className="card-controls"),
        html.Div(list(buttons), className="card-buttons"),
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
    graph = dcc.Graph(id=id, figure=BLANK, config=CHART_CONFIG, responsive=True, style={"height": height})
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
        [html.Span("Search", className="visually-hidden"), dcc.Input(type="search", placeholder="Search")],
        className="table-search",
    )
    controls = [*controls, search] if searchable else controls
    body = grid(id, height, getRowId="params.data._row")  # so that a repaint redraws only changed cells
    return card(title, how_to_read, body, span=span, slot=id, controls=controls, buttons=[_csv_button()])


def row(*cards: Component | None) -> html.Div:
    """Cards side by side; those that do not fit in twelve twelfths wrap."""
    return html.Div(list(cards), className="card-row")


def tabs(page: str, selected: str, **contents: tuple[str, Sequence[Component]]) -> html.Div:
    """`name=(label, cards)` for each tab. Only the open one's slots are drawn."""
    # Dash's own tab cannot take the keyboard's focus; a button in it can.
    headers = [
        dcc.Tab(label=html.Button(label), value=name, id=f"{page}-tab-{name}")
        for name, (label, _) in contents.items()
    ]
    panels = [
        _panel(f"{page}-panel-{name}", cards, name == selected) for name, (_, cards) in contents.items()
    ]
    return html.Div(
        [dcc.Tabs(headers, id=f"{page}-tab", value=selected, mobile_breakpoint=0), *panels],
        className="page-tabs",
    )


def _panel(id: str, cards: Sequence[Component], is_open: bool) -> dcc.Tabs:
    """A lone tab serves as a latch: its cards are built when first opened, and kept after. See view.js."""
    value, state = ("built", "tab-panel") if is_open else ("", "tab-panel closed")
    return dcc.Tabs([dcc.Tab(row(*cards), value="built")], id=id, value=value, parent_className=state)


def _csv_button() -> html.Button:
    return icon_button("download", "Download the numbers as CSV", "downloadNumbers")
