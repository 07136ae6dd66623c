"""Small pieces of HTML."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

from dash import html
from dash.development.base_component import Component

Tree = TypeVar("Tree", bound=Component)


def attributes(**values: Any) -> dict[str, Any]:
    """`aria_label="x"` as the attribute `aria-label`."""
    return {name.replace("_", "-"): value for name, value in values.items()}


def icon(name: str) -> html.I:
    return html.I(className=f"bi bi-{name}", **attributes(aria_hidden="true"))


def icon_button(name: str, label: str, action: str, **data: Any) -> html.Button:
    """A button that runs `wattloom.actions[action]` in the browser."""
    extra = attributes(aria_label=label, data_action=action, **data)
    return html.Button(className=f"icon-button bi bi-{name}", title=label, **extra)


def action(label: str, name: str, /, *, primary: bool = False, **data: Any) -> html.Button:
    """A button that runs `wattloom.actions[name]`, which finds `data` on it."""
    extra = attributes(data_action=name, **{f"data_{key}": value for key, value in data.items()})
    return html.Button(
        label, className=f"btn btn-sm btn-{'primary' if primary else 'outline-secondary'}", **extra
    )


def badge(text: str, tone: str = "neutral") -> html.Span:
    """`tone` is neutral, good, warning or bad."""
    return html.Span(text, className=f"tag tag-{tone}")


def swatch(colour: str) -> html.Span:
    return html.Span(className="swatch", style={"background": colour})


def legend(colours: Mapping[str, str]) -> html.Div:
    return html.Div(
        [html.Span([swatch(colour), name]) for name, colour in colours.items()], className="legend"
    )


def plain_table(headings: Sequence[str], rows: Sequence[Sequence[Any]], if_empty: str) -> Component:
    """A few rows whose cells may hold links and buttons."""
    if not rows:
        return html.P(if_empty, className="weak")
    unseen = html.Span("Actions", className="visually-hidden")
    head = html.Thead(html.Tr([html.Th(heading or unseen) for heading in headings]))
    body = html.Tbody([html.Tr([html.Td(cell) for cell in cells]) for cells in rows])
    return html.Div(html.Table([head, body], className="data-table"), className="data-scroll")


def walk(node: Any) -> Iterator[Any]:
    if isinstance(node, list | tuple):
        for child in node:
            yield from walk(child)
    elif isinstance(node, Component):
        yield node
        yield from walk(getattr(node, "children", None))


def without_click_counts(tree: Tree) -> Tree:
    """Dash counts each click on, or inside, an element that has an id, and that delays every control."""
    for part in walk(tree):
        if "disable_n_clicks" in part.available_properties and hasattr(part, "id"):
            part.disable_n_clicks = True
    return tree
