"""What the rules of one fuel find in a year's usable days."""

from dataclasses import dataclass

from core.arrays import Floats
from core.buildings.base_load_step import Rise
from core.buildings.findings import Waste
from core.buildings.history import History
from core.buildings.schedule import DayTypes, Schedule
from core.buildings.unusual import UnusualDay


@dataclass(frozen=True)
class Examination:
    """Arrays are day for day with `days`."""

    days: History
    schedule: Schedule
    types: DayTypes
    base_kw: float  # without the rise; for heating, the load on warm days, or NaN
    wastes: tuple[Waste, ...]
    at_weekends: Floats  # day x hour: further kWh wasted, should its weekends be meant to be shut
    rise: Rise | None = None
    expected: Floats | None = None  # kWh, where unusual days were sought
    unusual_days: tuple[UnusualDay, ...] = ()

    @property
    def shown_by_day(self) -> dict[str, Floats]:
        """Each day's kWh of every part that the building's own record shows."""
        parts: dict[str, Floats] = {}
        for waste in self.wastes:
            if waste.shown:
                parts[waste.part] = parts.get(waste.part, 0) + waste.kwh.sum(axis=1)
        return parts
