"""The page's forms. `edits` holds what each of them does."""

from collections.abc import Mapping, Sequence
from datetime import date

from dash import html
from dash.development.base_component import Component

from core.buildings import settings
from core.buildings.examination import Examination
from core.buildings.flags import LABELS, Flag
from core.buildings.history import WEEKDAYS, Span
from core.buildings.schedule import Hours
from dashboard import theme
from dashboard.components import controls, form
from dashboard.components.access import can_edit
from dashboard.components.buildings import span_text
from dashboard.components.states import notice
from dashboard.pages.building.view import BuildingView

SPANS_NAMED = 3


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


def status(building: str, fuel: str, current: settings.Status) -> Component:
    fields = [
        form.select(
            "state", "Status", current.state, {state: state.capitalize() for state in settings.STATES}
        ),
        form.day("done_on", "If done, on", current.done_on),
    ]
    return form.form("status", fields, about={"building": building, "fuel": fuel})


def schedule(view: BuildingView, year: Examination) -> list[Component]:
    known = view.building.own.known
    week = year.schedule.week
    set_by_user = view.chosen in settings.schedules(view.data)
    origin = "Inferred from its electricity." if known.schedule else "Inferred from the readings."
    none = " This building keeps no opening hours, so nothing counts as running when shut." * (not week)
    days = [_day_hours(day, hours) for day, hours in zip(WEEKDAYS, week or [None] * 7, strict=True)]
    idle = "; ".join(map(span_text, year.days.spans(year.types.idle, bridge=3)))
    return [
        _row(
            html.P(("Set by a user." if set_by_user else origin) + none),
            form.edit_button("Back to inferred", "infer-hours", building=view.chosen)
            if set_by_user
            else None,
        ),
        form.form("hours", days, "Save hours", about={"building": view.chosen}),
        html.P([html.B("Stood idle although due to open: "), f"{idle}."], hidden=not idle),
        *_spans(view.chosen, "closure", "Closed", known.closures, "Add closure"),
    ]


def not_routine(building: str, spans: Sequence[Span]) -> list[Component]:
    whose = form.select(
        "for", "For", "one", {"one": "This building", "all": "All buildings shown"}, width=180
    )
    return _spans(building, "not-routine", "Not routine", spans, "Mark as not routine", whose)


def flags(view: BuildingView, shared_faults: Mapping[date, int], shift_hours: int) -> list[Component]:
    rows = [
        _row(
            notice(
                [html.B(f"{flag.label}. "), _flag_text(flag, shared_faults)],
                "warning" if flag.disqualifies else "neutral",
            ),
            _shift_by(view.chosen, flag, shift_hours),
            form.edit_button("Dismiss", "dismissal", building=view.chosen, flag=flag.name),
        )
        for flag in view.building.flags
    ]
    dismissed = [
        _row(
            html.P([html.B("Dismissed: "), LABELS[name]]),
            form.edit_button("Restore", "dismissal", building=view.chosen, flag=name, remove="yes"),
        )
        for name in view.building.own.known.dismissed
    ]
    clear = notice("No sign of a shifted clock, a stuck meter, spikes or an implausible area.", "good")
    return [*rows, *dismissed] or [clear]


def corrections(building: str, current: settings.Correction) -> list[Component]:
    shift = form.number("hours", "Add to the clock (hours)", current.shift_hours, width=160)
    return [
        form.form("shift", [shift], "Set", about={"building": building}, primary=False),
        *_spans(building, "exclusion", "Excluded", current.excluded, "Exclude"),
    ]


def _flag_text(flag: Flag, shared_faults: Mapping[date, int]) -> str:
    if not flag.spans:
        return flag.detail + " The building is not counted in totals." * flag.disqualifies
    spans = "; ".join(map(span_text, flag.spans[:SPANS_NAMED]))
    if more := len(flag.spans[SPANS_NAMED:]):
        spans += f"; and {theme.count(more, 'more span')}"
    text = f"{flag.detail} Left out: {spans}."
    if shared := [day for day in shared_faults if any(first <= day <= last for first, last in flag.spans)]:
        day = max(shared, key=shared_faults.__getitem__)
        text += f" On {theme.day(day)}, {shared_faults[day]:,} buildings had a fault: look to their logger."
    return text


def _shift_by(building: str, flag: Flag, shift_hours: int) -> Component | None:
    """It sends the shift that results, so that a second click changes nothing."""
    label = f"Shift by {theme.number(flag.shift_hours)} h"
    hours = str(shift_hours + flag.shift_hours)
    return form.edit_button(label, "shift", building=building, hours=hours) if flag.shift_hours else None


def _day_hours(day: str, hours: Hours) -> Component:
    texts = (
        [f"{round(60 * hour) // 60:02d}:{round(60 * hour) % 60:02d}" for hour in hours] if hours else ["", ""]
    )
    boxes = [
        form.text(f"{day.lower()}-{end}", end.capitalize(), text, width=62)
        for end, text in zip(("opens", "closes"), texts, strict=True)
    ]
    return html.Fieldset([html.Legend(day), *boxes], className="day-hours")


def _spans(
    building: str, edit: str, label: str, spans: Sequence[Span], submit: str, *choices: Component
) -> list[Component]:
    """Stored spans, each with its button to remove it, and the form that adds one."""
    listed = []
    for span in spans:
        about = {"building": building, "from": str(span[0]), "to": str(span[1]), "remove": "yes"}
        buttons = [("Remove", about)] + [("Remove for all", about | {"for": "all"})] * bool(choices)
        removers = [form.form(edit, [], verb, about=sent, primary=False) for verb, sent in buttons]
        listed.append(_row(html.P([html.B(f"{label}: "), span_text(span)]), *removers * can_edit()))
    fields = [form.day("from", f"{label} from", None), form.day("to", "To", None), *choices]
    about = {
        "building": building,
        "spans": str(len(spans)),
    }  # so that the form is cleared once it has added one
    return [*listed, *[form.form(edit, fields, submit, about=about, primary=False)] * can_edit()]


def _row(*parts: Component | None) -> Component:
    return html.Div(list(parts), className="form-row")
