"""Metric and imperial units, and the size of unit that suits an amount of energy."""

from dataclasses import dataclass
from typing import Any

from dashboard.theme.formats import NO_VALUE, is_known, number


@dataclass(frozen=True)
class Unit:
    """Call it on a metric value or array to convert."""

    label: str
    factor: float = 1.0
    offset: float = 0.0

    def __call__(self, metric: Any) -> Any:
        return metric * self.factor + self.offset

    def text(self, metric: float | None, digits: int = 0) -> str:
        return f"{number(self(metric), digits)} {self.label}" if is_known(metric) else NO_VALUE


@dataclass(frozen=True)
class Units:
    area: Unit
    eui: Unit
    temperature: Unit
    temperature_step: Unit


_SQUARE_FEET = 1 / 0.3048**2
METRIC = Units(Unit("m²"), Unit("kWh/m²·yr"), Unit("°C"), Unit("°C"))
IMPERIAL = Units(
    Unit("ft²", _SQUARE_FEET),
    Unit("kBtu/ft²·yr", 3.412142 / _SQUARE_FEET),
    Unit("°F", 1.8, 32),
    Unit("°F", 1.8),
)


def energy_unit(kwh: float) -> Unit:
    """Whichever of kWh, MWh and GWh shows this much in few digits."""
    return Unit("GWh", 1e-6) if abs(kwh) >= 1e6 else Unit("MWh", 1e-3) if abs(kwh) >= 1e4 else Unit("kWh")


def energy(kwh: float | None) -> str:
    """To about three figures."""
    if kwh is None or not is_known(kwh):
        return NO_VALUE
    unit = energy_unit(kwh)
    return unit.text(kwh, 1 if abs(unit(kwh)) < 100 else 0)
