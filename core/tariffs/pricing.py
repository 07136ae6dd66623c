"""What a load costs under a tariff. See docs/methods/tariffs.md."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Mask
from core.errors import InputError
from core.store import Series
from core.tariffs.load import Load, Timeline
from core.tariffs.tariff import Band, EnergyBand, Ratchet, Tariff

PARTS = ("energy", "demand", "capacity", "fixed", "minimum", "tax")


@dataclass(frozen=True)
class Charges:
    """Money for each date of a timeline. What is charged by the month is shared evenly among its days."""

    energy: Floats
    demand: Floats
    capacity: Floats
    fixed: Floats
    minimum: Floats  # what tops the month up to the minimum charge
    tax: Floats

    @property
    def total(self) -> Floats:
        return self.energy + self.demand + self.capacity + self.fixed + self.minimum + self.tax


def charges(
    tariff: Tariff,
    load: Load,
    *,
    days: Mask | None = None,
    prices: Series | None = None,
    capacity_kw: float = np.nan,
) -> Charges:
    """The charges on the `days` that the tariff is in force, by default all.

    A part of a month bears its share of monthly charges and of tiers' limits. A ratchet remembers
    the other days too. `prices` is the tariff's series per kWh. Without an agreed capacity, the
    highest peak stands for it.
    """
    calendar = load.timeline
    days = np.ones(len(calendar.dates), bool) if days is None else days
    day_count = calendar.per_month(days)
    share = day_count / calendar.per_month(np.ones(len(days)))

    def by_day(monthly: Floats) -> Floats:
        return (monthly / np.maximum(day_count, 1))[calendar.month_of_day] * days

    peak, floor, demand = _demand(tariff, load, days)
    billed_kw = np.maximum(peak, floor)
    scales = {"month": share, "day": day_count, "kw": billed_kw * share, "kw_day": billed_kw * day_count}
    energy = _energy(tariff, load, days, prices, scales)
    capacity = capacity_per_day(tariff, peak, capacity_kw if capacity_kw > 0 else peak.max()) * day_count
    fixed = tariff.standing_per_day * day_count + tariff.standing_per_month * share
    subtotal = calendar.per_month(energy) + demand * share + capacity + fixed
    minimum = (tariff.minimum_per_month * share - subtotal).clip(0) * bool(tariff.minimum_per_month)
    untaxed = (energy, by_day(demand * share), by_day(capacity), by_day(fixed), by_day(minimum))
    return Charges(*untaxed, tax=tariff.tax * np.sum(untaxed, axis=0))


def capacity_per_day(tariff: Tariff, peak_kw: Floats, agreed_kw: float) -> Floats:
    """The daily charge for an agreed capacity, and for the excess in months with these peaks."""
    return tariff.capacity_per_kw_day * agreed_kw + tariff.excess_rate * (peak_kw - agreed_kw).clip(0)


def feed_in_income(tariff: Tariff, load: Load) -> Floats:
    """What each date's feed-in earns; NaN where some was fed in at a time that has no rate."""
    load = load.at_step(int(np.gcd(load.timeline.step, tariff.edge_seconds)))
    rates = np.array(
        [tariff.feed_in if band.feed_in is None else band.feed_in for band in tariff.bands], float
    )
    rate = rates[tariff.band_at.ravel()[load.timeline.cells(tariff.names_holidays)]]
    return load.timeline.per_day(np.where(load.quantity != 0, rate * load.quantity, 0))


def tiered(band: Band, amount: Floats, scale: Floats | float = 1.0) -> Floats:
    """The cost of each amount, block by block; `scale` stretches the tiers' limits."""
    cost = band.rate * amount
    below: Floats | float = 0.0
    for tier in band.tiers:
        reached = np.minimum(amount, tier.up_to * scale)
        cost = cost + (tier.rate - band.rate) * (reached - below)
        below = reached
    return cost


def ratchet_floor(ratchet: Ratchet, peaks: Floats, timeline: Timeline) -> Floats:
    """The least kW that each month is billed for, given the months' own peaks."""
    counts = np.isin(timeline.months.astype(np.int64) % 12 + 1, ratchet.only_in) | (not ratchet.only_in)
    earlier = np.concatenate([np.zeros(ratchet.months), peaks * counts])[:-1]
    return ratchet.share * np.lib.stride_tricks.sliding_window_view(earlier, ratchet.months).max(axis=1)


def _energy(
    tariff: Tariff, load: Load, days: Mask, prices: Series | None, scales: dict[str, Floats]
) -> Floats:
    load = load.at_step(int(np.gcd(load.timeline.step, tariff.edge_seconds)))
    calendar, bands = load.timeline, tariff.bands
    band = tariff.band_at.ravel()[calendar.cells(tariff.names_holidays)]
    used = np.bincount(calendar.day * len(bands) + band, load.quantity, len(days) * len(bands))
    used = used.reshape(-1, len(bands)) * days[:, None]
    total = calendar.per_month(used.sum(axis=1))
    rates = np.column_stack([_mean_rate(each, total, scales[each.tiers_per]) for each in bands])
    cost = (used * rates[calendar.month_of_day]).sum(axis=1)
    return cost + _at_hourly_prices(tariff, load, days, prices) if tariff.hourly_prices else cost


def _mean_rate(band: EnergyBand, total: Floats, scale: Floats) -> Floats:
    """Each band pays, on its share of the month, what the month's total would cost on its own tiers."""
    if not band.tiers:
        return np.full(len(total), band.rate)
    return np.divide(
        tiered(band, total, scale), total, out=np.full(len(total), band.tiers[0].rate), where=total > 0
    )


def _at_hourly_prices(tariff: Tariff, load: Load, days: Mask, prices: Series | None) -> Floats:
    if prices is None:
        raise InputError(f"The tariff “{tariff.name}” needs a series of prices", "Add it with its prices")
    calendar = load.timeline
    price = calendar.mean_of(prices)
    needed = days[calendar.day] & (load.quantity != 0)
    if (lacking := np.flatnonzero(needed & np.isnan(price))).size:
        first, last = calendar.dates[calendar.day[lacking[[0, -1]]]]
        raise InputError(
            f"The tariff “{tariff.name}” lacks prices between {first} and {last}",
            "Add the missing prices, or choose dates that it covers",
        )
    return calendar.per_day(np.where(needed, price * load.quantity, 0))


def _demand(tariff: Tariff, load: Load, days: Mask) -> tuple[Floats, Floats, Floats]:
    """For each month: the peak and the ratchet's floor in kW, and the demand charge."""
    if tariff.demand_minutes and load.timeline.step < 60 * tariff.demand_minutes:
        load = load.at_step(60 * tariff.demand_minutes)
    if tariff.demand:
        load = load.at_step(int(np.gcd(load.timeline.step, tariff.edge_seconds)))
    calendar, kw = load.timeline, load.kw.clip(0)
    floor = cost = np.zeros(len(calendar.months))
    if tariff.ratchet:
        floor = ratchet_floor(tariff.ratchet, np.maximum.reduceat(kw, calendar.month_starts), calendar)
    if not days.all():
        kw = kw * days[calendar.day]
    cells = calendar.cells(tariff.names_holidays)
    for band, applies in zip(tariff.demand, tariff.demand_at, strict=True):
        peak = np.maximum.reduceat(kw * applies.ravel()[cells], calendar.month_starts)
        in_season = applies[calendar.months.astype(np.int64) % 12].any(axis=(1, 2))
        cost = cost + tiered(band, np.maximum(peak, floor * (in_season & band.ratcheted)))
    return np.maximum.reduceat(kw, calendar.month_starts), floor, cost
