"""What a supply cost and emitted on each of its days."""

from dataclasses import dataclass

import numpy as np

from core import meters, tariffs
from core.arrays import Floats, Mask
from core.store import Dataset, Series
from core.tariffs import Charges, Tariff
from core.tariffs.currencies import same_currency
from core.tariffs.examples import EXAMPLE_KG, example_tariff
from core.tariffs.marginal import billed_price
from core.tariffs.price_book import CARBON, PRICES, hourly_rates, stated_currency
from core.tariffs.pricing import feed_in_income
from core.usage.supply import Supply


@dataclass(frozen=True)
class Costs:
    """Money on each date. What a meter that feeds in earns is a negative cost."""

    total: Floats
    fixed: Floats  # the part that does not follow use
    example: Mask  # the dates at example prices
    by_tariff: Floats  # whatever the bills say; NaN on dates without a tariff
    cautions: list[str]


class Pricer:
    """A dataset's book and series of rates, read once for all of its meters."""

    def __init__(self, dataset: Dataset) -> None:
        self.book = tariffs.book(dataset)
        self.currency = stated_currency(dataset)
        self._series = {
            table: hourly_rates(dataset, table) for kind in (PRICES, CARBON) for table in dataset.tables(kind)
        }
        counted = meters.all_meters(dataset).query("counts")
        self._main_meter = dict(
            zip(zip(counted["building"], counted["fuel"], strict=True), counted.index, strict=True)
        )

    def prices_of(self, tariff: Tariff, given: Series | None) -> Series | None:
        stored = self._series.get(PRICES + tariff.name) if tariff.hourly_prices else None
        return stored if given is None else given

    def charges(self, supply: Supply, tariff: Tariff, days: Mask, prices: Series | None = None) -> Charges:
        """The supply's charges on those of these dates on which it was in service."""
        return tariffs.charges(
            tariff,
            supply.load,
            days=days & (supply.in_service > 0),
            prices=self.prices_of(tariff, prices),
            capacity_kw=supply.meter.capacity_kw,
        )

    def tariffs_of(self, supply: Supply) -> list[tuple[Tariff, Mask]]:
        """Each tariff that the supply has been on, with its dates.

        A sub-meter, or one that feeds in, is on its building's tariff unless it has its own.
        """
        meter = supply.meter
        has_own = any(each.meter for each in self.book.assigned(meter.Index, meter.fuel))
        main = meter.parent or self._main_meter.get((meter.building, meter.fuel), meter.Index)
        position = self.book.in_force(
            meter.Index if meter.counts or has_own else main, meter.fuel, supply.timeline.dates
        )
        position[supply.in_service == 0] = -1
        return [(self.book.tariffs[each], position == each) for each in np.unique(position) if each >= 0]

    def costs(self, supply: Supply) -> Costs:
        """A day costs its share of its bill; without one, what its tariff charges; or else an example.

        A day whose bill is missing, or still to come, is at the price of the latest bills.
        """
        meter = supply.meter
        by_tariff, fixed, said = self.by_tariff(supply)
        billed = np.full(len(fixed), np.nan)
        if np.isfinite(supply.record.bills.cost).any() and meter.direction == meters.DRAWN:
            if same_currency(meter.currency, self.currency):
                billed = _billed(supply)
            else:
                said.append(f"Bills in {meter.currency}, a second currency, are not used for cost")
        total = np.where(np.isnan(billed), by_tariff, billed)
        if np.isfinite(billed).any():
            total = np.where(np.isnan(total), _awaited(supply), total)
        unpriced = np.isnan(total) & (supply.in_service > 0)
        example = unpriced & (meter.direction == meters.DRAWN)
        if example.any():
            total = np.where(example, self.charges(supply, example_tariff(meter.fuel), example).total, total)
        elif unpriced.any() and meter.direction == meters.FED_IN:
            said.append("What is fed in without a feed-in rate is not priced")
        return Costs(np.nan_to_num(total), fixed * np.isnan(billed), example, by_tariff, said)

    def emissions(self, supply: Supply) -> tuple[Floats, Floats]:
        """kg of CO₂ on each date, and how much of that is by an example factor."""
        calendar = supply.timeline
        fuel = supply.meter.fuel
        quantity = supply.load.quantity * (supply.meter.direction == meters.DRAWN)
        by_hour = np.zeros(len(calendar.dates))
        if (hourly := self._series.get(CARBON + fuel)) is not None:
            factor = calendar.mean_of(hourly)
            by_hour = calendar.per_day(np.nan_to_num(factor) * quantity)
            quantity = quantity * np.isnan(factor)
        yearly = self.book.kg_per_unit(fuel, calendar.dates.astype("datetime64[Y]").astype(np.int64) + 1970)
        by_year = calendar.per_day(quantity) * (EXAMPLE_KG[fuel] if yearly is None else yearly)
        return by_hour + by_year, by_year * (yearly is None)

    def priced_days(self, supply: Supply, tariff: Tariff, prices: Series | None = None) -> Mask:
        """The dates for which the tariff has a price in every step that needs one."""
        calendar = supply.timeline
        prices = self.prices_of(tariff, prices)
        if prices is None:
            return np.ones(len(calendar.dates), bool)
        return calendar.per_day(np.isnan(calendar.mean_of(prices)) & (supply.load.quantity != 0)) == 0

    def by_tariff(self, supply: Supply) -> tuple[Floats, Floats, list[str]]:
        """Each date's cost, or NaN; the part of it that does not follow use; and the cautions."""
        total = np.full(len(supply.in_service), np.nan)
        fixed = np.zeros(len(supply.in_service))
        said: list[str] = []
        for tariff, days in self.tariffs_of(supply):
            if supply.meter.direction == meters.FED_IN:
                total[days] = -feed_in_income(tariff, supply.load)[days]
            if supply.meter.direction != meters.DRAWN:
                continue
            priced = days & self.priced_days(supply, tariff)
            if (priced != days).any():
                said.append(f"“{tariff.name}” has no hourly prices for some of its dates")
            found = self.charges(supply, tariff, priced)
            if supply.meter.counts:
                total[priced] = found.total[priced]
                fixed += (found.fixed + found.capacity + found.minimum) * (1 + tariff.tax)
                said += cautions(supply, tariff)
            else:  # a sub-meter is no supply of its own
                total[priced] = found.energy[priced] * (1 + tariff.tax)
        return total, fixed, said


