"""A building's energy use intensity (EUI), fuel by fuel and in total."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from core import meters
from core.buildings.flags import LONGEST_SILENCE
from core.buildings.own_records import annual_use_to
from core.runtime.cache import cached
from core.store import Dataset


@dataclass(frozen=True)
class Intensities:
    """Yearly energy as delivered, by fuel. Water is no energy, and has no part in it."""

    kwh: dict[str, float]
    area_m2: float
    left_out: tuple[str, ...]  # fuels whose readings are of another time

    @property
    def eui(self) -> dict[str, float]:
        """kWh/m² a year; NaN without a floor area."""
        return {fuel: kwh / self.area_m2 for fuel, kwh in self.kwh.items()}

    @property
    def total_eui(self) -> float:
        return sum(self.eui.values())


@cached(reads=meters.READS)
def intensities(dataset: Dataset, building: str, last: date) -> Intensities:
    """Each fuel's year up to `last`, of those that were still read then."""
    kwh = {}
    left_out = []
    for fuel in meters.drawn_fuels(dataset):
        if meters.unit_of(fuel) == "kWh":
            for days in meters.iter_days(meters.within(dataset, fuel), [building]):
                lately = (days.dates >= np.datetime64(last - LONGEST_SILENCE)) & (
                    days.dates <= np.datetime64(last)
                )
                if days.coverage[lately].any():
                    kwh[fuel] = annual_use_to(days, last).kwh
                else:
                    left_out.append(fuel)
    return Intensities(kwh, float(meters.all_buildings(dataset).at[building, "area_m2"]), tuple(left_out))
