"""What has changed in an estate's meters, week by week. See docs/methods/changes.md."""

from core.changes.change import ACKNOWLEDGED, EXPECTED, FIXED, NEW, STATES, Change, Mark
from core.changes.known import watched_days
from core.changes.marks import mark, sensitivity, set_sensitivity
from core.changes.records import as_frame, as_record
from core.changes.weekly import Week, week

__all__ = [
    "ACKNOWLEDGED",
    "EXPECTED",
    "FIXED",
    "NEW",
    "STATES",
    "Change",
    "Mark",
    "Week",
    "as_frame",
    "as_record",
    "mark",
    "sensitivity",
    "set_sensitivity",
    "watched_days",
    "week",
]
