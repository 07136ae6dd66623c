"""An importer's options as fields of the one form."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from dash import html
from dash.development.base_component import Component

from core.feeds.catalogue import check_options
from core.ingest.importer import importer
from core.ingest.options import Option
from core.ingest.previews import Settings
from core.store import Kind
from dashboard.components import form
from dashboard.components.edits import Typed
from dashboard.pages.data.importing.forms import AUTOMATIC, options_from

TYPED_CONTROLS = ("text", "number", "choice", "flag", "zone")
MOST_HEADINGS = 24


def option_field(name: str, option: Option) -> Component:
    if option.control == "flag":
        return form.checkbox(name, option.label, False)
    if option.control == "choice":
        return form.select(
            name, option.label, AUTOMATIC, {AUTOMATIC: "Automatic", **option.choices}, width=190
        )
    zone = {"list": "data-zones", "placeholder": "Such as Europe/Paris"}
    return form.text(name, option.label, width=190, **zone if option.control == "zone" else {})


def option_fields(kind: Kind, but_for: Collection[str] = ()) -> list[Component]:
    declared = importer(kind).options.declared()
    names = [name for name in declared if declared[name].control in TYPED_CONTROLS and name not in but_for]
    names.sort(key=lambda name: declared[name].control == "flag")
    return [option_field(name, declared[name]) for name in names]


def role_fields(kind: Kind, headings: Sequence[str]) -> list[Component]:
    roles = {AUTOMATIC: "Automatic", **importer(kind).roles}
    return [
        form.select(f"column:{heading}", f"Column “{heading}”", AUTOMATIC, roles, width=190)
        for heading in headings[:MOST_HEADINGS]
    ]


def folded(label: str, fields: Sequence[Component | None]) -> Component:
    return html.Details([html.Summary(label), html.Div(list(fields))], className="feed-more")


def options_in(typed: Typed, kind: Kind) -> Mapping[str, Any]:
    """What the fields say, but for those left on Automatic. A bad value is refused beside its field."""
    declared = importer(kind).options.declared()
    for name in typed.texts:
        with typed.about(name):
            check_options(kind, _said(Typed({name: typed[name]}), kind, declared))
    return _said(typed, kind, declared)


def _said(typed: Typed, kind: Kind, declared: Mapping[str, Option]) -> dict[str, Any]:
    return Settings(kind, "", said=options_from(typed, declared)).options
