"""The opening hours and closures that users have set."""

from core.buildings.schedule import Schedule
from core.buildings.settings.entries import check_range, read_spans, span_texts, update_entry
from core.store import Dataset

SCHEDULES = "schedules"


def schedules(dataset: Dataset) -> dict[str, Schedule]:
    """The schedules that users have set, by building."""
    found = {}
    for building, saved in (dataset.document(SCHEDULES) or {}).items():
        week = saved["week"] and tuple(hours and (hours[0], hours[1]) for hours in saved["week"])
        found[building] = Schedule(week, read_spans(saved["closures"]))
    return found


def set_schedule(name: str, building: str, schedule: Schedule | None) -> None:
    """Set a building's opening hours and closures; None returns to the inferred ones."""
    for hours in filter(None, (schedule and schedule.week) or ()):
        for hour in hours:
            check_range("An opening or closing hour", hour, 0, 24, whole=True)
    saved = schedule and {"week": schedule.week, "closures": span_texts(schedule.closures)}
    update_entry(name, SCHEDULES, building, f"Set the opening hours of “{building}”", lambda _: saved)
