"""What one kWh more or less costs and emits, for pricing a saving."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

import numpy as np

from core import meters
from core.arrays import Floats
from core.store import Dataset, Series
from core.tariffs.currencies import same_currency
from core.tariffs.examples import EXAMPLE_KG, example_tariff
from core.tariffs.price_book import CARBON, PRICES, book, currency, hourly_rates, stated_currency
from core.tariffs.schedule import QUARTERS
from core.tariffs.tariff import EnergyBand, Tariff
from core.times import DAY, HOUR, day_numbers, local_seconds

WEEK = (7, 24)
DAYS_A_MONTH = 365 / 12
LOAD_FACTOR = 0.5  # stands in for billed demand, where a tier's limit is per kW
LATEST_BILLS = 12


@dataclass(frozen=True)
class MarginalRates:
    """For the buildings that draw the dataset's fuel; per kWh, or per m³ of water."""

    prices: dict[str, Floats]  # weekday (from Monday) x hour, with tax; arrays are shared, so read only
    at_example_prices: frozenset[str]
    currency: str
    kg_co2: float
    example_kg_co2: bool


def marginal_rates(
    dataset: Dataset, monthly_use: Mapping[str, float] | None = None, today: date | None = None
) -> MarginalRates:
    """Each building's price on its tariff of `today`; without one, the mean of its bills, or an example.

    Seasons are averaged, and standing, capacity and demand charges left out. `monthly_use` chooses each
    building's tier; by default it is the last.
    """
    fuel = meters.fuel_of(dataset)
    held = book(dataset)
    today = today or date.today()
    supplies = meters.counted_meters(dataset).sort_values("in_service_from", kind="stable")
    meter_of = dict(zip(supplies["building"], supplies.index, strict=True))  # the newest, of several
    zones = meters.buildings(dataset)["timezone"].to_dict()
    tariffs = {building: held.current(meter, fuel, today) for building, meter in meter_of.items()}
    billed = _billed_prices(dataset, [meter_of[building] for building in tariffs if not tariffs[building]])
    weeks: dict[tuple[object, ...], Floats] = {}
    prices = {}
    examples = set()
    for building, tariff in tariffs.items():
        if meter_of[building] in billed:
            prices[building] = np.full(WEEK, billed[meter_of[building]])
            continue
        if tariff is None:
            examples.add(building)
        chosen = tariff or example_tariff(fuel)
        rates = tuple(_last_unit(band, (monthly_use or {}).get(building, np.inf)) for band in chosen.bands)
        if (key := (id(chosen), rates, zones[building])) not in weeks:
            series = hourly_rates(dataset, PRICES + chosen.name) if chosen.hourly_prices else None
            weeks[key] = _week(chosen, rates, series, zones[building])
        prices[building] = weeks[key]
    kg = _latest_factor(dataset, fuel, today.year)
    return MarginalRates(
        prices, frozenset(examples), currency(dataset), EXAMPLE_KG[fuel] if kg is None else kg, kg is None
    )


def billed_price(bills: meters.Bills) -> float:
    """The mean price of a unit on the latest bills that have a cost, or NaN."""
    bills = bills[np.isfinite(bills.cost)][-LATEST_BILLS:]
    return float(bills.cost.sum() / bills.quantity.sum()) if bills.quantity.sum() > 0 else np.nan


def _last_unit(band: EnergyBand, monthly_use: float) -> float:
    kw = monthly_use / (24 * DAYS_A_MONTH * LOAD_FACTOR)
    scale = {"month": 1, "day": DAYS_A_MONTH, "kw": kw, "kw_day": kw * DAYS_A_MONTH}[band.tiers_per]
    return next((tier.rate for tier in band.tiers if monthly_use < tier.up_to * scale), band.rate)


def _week(tariff: Tariff, rates: tuple[float, ...], series: Series | None, timezone: str) -> Floats:
    week = np.array(rates)[tariff.band_at[:, :7]].reshape(-1, *WEEK, QUARTERS // 24).mean(axis=(0, 3))
    if series is not None:
        year = _last_year(series)
        wall = local_seconds(year.start, timezone)
        hour = day_numbers((wall // DAY).astype("datetime64[D]")) % 7 * 24 + wall % DAY // HOUR
        counts, sums = (np.bincount(hour, weights, week.size) for weights in (None, year.value))
        week = week + np.where(counts > 0, sums / counts.clip(1), year.value.mean()).reshape(WEEK)
    return week * (1 + tariff.tax)


def _last_year(series: Series) -> Series:
    return series[series.start > series.start[-1] - 365 * DAY]


def _billed_prices(dataset: Dataset, ids: list[str]) -> dict[str, float]:
    stated = meters.all_meters(dataset)["currency"]
    costed = set(ids) & set(dataset.series_names("bills/cost"))
    prices = {}
    for record in meters.iter_records(dataset, sorted(costed)):
        price = billed_price(record.bills)
        if np.isfinite(price) and same_currency(stated[record.meter], stated_currency(dataset)):
            prices[record.meter] = price
    return prices


def _latest_factor(dataset: Dataset, fuel: str, year: int) -> float | None:
    if (hourly := hourly_rates(dataset, CARBON + fuel)) is not None:
        return float(_last_year(hourly).value.mean())
    yearly = book(dataset).kg_per_unit(fuel, np.array([year]))
    return None if yearly is None else float(yearly[0])
