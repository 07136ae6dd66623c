"""What became of each building's finding."""

from dataclasses import dataclass
from datetime import date, timedelta

from core import meters
from core.buildings.settings.entries import entries, of_fuel, update_entries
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
    """The findings that are no longer open, by building, for the dataset's fuel."""
    return {
        building: Status(state, date.fromisoformat(day) if day else None)
        for building, (state, day) in entries(dataset, of_fuel(STATUSES, meters.fuel_of(dataset))).items()
    }


def set_status(name: str, building: str, status: Status, fuel: str = meters.ELECTRICITY) -> None:
    if status.done_on and status.done_on > date.today() + timedelta(days=1):  # the user's zone may be ahead
        raise InputError("That day has not come yet", "Mark the finding as planned until it has")
    saved = None if status.state == OPEN else [status.state, status.done_on and status.done_on.isoformat()]
    action = f"Marked the {fuel} of “{building}” as {status.state}"
    update_entries(name, of_fuel(STATUSES, fuel), [building], action, lambda _: saved)
