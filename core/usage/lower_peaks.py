"""What a supply would have saved with a lower agreed capacity, or with its highest hours shaved."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core.arrays import Mask
from core.tariffs import Charges, Load, Tariff, charges
from core.times import HOUR
from core.usage.supply import Supply

HEADROOM = 0.1  # above the highest peak, in a suggested capacity
SHAVED_HOURS = (10, 25, 50, 100)


class PeakSaving(NamedTuple):
    """Money for the year, with tax. The last two are NaN where no lower capacity would do."""

    meter: str
    building: str
    peak_kw: float
    hours: int
    shaved_kw: float  # which the load passed in only that many hours
    shaving_saves: float
    capacity_kw: float
    needed_kw: float
    capacity_saves: float


def peak_savings(supply: Supply, tariff: Tariff, days: Mask) -> list[PeakSaving]:
    """One for each of SHAVED_HOURS. Shaved energy is taken to move to other hours at the same price."""
    meter = supply.meter
    load = supply.load
    tariff = tariff.changed(hourly_prices=False, energy=tariff.bands)
    in_year = days[load.timeline.day]
    ranked = np.sort(load.kw[in_year])[::-1]
    agreed = meter.capacity_kw if meter.capacity_kw > 0 else ranked[0]
    now = charges(tariff, load, days=days, capacity_kw=agreed)

    def saving(load: Load, capacity_kw: float) -> float:
        return _saved(now, charges(tariff, load, days=days, capacity_kw=capacity_kw)) * (1 + tariff.tax)

    needed = float(np.ceil(ranked[0] + ranked[0] * HEADROOM))
    lower = [np.nan, np.nan]
    if tariff.charges_capacity and needed < agreed:
        lower = [needed, saving(load, needed)]
    found = []
    for hours in SHAVED_HOURS:
        limit = ranked[hours * HOUR // load.timeline.step]
        ceiling = np.where(in_year, limit * load.timeline.step / HOUR, np.inf)
        saves = saving(replace(load, quantity=np.minimum(load.quantity, ceiling)), agreed)
        found.append(
            PeakSaving(meter.Index, meter.building, ranked[0], hours, limit, saves, meter.capacity_kw, *lower)
        )
    return found


def _saved(now: Charges, other: Charges) -> float:
    """In demand and capacity charges, less whatever a minimum charge takes back."""
    less = (now.demand + now.capacity - other.demand - other.capacity).sum()
    return float(max(less - (other.minimum - now.minimum).sum(), 0))
