"""Flags that an editor has looked at and found to be no fault."""

from core import meters
from core.buildings.flags import LABELS
from core.buildings.settings.entries import entries, of_fuel, toggled, update_entries
from core.errors import InputError
from core.store import Dataset

DISMISSED = "savings/dismissed"


def dismissed(dataset: Dataset) -> dict[str, tuple[str, ...]]:
    """The names of the dismissed flags of the dataset's fuel, by building."""
    saved = entries(dataset, of_fuel(DISMISSED, meters.fuel_of(dataset)))
    return {building: tuple(names) for building, names in saved.items()}


def set_dismissed(name: str, building: str, flag: str, on: bool, fuel: str = meters.ELECTRICITY) -> None:
    """Dismiss a flag, so that its days are used and the building counts; or raise it again."""
    if flag not in LABELS:
        raise InputError(f"“{flag}” is not a flag", f"Use one of: {', '.join(LABELS)}")
    action = f"{'Dismissed' if on else 'Restored'} the flag “{LABELS[flag]}” of “{building}”"
    update_entries(name, of_fuel(DISMISSED, fuel), [building], action, lambda now: toggled(now, flag, on))
