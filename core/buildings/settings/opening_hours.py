"""The opening hours and closures that users have set. An entry without a week leaves it to be inferred."""

from typing import Any

from core.buildings.history import Span
from core.buildings.schedule import Schedule
from core.buildings.settings.entries import (
    check_range,
    entries,
    read_spans,
    span_texts,
    toggled,
    update_entries,
)
from core.store import Dataset

SCHEDULES = "schedules"


def schedules(dataset: Dataset) -> dict[str, Schedule]:
    """The weeks that users have set, by building."""
    return {
        building: Schedule(saved["week"] and tuple(hours and tuple(hours) for hours in saved["week"]))
        for building, saved in entries(dataset, SCHEDULES).items()
        if "week" in saved
    }


def closures(dataset: Dataset) -> dict[str, tuple[Span, ...]]:
    """The spans in which users say that each building was closed."""
    return {
        building: read_spans(saved["closures"]) for building, saved in entries(dataset, SCHEDULES).items()
    }


def set_schedule(name: str, building: str, schedule: Schedule | None) -> None:
    """Set a building's opening hours; None returns to the inferred ones. Its closures stay."""
    for hours in filter(None, (schedule and schedule.week) or ()):
        for hour in hours:
            check_range("An opening or closing hour", hour, 0, 24)
    week = {"week": schedule.week} if schedule else {}
    action = f"Set the opening hours of “{building}”"
    update_entries(name, SCHEDULES, [building], action, lambda now: _entry(week, (now or {}).get("closures")))


def set_closure(name: str, building: str, span: Span, on: bool) -> None:
    """Declare that a building was closed for a span, or take that back."""
    [text] = span_texts((span,))

    def changed(now: dict[str, Any] | None) -> dict[str, Any] | None:
        week = dict(now or {})
        return _entry(week, toggled(week.pop("closures", None), text, on))

    update_entries(name, SCHEDULES, [building], f"Set the closures of “{building}”", changed)


def _entry(week: dict[str, Any], spans: list[Any] | None) -> dict[str, Any] | None:
    return week | {"closures": spans or []} if week or spans else None
