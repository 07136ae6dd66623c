"""The one form: it opens on the stored values, saves on Enter, and shows a refusal beside its field.

A slot draws it, and assets/forms.js posts it to the function that the page's `Edits` holds under its name.
"""

from collections.abc import Mapping, Sequence
from datetime import date
from hashlib import sha256
from typing import Any

import dash_bootstrap_components as dbc
from dash import html
from dash.development.base_component import Component

from core import typed
from dashboard.components.access import can_edit
from dashboard.components.controls import Options, choices
from dashboard.components.elements import attributes
from dashboard.components.encoding import to_json


def form(
    edit: str,
    fields: Sequence[Component],
    submit: str = "Save",
    *,
    about: Mapping[str, str] | None = None,
    primary: bool = True,
    confirm: str = "",
) -> html.Form:
    """`about` holds what is sent without being shown, such as the id of the building that is edited."""
    sent = to_json(dict(about or {}))
    save = html.Button(submit, className=f"btn btn-sm btn-{'primary' if primary else 'outline-secondary'}")
    parts = [*fields, save] if can_edit() else list(fields)
    return html.Form(
        html.Fieldset([*parts, _error()], disabled=not can_edit()),
        className="edit-form" if fields else "edit-button",
        method="POST",  # so that no password ever reaches an address
        noValidate=True,
        key=sha256(
            (sent + to_json(parts)).encode()
        ).hexdigest(),  # or what was typed would outlive its subject
        **attributes(data_edit=edit, data_about=sent, data_confirm=confirm),
    )


def edit_button(
    label: str, edit: str, /, *, primary: bool = False, confirm: str = "", **about: str
) -> Component | None:
    """A form that is only its button; viewers get none. With `confirm`, it first asks that question."""
    return form(edit, [], label, about=about, primary=primary, confirm=confirm) if can_edit() else None


def text(name: str, label: str, value: str = "", *, width: int = 170, **settings: Any) -> Component:
    """`settings` are those of `dbc.Input`, such as `placeholder`, `list` or `type="password"`."""
    box = dbc.Input(name=name, value=value, size="sm", **{"autoComplete": "off", **settings})
    return _field(name, label, box, width)


def number(name: str, label: str, value: float | None, *, width: int = 110, **settings: Any) -> Component:
    """A text box, since a browser's own number box drops a decimal comma without a word."""
    shown = typed.number_text(value) if value is not None and value == value else ""
    return text(name, label, shown, width=width, inputMode="decimal", **settings)


def day(name: str, label: str, value: date | str | None) -> Component:
    return text(name, label, str(value or ""), width=140, type="date")


def select(name: str, label: str, value: Any, options: Options, *, width: int = 150) -> Component:
    # dbc.Select takes an empty value for its hidden placeholder.
    listed = [each | {"value": str(each["value"]) or " "} for each in choices(options)]
    return _field(name, label, dbc.Select(listed, str(value) or " ", name=name, size="sm"), width)


def checkbox(name: str, label: str, value: bool) -> Component:
    box = html.Label([dbc.Checkbox(name=name, value=value), label], className="check")
    return html.Div([box, _error()], className="field", **attributes(data_field=name))


def _field(name: str, label: str, box: Component, width: int) -> Component:
    parts = [html.Label([html.Span(label), box]), _error()]
    return html.Div(parts, className="field", style={"--width": f"{width}px"}, **attributes(data_field=name))


def _error() -> Component:
    return html.P(className="field-error", role="alert")
