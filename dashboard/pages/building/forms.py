"""The page's forms. A button's id names its action in `edits`, and the value that it acts on."""

from collections.abc import Sequence

from dash import html
from dash.development.base_component import Component

from core.buildings.history import WEEKDAYS, Span
from core.buildings.quality import Flag
from core.buildings.schedule import Schedule
from core.buildings.settings import Correction
from dashboard import theme
from dashboard.components import controls
from dashboard.components.access import can_edit
from dashboard.components.states import button, notice
from dashboard.pages.building.findings import span_text
from dashboard.pages.building.view import BuildingView

ORIGINS = {
    "readings": "Inferred from the readings.",
    "peers": "Inferred from the readings; weekend days on which few of its peers open count as shut.",
    "user": "Set by a user.",
}


def periods(view: BuildingView) -> Component:
    labels = {
        "change": "Change made on",
        "before_from": "Or compare from",
        "before_to": "until",
        "after_from": "with the days from",
        "after_to": "to",
    }
    return _row(
        *(controls.date_box(f"building-{name}", label, getattr(view, name)) for name, label in labels.items())
    )


def schedule(shown: Schedule, origin: str, inferred_closures: Sequence[Span]) -> list[Component]:
    none = (
        "" if shown.week else " This building keeps no opening hours, so nothing counts as running when shut."
    )
    idle = "; ".join(map(span_text, inferred_closures)) or "none"
    return [
        html.P(ORIGINS[origin] + none),
        _row(
            *(_day_hours(day, hours) for day, hours in zip(WEEKDAYS, shown.week or [None] * 7, strict=True)),
            _action("set-hours", "Save hours", primary=True),
            _action("infer-hours", "Back to inferred") if origin == "user" else None,
        ),
        html.P([html.B("Stood idle although due to open: "), idle + "."]),
        *_removable("Closed", shown.closures, "reopen", "Remove"),
        _span_form("closure", "Closed from", _action("close", "Add closure")),
    ]


def flags(found: Sequence[Flag]) -> list[Component]:
    if not found:
        return [notice("No sign of a shifted clock, a stuck meter, spikes or an implausible area.", "good")]
    return [
        _row(notice([html.B(f"{flag.label}. "), _flag_text(flag)], "warning"), _remedy(flag))
        for flag in found
    ]


def corrections(current: Correction) -> list[Component]:
    shift = controls.number_box(
        "building-shift",
        "Add to the clock (hours)",
        current.shift_hours,
        width=160,
        step=1,
        disabled=not can_edit(),
    )
    return [
        _row(shift, _action("set-shift", "Set"), _action("unshift", "Undo") if current.shift_hours else None),
        *_removable("Excluded", current.excluded, "include", "Undo"),
        _span_form("exclusion", "Exclude from", _action("exclude", "Exclude")),
    ]


def _flag_text(flag: Flag) -> str:
    more = f" and {theme.count(len(flag.spans) - 3, 'more span')}" if len(flag.spans) > 3 else ""
    return flag.detail + (f" {'; '.join(map(span_text, flag.spans[:3]))}{more}." if flag.spans else "")


def _remedy(flag: Flag) -> Component | None:
    if flag.shift_hours:
        return _action("shift-by", f"Shift by {theme.number(flag.shift_hours)} h", str(flag.shift_hours))
    return _action("exclude-these", "Exclude these days", _encoded(*flag.spans)) if flag.spans else None


def _day_hours(day: str, hours: tuple[int, int] | None) -> Component:
    boxes = [
        controls.number_box(
            f"building-{day.lower()}-{end}", label, hour, width=53, step=1, disabled=not can_edit()
        )
        for end, label, hour in zip(
            ("opens", "closes"), ("Opens", "Closes"), hours or (None, None), strict=True
        )
    ]
    return html.Fieldset([html.Legend(day), *boxes], className="day-hours")


def _removable(label: str, spans: Sequence[Span], action: str, verb: str) -> list[Component]:
    return [
        _row(html.P([html.B(f"{label}: "), span_text(span)]), _action(action, verb, _encoded(span)))
        for span in spans
    ]


def _span_form(name: str, label: str, submit: Component | None) -> Component:
    first = controls.date_box(f"building-{name}-from", label, None)
    return (
        _row(first, controls.date_box(f"building-{name}-to", "To", None), submit)
        if submit is not None
        else html.Div()
    )


def _action(action: str, label: str, value: str = "", *, primary: bool = False) -> Component | None:
    return button({"building-edit": action, "value": value}, label, primary=primary) if can_edit() else None


def _encoded(*spans: Span) -> str:
    return " ".join(f"{first}/{last}" for first, last in spans)


def _row(*parts: Component | None) -> Component:
    return html.Div(list(parts), className="form-row")
