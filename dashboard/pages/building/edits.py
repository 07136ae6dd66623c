"""What the forms of `forms` do. Each names the building that it was drawn for."""

from dataclasses import replace

from core import meters
from core.buildings import settings
from core.buildings.history import WEEKDAYS, Span
from core.buildings.schedule import Hours, Schedule
from core.buildings.settings.corrections import LONGEST_SHIFT
from core.errors import InputError
from dashboard.components.edits import Edits, Saved, Typed
from dashboard.pages.building.view import BuildingView

edits = Edits()


@edits.saves("status")
def save_status(view: BuildingView, typed: Typed) -> Saved:
    done = typed["state"] == settings.DONE
    with typed.about("done_on"):
        if typed["done_on"] and not done and typed["done_on"] != str(view.status.done_on):
            raise InputError("Only a finding that is done has a date", "Choose Done, or clear the date")
        status = settings.Status(typed["state"], typed.day("done_on") if done else None)
        settings.set_status(view.dataset, _building(typed), status, view.shown_fuel)
    return Saved(view={"tab": "compare"} if done else {})


@edits.saves("hours")
def save_hours(view: BuildingView, typed: Typed) -> None:
    week = tuple(_hours(typed, day) for day in WEEKDAYS)
    settings.set_schedule(view.dataset, _building(typed), Schedule(week if any(week) else None))


@edits.saves("infer-hours")
def infer_hours(view: BuildingView, typed: Typed) -> None:
    settings.set_schedule(view.dataset, _building(typed), None)


@edits.saves("closure")
def save_closure(view: BuildingView, typed: Typed) -> None:
    settings.set_closure(view.dataset, _building(typed), _span(typed), _adding(typed))


@edits.saves("not-routine")
def save_not_routine(view: BuildingView, typed: Typed) -> None:
    everywhere = list(meters.all_buildings(view.data).index)
    buildings = everywhere if typed["for"] == "all" else [_building(typed)]
    settings.set_not_routine(view.dataset, buildings, _span(typed), _adding(typed))


@edits.saves("shift")
def save_shift(view: BuildingView, typed: Typed) -> None:
    hours = typed.number("hours", -LONGEST_SHIFT, LONGEST_SHIFT)
    with typed.about("hours"):
        if not hours.is_integer():
            raise InputError("Give whole hours")
        settings.correct(view.dataset, _building(typed), lambda now: replace(now, shift_hours=int(hours)))


@edits.saves("exclusion")
def save_exclusion(view: BuildingView, typed: Typed) -> None:
    span = _span(typed)

    def changed(now: settings.Correction) -> settings.Correction:
        others = tuple(each for each in now.excluded if each != span)
        return replace(now, excluded=others + (span,) * _adding(typed))

    settings.correct(view.dataset, _building(typed), changed)


@edits.saves("dismissal")
def save_dismissal(view: BuildingView, typed: Typed) -> None:
    settings.set_dismissed(view.dataset, _building(typed), typed["flag"], _adding(typed), view.shown_fuel)


def _building(typed: Typed) -> str:
    return typed.texts.get("building", "")


def _adding(typed: Typed) -> bool:
    return not typed["remove"]


def _hours(typed: Typed, day: str) -> Hours:
    opens, closes = (f"{day.lower()}-{end}" for end in ("opens", "closes"))
    if not typed[opens] and not typed[closes]:
        return None
    hours = typed.hour(opens), typed.hour(closes)
    if hours[0] == hours[1] or hours == (24, 0):
        with typed.about(closes):
            raise InputError(
                f"{day} needs two different times", "Use 0 and 24 for all day, or neither for shut"
            )
    return hours


def _span(typed: Typed) -> Span:
    first = typed.day("from")
    last = typed.day("to") if typed["to"] else first
    if last < first:
        with typed.about("to"):
            raise InputError("This is before the first day", "Swap the two dates")
    return first, last
