"""Corrections to a building's data: a shifted clock, and spans left out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from core.buildings.history import Span
from core.buildings.settings.entries import check_range, read_spans, span_texts, update_entries
from core.store import Dataset

CORRECTIONS = "corrections"
LONGEST_SHIFT = 24


@dataclass(frozen=True)
class Correction:
    """Hours added to a building's clock, and spans of days left out. The readings stay as they are."""

    shift_hours: int = 0
    excluded: tuple[Span, ...] = ()


def correction(dataset: Dataset, building: str) -> Correction:
    return _read((dataset.document(CORRECTIONS) or {}).get(building))


def correct(name: str, building: str, change: Callable[[Correction], Correction]) -> None:
    """Change a building's correction as it stands now."""

    def changed(now: dict[str, Any] | None) -> dict[str, Any] | None:
        new = change(_read(now))
        check_range("The clock shift in hours", new.shift_hours, -LONGEST_SHIFT, LONGEST_SHIFT, whole=True)
        saved = {"shift_hours": int(new.shift_hours), "excluded": span_texts(new.excluded)}
        return saved if new != Correction() else None

    update_entries(name, CORRECTIONS, [building], f"Corrected the data of “{building}”", changed)


def _read(saved: dict[str, Any] | None) -> Correction:
    return (
        Correction(saved.get("shift_hours", 0), read_spans(saved.get("excluded", ())))
        if saved
        else Correction()
    )
