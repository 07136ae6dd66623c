"""What users decide: prices, opening hours, corrections and the status of findings.

Each is a document of the dataset, so it is backed up and undone like an import.
"""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import date
from typing import Any

import numpy as np

from core import meters, store
from core.arrays import Floats
from core.buildings.history import Span
from core.buildings.schedule import Schedule, hours_mask
from core.errors import InputError
from core.store import Dataset

PRICES, SCHEDULES, CORRECTIONS, STATUSES = "savings/prices", "schedules", "corrections", "savings/statuses"
OPEN, PLANNED, DONE, LEGITIMATE = STATES = ("open", "planned", "done", "legitimate")
LONGEST_SHIFT = 24
LONGEST_CURRENCY = 8
HIGHEST_PRICE = 1e6


@dataclass(frozen=True)
class Prices:
    """Tariffs per kWh, the hours of the night tariff, and the share of a base load that can be cut."""

    day: float = 0.25
    night: float = 0.15
    night_from: int = 23
    night_until: int = 7
    currency: str = "€"
    kg_co2_per_kwh: float = 0.3
    base_load_cut: float = 0.35

    def __post_init__(self) -> None:
        _check("The day tariff", self.day, 0, HIGHEST_PRICE)
        _check("The night tariff", self.night, 0, HIGHEST_PRICE)
        _check("The night's first hour", self.night_from, 0, 24, whole=True)
        _check("The night's end", self.night_until, 0, 24, whole=True)
        _check("The emission factor in kg per kWh", self.kg_co2_per_kwh, 0, 5)
        _check(
            "The percentage of a base load that can be cut",
            self.base_load_cut and 100 * self.base_load_cut,
            0,
            100,
        )
        if not 0 < len(self.currency.strip()) <= LONGEST_CURRENCY:
            raise InputError("The currency is missing or too long", "Use a sign or a code, such as € or USD")

    @property
    def by_hour(self) -> Floats:
        """The tariff in each hour of the day."""
        return np.where(hours_mask((self.night_from, self.night_until)), self.night, self.day)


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


@dataclass(frozen=True)
class Correction:
    """Hours added to a building's clock, and spans of days left out. The readings stay as they are."""

    shift_hours: int = 0
    excluded: tuple[Span, ...] = ()


def prices(dataset: Dataset) -> Prices:
    return Prices(**(dataset.document(PRICES) or {}))


def statuses(dataset: Dataset) -> dict[str, Status]:
    """The findings that are no longer open, by building."""
    return {
        building: Status(state, date.fromisoformat(day) if day else None)
        for building, (state, day) in (dataset.document(STATUSES) or {}).items()
    }


def schedules(dataset: Dataset) -> dict[str, Schedule]:
    """The schedules that users have set, by building."""
    found = {}
    for building, saved in (dataset.document(SCHEDULES) or {}).items():
        week = saved["week"] and tuple(hours and (hours[0], hours[1]) for hours in saved["week"])
        found[building] = Schedule(week, _spans(saved["closures"]))
    return found


def correction(dataset: Dataset, building: str) -> Correction:
    saved = (dataset.document(CORRECTIONS) or {}).get(building, {})
    return Correction(saved.get("shift_hours", 0), _spans(saved.get("excluded", ())))


def set_prices(name: str, chosen: Prices) -> None:
    store.dataset(name)  # an edit would create a dataset that is not there
    with store.edit(name, "meters", "Set the tariffs") as draft:
        draft.put_document(PRICES, asdict(chosen))


def set_status(name: str, building: str, status: Status) -> None:
    saved = None if status.state == OPEN else [status.state, status.done_on and status.done_on.isoformat()]
    _update(name, STATUSES, building, f"Marked “{building}” as {status.state}", lambda _: saved)


def set_schedule(name: str, building: str, schedule: Schedule | None) -> None:
    """Set a building's opening hours and closures; None returns to the inferred ones."""
    for hours in filter(None, (schedule and schedule.week) or ()):
        for hour in hours:
            _check("An opening or closing hour", hour, 0, 24, whole=True)
    saved = schedule and {"week": schedule.week, "closures": _texts(schedule.closures)}
    _update(name, SCHEDULES, building, f"Set the opening hours of “{building}”", lambda _: saved)


def correct(name: str, building: str, change: Callable[[Correction], Correction]) -> None:
    """Change a building's correction as it stands now, so that two editors lose nothing."""

    def changed(dataset: Dataset) -> dict[str, Any] | None:
        new = change(correction(dataset, building))
        _check("The clock shift in hours", new.shift_hours, -LONGEST_SHIFT, LONGEST_SHIFT, whole=True)
        saved = {"shift_hours": int(new.shift_hours), "excluded": _texts(new.excluded)}
        return saved if new != Correction() else None

    _update(name, CORRECTIONS, building, f"Corrected the data of “{building}”", changed)


def _update(name: str, table: str, building: str, action: str, value: Callable[[Dataset], Any]) -> None:
    """Set one building's entry in a document; None removes it."""
    with store.edit(name, "meters", action) as draft:
        if building not in meters.buildings(draft.dataset).index:
            raise InputError(f"“{name}” has no building called “{building}”", "Pick one from the list")
        entries = (draft.dataset.document(table) or {}) | {building: value(draft.dataset)}
        if kept := {key: entry for key, entry in entries.items() if entry is not None}:
            draft.put_document(table, kept)
        else:
            draft.drop(table)


def _check(what: str, value: float | None, low: float, high: float, *, whole: bool = False) -> None:
    if value is None or not low <= value <= high or (whole and value != math.floor(value)):
        kind = "a whole number" if whole else "a number"
        raise InputError(f"{what} is missing or out of range", f"Give {kind} from {low:,.0f} to {high:,.0f}")


def _spans(texts: Any) -> tuple[Span, ...]:
    return tuple((date.fromisoformat(first), date.fromisoformat(last)) for first, last in texts)


def _texts(spans: tuple[Span, ...]) -> list[list[str]]:
    if any(first > last for first, last in spans):
        raise InputError("A span of days ends before it starts", "Swap the two dates")
    return [[first.isoformat(), last.isoformat()] for first, last in sorted(set(spans))]
