"""What users decide: opening hours, corrections, dismissed flags, odd spans and the status of findings.

Each is a document of the dataset, so it is backed up and undone like an import.
"""

from core.buildings.settings.base_load_cut import BASE_LOAD_CUT, base_load_cut, set_base_load_cut
from core.buildings.settings.corrections import CORRECTIONS, Correction, correct, correction
from core.buildings.settings.dismissals import DISMISSED, dismissed, set_dismissed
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
from core.buildings.settings.not_routine import NOT_ROUTINE, not_routine, set_not_routine
from core.buildings.settings.opening_hours import SCHEDULES, closures, schedules, set_closure, set_schedule

__all__ = [
    "BASE_LOAD_CUT",
    "CORRECTIONS",
    "DISMISSED",
    "DONE",
    "LEGITIMATE",
    "NOT_ROUTINE",
    "OPEN",
    "PLANNED",
    "SCHEDULES",
    "STATES",
    "STATUSES",
    "Correction",
    "Status",
    "base_load_cut",
    "closures",
    "correct",
    "correction",
    "dismissed",
    "not_routine",
    "schedules",
    "set_base_load_cut",
    "set_closure",
    "set_dismissed",
    "set_not_routine",
    "set_schedule",
    "set_status",
    "statuses",
]
