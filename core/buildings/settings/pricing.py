"""What a kWh costs and emits."""

from dataclasses import asdict, dataclass

import numpy as np

from core import store
from core.arrays import Floats
from core.buildings.schedule import hours_mask
from core.buildings.settings.entries import check_range
from core.errors import InputError
from core.store import Dataset

PRICES = "savings/prices"
LONGEST_CURRENCY = 8
HIGHEST_PRICE = 1e6


@dataclass(frozen=True)
class Prices:
    """Tariffs per kWh, the hours of the night tariff, and the share of a base load that can be cut."""

    day: float = 0.25
    night: float = 0.15
    night_from: int = 23
    night_until: int = 7
    currency: str = "€"
    kg_co2_per_kwh: float = 0.3
    base_load_cut: float = 0.35

    def __post_init__(self) -> None:
        check_range("The day tariff", self.day, 0, HIGHEST_PRICE)
        check_range("The night tariff", self.night, 0, HIGHEST_PRICE)
        check_range("The night's first hour", self.night_from, 0, 24, whole=True)
        check_range("The night's end", self.night_until, 0, 24, whole=True)
        check_range("The emission factor in kg per kWh", self.kg_co2_per_kwh, 0, 5)
        check_range(
            "The percentage of a base load that can be cut",
            self.base_load_cut and 100 * self.base_load_cut,
            0,
            100,
        )
        if not 0 < len(self.currency.strip()) <= LONGEST_CURRENCY:
            raise InputError("The currency is missing or too long", "Use a sign or a code, such as € or USD")

    @property
    def by_hour(self) -> Floats:
        """The tariff in each hour of the day."""
        return np.where(hours_mask((self.night_from, self.night_until)), self.night, self.day)


def prices(dataset: Dataset) -> Prices:
    return Prices(**(dataset.document(PRICES) or {}))


def set_prices(name: str, chosen: Prices) -> None:
    store.dataset(name)  # an edit would create a dataset that is not there
    with store.edit(name, "meters", "Set the tariffs") as draft:
        draft.put_document(PRICES, asdict(chosen))
