"""A tariff: everything that a supplier charges for one fuel. See docs/formats/tariffs.md."""

from functools import cached_property
from itertools import pairwise
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import AfterValidator, Field, model_validator

from core.arrays import Ints
from core.errors import InputError
from core.meters.fuels import ELECTRICITY, WATER, fuel_named
from core.tariffs.record import Record
from core.tariffs.schedule import When, mask_of, partition

Fuel = Annotated[str, AfterValidator(fuel_named)]
Price = Annotated[float, Field(ge=-1e9, le=1e9)]
Charge = Annotated[float, Field(ge=0, le=1e9)]
Share = Annotated[float, Field(ge=0, le=1)]


class Tier(Record):
    up_to: float = Field(gt=0)
    rate: Price


class Band(Record):
    """A price that applies at some times. With `tiers`, `rate` is the price beyond the last of them."""

    name: str = "All times"
    rate: Price
    tiers: tuple[Tier, ...] = ()
    times: tuple[When, ...] = ()

    @model_validator(mode="after")
    def _tiers_rise(self) -> Self:
        if any(lower.up_to >= upper.up_to for lower, upper in pairwise(self.tiers)):
            raise InputError(f"The tiers of “{self.name}” do not rise", "List them from the lowest limit up")
        return self


class EnergyBand(Band):
    """Per kWh, or per m³ of water. A tier's limit is on the month's total of all bands."""

    tiers_per: Literal["month", "day", "kw", "kw_day"] = "month"  # "kw" is per kW of billed demand
    feed_in: Price | None = None  # instead of the tariff's


class DemandBand(Band):
    """Per kW of the month's peak within its times. Demand bands may overlap, and then add up."""

    ratcheted: bool = True


class Ratchet(Record):
    """Billed demand is at least a `share` of the highest peak of the last few `months`."""

    share: Share
    months: int = Field(default=11, ge=1, le=60)
    only_in: tuple[Annotated[int, Field(ge=1, le=12)], ...] = ()  # the months of the year that count


class Tariff(Record):
    """All prices are in `currency`, before tax."""

    name: str = Field(min_length=1, max_length=200)
    fuel: Fuel = ELECTRICITY
    currency: str = Field(default="", max_length=8)  # none means the dataset's
    energy: tuple[EnergyBand, ...] = Field(default=(), max_length=100)
    hourly_prices: bool = False  # a series of prices, to which the energy bands are added
    demand: tuple[DemandBand, ...] = Field(default=(), max_length=100)
    demand_minutes: Literal[5, 10, 15, 20, 30, 60] | None = None  # none means the meter's own interval
    ratchet: Ratchet | None = None
    standing_per_day: Charge = 0
    standing_per_month: Charge = 0
    capacity_per_kw_day: Charge = 0
    excess_per_kw_day: Charge | None = None  # on the month's peak beyond the capacity; none means the same
    power_factor: Annotated[float, Field(ge=0.5, le=1)] | None = None  # with it, "per kW" is per kVA
    minimum_per_month: Charge = 0
    feed_in: Price | None = None  # paid per kWh fed in
    tax: Share = 0
    left_out: tuple[str, ...] = ()  # charges of the supplier's that readings cannot price

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if not (self.energy or self.hourly_prices):
            raise InputError(f"The tariff “{self.name}” has no price for what is used", "Give it a unit rate")
        if self.fuel == WATER and (self.demand or self.charges_capacity):
            raise InputError("Water has no demand or capacity in kW", "Remove those charges")
        self.edge_seconds  # noqa: B018 - reads every schedule, which refuses overlaps and holes
        return self

    @property
    def bands(self) -> tuple[EnergyBand, ...]:
        return self.energy or (EnergyBand(rate=0),)

    @property
    def excess_rate(self) -> float:
        return self.capacity_per_kw_day if self.excess_per_kw_day is None else self.excess_per_kw_day

    @property
    def charges_capacity(self) -> bool:
        return bool(self.capacity_per_kw_day or self.excess_rate)

    @property
    def has_times_of_use(self) -> bool:
        """Whether a price differs by the hour or the day of the week."""
        bands = (*(self.energy if len(self.energy) > 1 else ()), *self.demand)
        times = (when for band in bands for when in band.times)
        return self.hourly_prices or any(
            when.days or when.start != "00:00" or when.end != "24:00" for when in times
        )

    @property
    def turns_on_time(self) -> bool:
        """Whether its charges depend on the hours in which a quantity was used."""
        return self.has_times_of_use or bool(self.demand) or self.charges_capacity

    @cached_property
    def band_at(self) -> Ints:
        """The energy band at each time of a schedule."""
        return partition([(band.name, band.times) for band in self.bands], self.names_holidays)

    @cached_property
    def schedules(self) -> np.ndarray:
        """Flattened schedules: that of `band_at`, and for each demand band 1 where it applies."""
        tables = [self.band_at, *(mask_of(band.times) for band in self.demand)]
        return np.array(tables, np.int8).reshape(len(tables), -1)

    @cached_property
    def changes_by(self) -> np.ndarray:
        """For each time of a flattened schedule, how often any band has begun or ended before it."""
        return np.cumsum(np.diff(self.schedules, prepend=0).any(axis=0), dtype=np.int16)

    @cached_property
    def names_holidays(self) -> bool:
        return any("holiday" in when.days for band in (*self.energy, *self.demand) for when in band.times)

    @cached_property
    def edge_seconds(self) -> int:
        """The longest step, up to an hour, within which no band begins or ends."""
        edges = np.flatnonzero(np.diff(self.changes_by)) + 1
        return 900 * int(np.gcd.reduce([4, *edges]))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tariff) and self.stored() == other.stored()  # not by the cached arrays

    def __hash__(self) -> int:
        return hash(self.name)
