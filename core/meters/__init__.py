"""An estate as analyses read it: buildings, meters and bills, their local days, day types and weather."""

from core.meters.bills import Bills
from core.meters.calendar import DAY_TYPES, HOLIDAY, WEEKDAY, WEEKEND, day_of_year, day_types
from core.meters.days import READS, Days, building_days, building_keys, iter_days
from core.meters.estate import Estate
from core.meters.filled import BILL, ESTIMATE, READING
from core.meters.fuels import (
    DIRECTIONS,
    DRAWN,
    ELECTRICITY,
    FED_IN,
    FUELS,
    GAS,
    GENERATED,
    HEATING_FUELS,
    WATER,
    unit_of,
)
from core.meters.intensity import AnnualUse, annual_use
from core.meters.records import Record, iter_records
from core.meters.scope import group_named, groups, limited_to, within
from core.meters.table import (
    OTHER,
    UNKNOWN,
    all_buildings,
    all_meters,
    building_names,
    buildings,
    counted_meters,
    drawn_fuels,
    fuel_of,
    group_rare,
    stated_buildings,
)
from core.meters.weather import Temperature, temperature, temperature_on

__all__ = [
    "BILL",
    "DAY_TYPES",
    "DIRECTIONS",
    "DRAWN",
    "ELECTRICITY",
    "ESTIMATE",
    "FED_IN",
    "FUELS",
    "GAS",
    "GENERATED",
    "HEATING_FUELS",
    "HOLIDAY",
    "OTHER",
    "READING",
    "READS",
    "UNKNOWN",
    "WATER",
    "WEEKDAY",
    "WEEKEND",
    "AnnualUse",
    "Bills",
    "Days",
    "Estate",
    "Record",
    "Temperature",
    "all_buildings",
    "all_meters",
    "annual_use",
    "building_days",
    "building_keys",
    "building_names",
    "buildings",
    "counted_meters",
    "day_of_year",
    "day_types",
    "drawn_fuels",
    "fuel_of",
    "group_named",
    "group_rare",
    "groups",
    "iter_days",
    "iter_records",
    "limited_to",
    "stated_buildings",
    "temperature",
    "temperature_on",
    "unit_of",
    "within",
]
