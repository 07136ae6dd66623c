"""Labelled controls. One whose id is `<page>-<field>` sets that field of the view, and the address."""

import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Any

import dash_bootstrap_components as dbc
from dash import dcc, html
from dash.development.base_component import Component

from dashboard.components.elements import attributes, icon

Options = Mapping[Any, str] | Sequence[str]  # value → label, or values that are their own labels


def labelled(id: str, label: str, control: Component, width: int | None = None, **data: Any) -> html.Div:
    """`width` is the preferred one, in pixels; it shrinks somewhat before the bar wraps."""
    return html.Div(
        [html.Label(label, id=f"{id}-label", htmlFor=id), control],
        id=f"{id}-control",
        className="control",
        style={"--width": f"{width}px"} if width else None,
        role="group",
        **attributes(aria_labelledby=f"{id}-label", **data),
    )


def slider(
    id: str,
    label: str,
    value: float,
    low: float,
    high: float,
    *,
    step: float = 1,
    marks: Mapping[Any, str] | Iterable[float] | None = None,
    width: int = 240,
    live: bool = True,
    **data: Any,
) -> html.Div:
    """A `live` slider repaints while it is dragged; one that must refit should wait for the release."""
    if not isinstance(marks, Mapping):
        marks = {mark: f"{mark:,g}" for mark in marks or (low, high)}
    every_stop_marked = len(marks) > (high - low) / step
    control = dcc.Slider(
        id=id,
        min=low,
        max=high,
        step=step,
        value=min(max(value, low), high),
        marks={str(position): text for position, text in marks.items()},
        updatemode="drag" if live else "mouseup",
        allow_direct_input=False,
        included=False,
    )
    if live:
        data["data_live"] = True
    return labelled(id, label, control, width, data_shows_value=not every_stop_marked, **data)


def stops(
    id: str, label: str, value: Any, options: Mapping[Any, str], *, width: int = 320, **settings: Any
) -> html.Div:
    """A slider with a labelled stop per option. The view holds the option's value, not its position."""
    values = list(options)
    position = values.index(value) if value in values else 0
    marks = dict(enumerate(options.values()))
    last = len(values) - 1
    return slider(
        id, label, position, 0, last, marks=marks, width=width, data_stops=json.dumps(values), **settings
    )


def select(id: str, label: str, value: Any, options: Options, *, width: int = 170) -> html.Div:
    listed = choices(options)
    values = [choice["value"] for choice in listed]
    chosen = value if value in values else next(iter(values), None)
    control = dcc.Dropdown(listed, chosen, id=id, clearable=False, searchable=len(listed) > 10)
    return labelled(id, label, control, width)


def multi_select(
    id: str, label: str, values: Sequence[Any], options: Options, *, width: int = 150
) -> html.Div:
    """Choosing nothing means all."""
    listed = choices(options)
    chosen = [choice["value"] for choice in listed if choice["value"] in values]
    control = dcc.Dropdown(
        listed,
        chosen,
        id=id,
        multi=True,
        placeholder="All",
        searchable=len(listed) > 10,
        disabled=not listed,
    )
    return labelled(id, label, control, width)


def segmented(id: str, label: str, value: Any, options: Options) -> html.Div:
    """A few choices side by side."""
    control = dbc.RadioItems(
        choices(options), value=value, id=id, className="segmented", inputClassName="btn-check", name=id
    )
    return labelled(id, label, control)


def switch(id: str, label: str, value: bool) -> html.Div:
    return html.Div(dbc.Switch(id=id, label=label, value=value), id=f"{id}-control", className="control")


def text_box(id: str, label: str, value: str = "", *, width: int = 170, **settings: Any) -> html.Div:
    return labelled(id, label, dbc.Input(id=id, value=value, debounce=True, size="sm", **settings), width)


def date_box(id: str, label: str, value: date | None, **settings: Any) -> html.Div:
    """The browser's own date picker; `min` and `max` bound it."""
    control = dbc.Input(
        id=id, value=value.isoformat() if value else "", size="sm", **{"type": "date", **settings}
    )
    return labelled(id, label, control, 140)


def more(label: str, controls: Sequence[Component], symbol: str = "sliders") -> html.Details:
    """Controls that are used less often, in a panel that drops from the bar."""
    summary = html.Summary([icon(symbol), label])
    return html.Details([summary, html.Div(list(controls), className="more-panel")], className="more")


def choices(options: Options) -> list[Any]:
    labels = options if isinstance(options, Mapping) else {option: option for option in options}
    return [{"value": value, "label": label} for value, label in labels.items()]
