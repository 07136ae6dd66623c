"""What became of each building's finding."""

from dataclasses import dataclass
from datetime import date

from core.buildings.settings.entries import update_entry
from core.errors import InputError
from core.store import Dataset

STATUSES = "savings/statuses"
OPEN, PLANNED, DONE, LEGITIMATE = STATES = ("open", "planned", "done", "legitimate")


@dataclass(frozen=True)
class Status:
    """What became of a building's finding. A finished fix has a date."""

    state: str = OPEN
    done_on: date | None = None

    def __post_init__(self) -> None:
        if self.state not in STATES:
            raise InputError(f"{self.state!r} is not a status", f"Use one of: {', '.join(STATES)}")
        if self.done_on and not 1900 <= self.done_on.year < 2200:
            raise InputError(f"The year {self.done_on.year} cannot be right", "Give the day of the fix")
        if (self.state == DONE) != (self.done_on is not None):
            raise InputError(
                "A finding that is done needs a date, and no other has one", "Give the day of the fix"
            )


def statuses(dataset: Dataset) -> dict[str, Status]:
    """The findings that are no longer open, by building."""
    return {
        building: Status(state, date.fromisoformat(day) if day else None)
        for building, (state, day) in (dataset.document(STATUSES) or {}).items()
    }


def set_status(name: str, building: str, status: Status) -> None:
    saved = None if status.state == OPEN else [status.state, status.done_on and status.done_on.isoformat()]
    update_entry(name, STATUSES, building, f"Marked “{building}” as {status.state}", lambda _: saved)
