"""How analyses read a meters dataset: buildings, their local days, day types and weather."""

from core.meters.calendar import DAY_TYPES, HOLIDAY, WEEKDAY, WEEKEND, day_of_year, day_types
from core.meters.days import READS, Days, building_days, iter_days
from core.meters.intensity import AnnualUse, annual_use
from core.meters.table import OTHER, UNKNOWN, buildings, group_rare
from core.meters.weather import Temperature, temperature

__all__ = [
    "DAY_TYPES",
    "HOLIDAY",
    "OTHER",
    "READS",
    "UNKNOWN",
    "WEEKDAY",
    "WEEKEND",
    "AnnualUse",
    "Days",
    "Temperature",
    "annual_use",
    "building_days",
    "buildings",
    "day_of_year",
    "day_types",
    "group_rare",
    "iter_days",
    "temperature",
]
