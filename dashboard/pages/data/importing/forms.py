"""An importer's options as controls. assets/data.js sends every named control back on any change."""

from collections.abc import Mapping
from typing import Any

import dash_bootstrap_components as dbc
from dash import html
from dash.development.base_component import Component

from core import store
from core.ingest.importer import importer
from core.ingest.options import Option
from core.ingest.uploads import Settings, Upload
from dashboard.components import controls, states
from dashboard.components.elements import action, icon_button
from dashboard.pages.data.view import KINDS

ROLE = "role:"  # and the column's heading: the name of its control


def choice(id: str, name: str, value: str, choices: Mapping[str, str]) -> dbc.Select:
    options = [{"value": key, "label": label} for key, label in choices.items()]
    return dbc.Select(options, value, id=id, name=name, size="sm")


def control(
    upload: Upload, settings: Settings, name: str, option: Option, prefix: str = "option"
) -> Component:
    id, value = f"data-{prefix}-{name}", settings.options.get(name)
    if option.control == "flag":
        return html.Div(
            dbc.Checkbox(id=id, name=name, label=option.label, value=bool(value)), title=option.help
        )
    if option.control == "choice":
        box: Component = choice(id, name, value or "auto", {"auto": "Automatic", **option.choices})
    elif option.control == "path":
        box = _file(upload, name)
    else:
        hint = "Such as Europe/Paris" if prefix == "answer" and option.control == "zone" else "Automatic"
        extra: Any = {"zone": {"list": "data-zones"}, "number": {"type": "number", "min": 0}}.get(
            option.control, {}
        )
        box = dbc.Input(
            id=id, name=name, value=value, size="sm", placeholder=hint, autoComplete="off", **extra
        )
    return html.Div(controls.labelled(id, option.label, box), title=option.help)


def form(upload: Upload, settings: Settings) -> list[Component]:
    declared = importer(settings.kind).options.declared()
    shown = {name: option for name, option in declared.items() if option.control != "roles"}
    order = sorted(shown, key=lambda name: (shown[name].control == "path", shown[name].control == "flag"))
    kind = controls.labelled(
        "data-kind", "These files hold", choice("data-kind", "kind", settings.kind, KINDS)
    )
    fields = [control(upload, settings, name, shown[name]) for name in order]
    recalled = (
        "These settings come from the last file with the same headings. Check that they hold for this one."
    )
    return [
        *([states.notice(recalled, "warning")] if settings.recalled else []),
        html.Div([kind, *fields], className="data-fields"),
    ]


def destination(settings: Settings) -> Component:
    """The dataset's name, with those that could be added to as suggestions."""
    fitting = [d.name for d in store.datasets() if d.kind == settings.kind and not d.simulated]
    box = dbc.Input(
        id="data-name",
        name="name",
        value=settings.name,
        list="data-names",
        size="sm",
        autoComplete="off",
        maxLength=80,
    )
    label = "Add to the dataset" if settings.name in fitting else "Name of the new dataset"
    names = html.Datalist([html.Option(value=name) for name in fitting], id="data-names")
    return html.Div([controls.labelled("data-name", label, box, 260), names])


def options_from(fields: Mapping[str, Any], declared: Mapping[str, Option]) -> dict[str, Any]:
    """The options that the controls hold, leaving out whatever is on Automatic."""
    given: dict[str, Any] = {}
    for name, option in declared.items():
        value = fields.get(name)
        if option.control == "roles":
            roles = ((key.removeprefix(ROLE), role) for key, role in fields.items() if key.startswith(ROLE))
            value = tuple(f"{heading}={role}" for heading, role in roles if role != "auto")
        elif option.control == "number":
            value = int(str(value)) if str(value).isdecimal() else None
        elif option.control != "flag":
            value = (
                None
                if option.control == "path" or (option.choices and value == "auto")
                else str(value or "").strip()
            )
        if value or (value == 0 and option.control == "number"):
            given[name] = value
    return given


def _file(upload: Upload, name: str) -> Component:
    if not (names := upload.names(name)):
        return action("Choose a file", "chooseFiles", use=name)
    label = names[0] if len(names) == 1 else f"{len(names):,} files"
    remove = icon_button("x-lg", f"Remove {label}", "edit", data_edit="remove", data_use=name)
    return html.Div([html.Span(label, title=label), remove], className="data-file")