def cautions(supply: Supply, tariff: Tariff) -> list[str]:
    """Why the tariff's charges on this supply may differ from the supplier's."""
    said = [f"“{tariff.name}” leaves out {charge}" for charge in tariff.left_out]
    if tariff.charges_capacity and not supply.meter.capacity_kw > 0:
        said.append(f"“{tariff.name}” charges for capacity: where none is agreed, the highest peak stands in")
    if tariff.power_factor and (tariff.demand or tariff.charges_capacity):
        said.append(
            f"“{tariff.name}” charges per kVA, taken as kW at a power factor of {tariff.power_factor:g}"
        )
    if not len(supply.interval_readings):
        if tariff.has_times_of_use or (tariff.turns_on_time and not supply.known_kw):
            said.append(
                f"“{tariff.name}” turns on the time of use: without hourly readings, use is spread evenly"
            )
    elif tariff.demand and supply.timeline.step > 60 * (tariff.demand_minutes or 30):
        said.append(f"“{tariff.name}” charges for demand, which readings this far apart understate")
    return said


def _billed(supply: Supply) -> Floats:
    """Each bill's cost, shared among its days by their use; NaN on days without."""
    calendar = supply.timeline
    pieces = supply.record.bill_days
    cost = supply.record.bills.cost[pieces.period]
    pieces = pieces[np.isfinite(cost)]
    cost = cost[np.isfinite(cost)]
    day = (np.searchsorted(calendar.midnights, pieces.start, side="right") - 1).clip(
        0, len(calendar.dates) - 1
    )
    weight = pieces.seconds * (calendar.per_day(supply.load.quantity)[day].clip(0) + 1e-9)
    in_service = np.bincount(pieces.period, pieces.share)[pieces.period]
    shared = cost * in_service * weight / np.bincount(pieces.period, weight)[pieces.period]
    count = len(calendar.dates)
    return np.where(np.bincount(day, minlength=count) > 0, np.bincount(day, shared, count), np.nan)


def _awaited(supply: Supply) -> Floats:
    """The cost of each date whose use is all estimated; NaN on others."""
    metered, estimated = map(supply.timeline.per_day, (supply.metered, supply.estimated))
    return np.where((metered == 0) & (estimated > 0), estimated * billed_price(supply.record.bills), np.nan)
