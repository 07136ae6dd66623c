"""An importer's options as controls. assets/data.js sends back the one that changes."""

from collections.abc import Mapping
from typing import Any

import dash_bootstrap_components as dbc
from dash import html
from dash.development.base_component import Component

from core import store
from core.errors import InputError
from core.ingest.importer import importer
from core.ingest.options import Option, pairs
from core.ingest.previews import Settings
from core.ingest.uploads import Upload
from dashboard.components import controls, form, states
from dashboard.components.edits import Typed
from dashboard.components.elements import action, icon_button
from dashboard.pages.data.view import KINDS

AUTOMATIC = "auto"


def choice(id: str, name: str, value: str, choices: Mapping[str, str]) -> dbc.Select:
    options = [{"value": key, "label": label} for key, label in choices.items()]
    return dbc.Select(options, value, id=id, name=name, size="sm")


def control(
    upload: Upload, settings: Settings, name: str, option: Option, prefix: str = "option"
) -> Component:
    id = f"data-{prefix}-{name}"
    value = settings.options.get(name)
    if option.control == "flag":
        return html.Div(
            dbc.Checkbox(id=id, name=name, label=option.label, value=bool(value)), title=option.help
        )
    if option.control == "choice":
        box: Component = choice(id, name, value or AUTOMATIC, {AUTOMATIC: "Automatic", **option.choices})
    elif option.control == "path":
        box = _file(upload, name)
    else:
        hint = "Such as Europe/Paris" if prefix == "answer" and option.control == "zone" else "Automatic"
        extra: Any = {"zone": {"list": "data-zones"}, "number": {"inputMode": "numeric"}}.get(
            option.control, {}
        )
        box = dbc.Input(
            id=id, name=name, value=value, size="sm", placeholder=hint, autoComplete="off", **extra
        )
    return html.Div(controls.labelled(id, option.label, box), title=option.help)


def corrections(upload: Upload, settings: Settings) -> list[Component]:
    declared = importer(settings.kind).options.declared()
    shown = {name: option for name, option in declared.items() if option.control not in ("roles", "answers")}
    order = sorted(shown, key=lambda name: (shown[name].control == "path", shown[name].control == "flag"))
    kind = controls.labelled(
        "data-kind", "These files hold", choice("data-kind", "kind", settings.kind, KINDS)
    )
    fields = [control(upload, settings, name, shown[name]) for name in order]
    answers = [
        _answer(name, topic, answer)
        for name, option in declared.items()
        if option.control == "answers"
        for topic, answer in pairs(settings.options.get(name, ())).items()
    ]
    recalled = [declared[name].label for name in settings.options if name not in settings.said]
    reminder = (
        f"These settings come from the last file with the same headings: {', '.join(recalled).lower()}. "
        "Check that they hold for this one."
    )
    return [
        *([states.notice(reminder, "warning")] if recalled else []),
        *([html.Div([html.H3("Answers"), *answers], className="data-answers")] if answers else []),
        html.Div([kind, *fields], className="data-fields"),
    ]


def _answer(name: str, topic: str, answer: str) -> Component:
    text = f"{topic[:1].upper()}{topic[1:]}: {answer}"
    again = icon_button("x-lg", f"Ask again: {topic}", "correct", data_name=f"{name}:{topic}", data_value="")
    return html.Div([html.Span(text, title=text), again], className="data-file")


def destination(settings: Settings, *, is_ready: bool) -> Component:
    """The dataset's name, with those that could be added to as suggestions, and the Import button."""
    fitting = [d.name for d in store.datasets() if d.kind == settings.kind and not d.simulated]
    label = "Add to the dataset" if settings.name in fitting else "Name of the new dataset"
    box = form.text("name", label, settings.name, width=260, id="data-name", list="data-names", maxLength=80)
    names = html.Datalist([html.Option(value=name) for name in fitting], id="data-names")
    return form.form("import", [box, names], "Import") if is_ready else html.Div([box, names])


def options_from(typed: Typed, declared: Mapping[str, Option]) -> dict[str, Any]:
    """What the sent controls say. One named `option:key` holds that pair, and Automatic gives None."""
    said: dict[str, Any] = {}
    for field in typed.texts:
        name, is_pair, key = field.partition(":")
        if name not in declared:
            continue
        control = declared[name].control
        text = typed[field]
        if control in ("roles", "answers"):
            said[name] = (f"{key}={text * (text != AUTOMATIC)}",) if is_pair else ()
        elif not text or control == "path" or (control == "choice" and text == AUTOMATIC):
            said[name] = None
        elif control == "number":
            said[name] = _whole_number(text, declared[name].label)
        else:
            said[name] = control == "flag" or text
    return said


def _whole_number(text: str, label: str) -> int:
    if not text.isdecimal() or len(text) > 9:
        raise InputError(f"“{label}” takes a whole number, and “{text}” is none")
    return int(text)


def _file(upload: Upload, name: str) -> Component:
    if not (names := upload.names(name)):
        return action("Choose a file", "chooseFiles", use=name)
    label = names[0] if len(names) == 1 else f"{len(names):,} files"
    remove = icon_button("x-lg", f"Remove {label}", "removeFile", data_use=name)
    return html.Div([html.Span(label, title=label), remove], className="data-file")
