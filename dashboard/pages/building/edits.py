"""What the buttons of `forms` do."""

from dataclasses import replace
from typing import Any

from dash import ALL, Dash, Input, State, ctx

from core import store
from core.buildings import settings
from core.buildings.history import WEEKDAYS, Span
from core.buildings.schedule import Hours, Schedule
from core.errors import InputError
from dashboard.components import editing

FIELDS = (
    *("dataset", "id", "shift"),
    *(f"{span}-{end}" for span in ("closure", "exclusion") for end in ("from", "to")),
    *(f"{day.lower()}-{end}" for day in WEEKDAYS for end in ("opens", "closes")),
)
OF_SCHEDULE = ("set-hours", "infer-hours", "close", "reopen")
Form = dict[str, Any]


def register(app: Dash) -> None:
    fields = [State(f"building-{name}", "value", allow_optional=True) for name in FIELDS]
    app.callback(Input({"building-edit": ALL, "value": ALL}, "n_clicks"), *fields, prevent_initial_call=True)(
        _clicked
    )
    editing.listen(app, "building")


def _clicked(_: list[int | None], *values: Any) -> None:
    # Buttons also trigger when a repaint puts them on the page, with no clicks.
    if len(ctx.triggered) != 1 or not ctx.triggered[0]["value"]:
        return
    form = dict(zip(FIELDS, values, strict=True))
    action, value = ctx.triggered_id["building-edit"], ctx.triggered_id["value"]
    tab, change = ("hours", _change_schedule) if action in OF_SCHEDULE else ("quality", _change_correction)
    editing.attempt("building", f"building-{tab}", lambda: change(action, value, form))


def _change_schedule(action: str, value: str, form: Form) -> None:
    if action == "infer-hours":
        return settings.set_schedule(form["dataset"], form["id"], None)
    closures = settings.schedules(store.dataset(form["dataset"])).get(form["id"], Schedule(None)).closures
    if action == "close":
        closures = (*closures, _span(form, "closure"))
    if action == "reopen":
        closures = _without(closures, value)
    week = tuple(_hours(form, day) for day in WEEKDAYS)
    return settings.set_schedule(form["dataset"], form["id"], Schedule(week if any(week) else None, closures))


def _change_correction(action: str, value: str, form: Form) -> None:
    changes = {
        "set-shift": lambda now: replace(now, shift_hours=form["shift"]),
        "shift-by": lambda now: replace(now, shift_hours=now.shift_hours + int(value)),
        "unshift": lambda now: replace(now, shift_hours=0),
        "exclude": lambda now: replace(now, excluded=(*now.excluded, _span(form, "exclusion"))),
        "exclude-these": lambda now: replace(now, excluded=(*now.excluded, *_decoded(value))),
        "include": lambda now: replace(now, excluded=_without(now.excluded, value)),
    }
    settings.correct(form["dataset"], form["id"], changes[action])


def _hours(form: Form, day: str) -> Hours:
    opens, closes = form[f"{day.lower()}-opens"], form[f"{day.lower()}-closes"]
    if opens is None and closes is None:
        return None
    if opens is None or closes is None or opens == closes:
        raise InputError(
            f"{day} needs two different whole hours", "Use 0 and 24 for all day, or neither for shut"
        )
    return opens, closes


def _span(form: Form, name: str) -> Span:
    first = form[f"{name}-from"]
    return editing.day_from(first), editing.day_from(form[f"{name}-to"] or first)


def _decoded(value: str) -> tuple[Span, ...]:
    ends = (span.partition("/") for span in value.split())
    return tuple((editing.day_from(first), editing.day_from(last)) for first, _, last in ends)


def _without(spans: tuple[Span, ...], value: str) -> tuple[Span, ...]:
    return tuple(span for span in spans if span not in _decoded(value))
