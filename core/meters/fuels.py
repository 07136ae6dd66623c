"""Fuels, directions and units. Energy is counted in kWh, and water in m³."""

from dataclasses import dataclass

from core.errors import InputError

ELECTRICITY, GAS, HEAT, STEAM, COOLING, OIL, WATER = FUELS = (
    "electricity",
    "gas",
    "heat",
    "steam",
    "cooling",
    "oil",
    "water",
)
HEATING_FUELS = (GAS, HEAT, STEAM, OIL)
DRAWN, FED_IN, GENERATED = DIRECTIONS = ("drawn", "fed_in", "generated")

# Gross calorific values of 1,026 Btu a cubic foot and 138,000 Btu a US gallon, rounded.
KWH_PER_M3 = {GAS: 10.6, OIL: 10_700.0}

_BTU = 1055.05585262 / 3.6e6
_CUBIC_FOOT = 0.3048**3
_US_GALLON = 231 * 0.0254**3


@dataclass(frozen=True)
class Unit:
    base: str  # "kWh" or "m3"
    factor: float  # how many of those it holds


UNITS = {
    "kWh": Unit("kWh", 1.0),
    "Wh": Unit("kWh", 1e-3),
    "MWh": Unit("kWh", 1e3),
    "MJ": Unit("kWh", 1 / 3.6),
    "GJ": Unit("kWh", 1e3 / 3.6),
    "Btu": Unit("kWh", _BTU),
    "kBtu": Unit("kWh", 1e3 * _BTU),
    "MMBtu": Unit("kWh", 1e6 * _BTU),
    "therms": Unit("kWh", 1e5 * _BTU),
    "ton-hours": Unit("kWh", 12_000 * _BTU),
    "m3": Unit("m3", 1.0),
    "litres": Unit("m3", 1e-3),
    "kL": Unit("m3", 1.0),
    "megalitres": Unit("m3", 1e3),
    "ft3": Unit("m3", _CUBIC_FOOT),
    "ccf": Unit("m3", 100 * _CUBIC_FOOT),
    "kcf": Unit("m3", 1e3 * _CUBIC_FOOT),
    "gallons": Unit("m3", _US_GALLON),
    "kgal": Unit("m3", 1e3 * _US_GALLON),
    "imperial gallons": Unit("m3", 4.54609e-3),
}


def unit_of(fuel: str) -> str:
    """The unit that a fuel is counted in: "kWh" or "m3"."""
    return "m3" if fuel == WATER else "kWh"


def fuel_named(text: str) -> str:
    fuel = text.strip().casefold()
    if fuel not in FUELS:
        raise InputError(f"“{text}” is not a fuel", f"Use one of: {', '.join(FUELS)}")
    return fuel


def quantity_per(unit: str, fuel: str, kwh_per_m3: float | None = None) -> float:
    """The kWh (for water, the m³) in one `unit` of a fuel. `kwh_per_m3` is its own calorific value."""
    read = UNITS[unit]
    if read.base == unit_of(fuel):
        return read.factor
    if fuel not in KWH_PER_M3:
        wanted = "a volume" if fuel == WATER else "energy"
        raise InputError(
            f"{fuel.capitalize()} is measured as {wanted}, not in {unit}", "Choose another fuel or unit"
        )
    return read.factor * (kwh_per_m3 or KWH_PER_M3[fuel])
