"""Round figures that stand in until real ones are given. Whatever shows them says that they are examples."""

from functools import cache

from core.meters import ELECTRICITY
from core.tariffs.schedule import When
from core.tariffs.tariff import EnergyBand, Tariff

EXAMPLE_CURRENCY = "€"
# Per kWh, or per m³ of water.
EXAMPLE_RATES = {"gas": 0.07, "heat": 0.12, "steam": 0.10, "cooling": 0.10, "oil": 0.09, "water": 3.0}
EXAMPLE_KG = {
    "electricity": 0.3,
    "gas": 0.18,
    "heat": 0.17,
    "steam": 0.17,
    "cooling": 0.1,
    "oil": 0.25,
    "water": 0.3,
}


@cache
def example_tariff(fuel: str) -> Tariff:
    if fuel == ELECTRICITY:
        return day_and_night("Example", 0.25, 0.15, 23, 7)
    return Tariff(name="Example", fuel=fuel, energy=(EnergyBand(rate=EXAMPLE_RATES[fuel]),))


def day_and_night(name: str, day: float, night: float, night_from: int, night_until: int) -> Tariff:
    """Electricity at two rates. A night that ends as it starts has no hours."""
    bands = [EnergyBand(name="Day", rate=day)]
    if night_from != night_until and (night_from, night_until) != (24, 0):
        hours = When(start=f"{night_from:02}:00", end=f"{night_until:02}:00")
        bands.append(EnergyBand(name="Night", rate=night, times=(hours,)))
    return Tariff(name=name, energy=tuple(bands))
