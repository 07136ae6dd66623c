"""What users decide: prices, opening hours, corrections and the status of findings.

Each is a document of the dataset, so it is backed up and undone like an import.
"""

from core.buildings.settings.corrections import CORRECTIONS, Correction, correct, correction
from core.buildings.settings.follow_up import (
    DONE,
    LEGITIMATE,
    OPEN,
    PLANNED,
    STATES,
    STATUSES,
    Status,
    set_status,
    statuses,
)
from core.buildings.settings.opening_hours import SCHEDULES, schedules, set_schedule
from core.buildings.settings.pricing import PRICES, Prices, prices, set_prices

__all__ = [
    "CORRECTIONS",
    "DONE",
    "LEGITIMATE",
    "OPEN",
    "PLANNED",
    "PRICES",
    "SCHEDULES",
    "STATES",
    "STATUSES",
    "Correction",
    "Prices",
    "Status",
    "correct",
    "correction",
    "prices",
    "schedules",
    "set_prices",
    "set_schedule",
    "set_status",
    "statuses",
]
