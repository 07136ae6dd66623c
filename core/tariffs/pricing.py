"""What a load costs under a tariff. See docs/methods/tariffs.md."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Mask
from core.errors import InputError
from core.store import Series
from core.tariffs.load import Load, Timeline
from core.tariffs.stretches import stretches
from core.tariffs.tariff import Band, Ratchet, Tariff
from core.times import HOUR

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
    days = calendar.every_day if days is None or days.all() else days
    peak, billed_kw, demand = _demand(tariff, load, days)
    energy = _energy(tariff, load, days, billed_kw)
    if tariff.hourly_prices:
        energy += _at_hourly_prices(tariff, load, days, prices)
    a_day = np.zeros((4, len(peak)))  # in each month: the next four of PARTS
    a_day[0] = demand
    a_day[2] = tariff.standing_per_month
    a_day /= calendar.month_lengths
    if tariff.standing_per_day:
        a_day[2] += tariff.standing_per_day
    if tariff.charges_capacity:
        agreed = capacity_kw / (tariff.power_factor or 1) if capacity_kw > 0 else peak.max()
        a_day[1] = capacity_per_day(tariff, peak, agreed)
    if tariff.minimum_per_month:
        subtotal = calendar.per_month(energy) / np.maximum(calendar.per_month(days), 1) + a_day.sum(axis=0)
        a_day[3] = np.maximum(tariff.minimum_per_month / calendar.month_lengths - subtotal, 0)
    daily = calendar.only_on(days, a_day.repeat(calendar.month_lengths, axis=1))
    tax = tariff.tax * (energy + daily.sum(axis=0)) if tariff.tax else np.zeros(len(days))
    return Charges(energy, daily[0], daily[1], daily[2], daily[3], tax)


def capacity_per_day(tariff: Tariff, peak_kw: Floats, agreed_kw: float) -> Floats:
    """The daily charge for an agreed capacity, and for the excess in months with these peaks."""
    return tariff.capacity_per_kw_day * agreed_kw + tariff.excess_rate * (peak_kw - agreed_kw).clip(0)


def feed_in_income(tariff: Tariff, load: Load) -> Floats:
    """What each date's feed-in earns; NaN where some was fed in at a time that has no rate."""
    cut = stretches(tariff, load.timeline)
    rates = np.array(
        [tariff.feed_in if band.feed_in is None else band.feed_in for band in tariff.bands], float
    )
    fed_in = cut.sums(load)
    income = np.where(fed_in != 0, rates[cut.band] * fed_in, 0)
    return np.bincount(cut.day, income, len(load.timeline.dates)).astype(np.float64, copy=False)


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
    """The least kW that each month is billed for. `peaks` begin the ratchet's months earlier."""
    if ratchet.only_in:
        months = timeline.first_month.astype(np.int64) - ratchet.months + np.arange(len(peaks))
        peaks = peaks * np.isin(months % 12 + 1, ratchet.only_in)
    return ratchet.share * peaks[np.arange(ratchet.months)[:, None] + np.arange(len(timeline.months))].max(
        axis=0
    )


def _energy(tariff: Tariff, load: Load, days: Mask, billed_kw: Floats) -> Floats:
    """Each band pays, on its share of the month, what the month's total would cost on its own tiers."""
    cut = stretches(tariff, load.timeline)
    used = load.timeline.only_on(days, cut.sums(load), cut.day)
    rates = cut.rate
    if with_tiers := [(number, band) for number, band in enumerate(tariff.bands) if band.tiers]:
        total = np.add.reduceat(used, cut.month_starts)
        day_count = load.timeline.per_month(days)
        for number, band in with_tiers:
            scale = day_count if band.tiers_per.endswith("day") else day_count / load.timeline.month_lengths
            cost = tiered(band, total, scale * billed_kw if band.tiers_per.startswith("kw") else scale)
            mean = np.divide(cost, total, out=np.full(len(total), band.tiers[0].rate), where=total > 0)
            rates = np.where(cut.band == number, mean[load.timeline.month_of_day[cut.day]], rates)
    return np.bincount(cut.day, used * rates, len(days)).astype(np.float64, copy=False)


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
    """For each month: its peak and its billed demand, in the tariff's kW or kVA, and the demand charge."""
    if tariff.demand_minutes and load.timeline.step < 60 * tariff.demand_minutes:
        load = load.at_step(60 * tariff.demand_minutes)
    cut = stretches(tariff, load.timeline)
    highest = cut.highest(load)
    to_power = HOUR / cut.step / (tariff.power_factor or 1)
    billed = cut.peaks(load.timeline.only_on(days, highest, cut.day)) * to_power
    earlier = tariff.ratchet.months if tariff.ratchet else 0
    known = np.zeros(earlier + len(load.timeline.months))
    if load.known_kw:
        months = load.timeline.first_month - earlier + np.arange(len(known))
        known = np.array([load.known_kw.get(month, 0.0) for month in months]) / (tariff.power_factor or 1)
        billed = np.maximum(billed, known[earlier:] * cut.watched)
    peak = billed[0]
    if tariff.ratchet:
        known[earlier:] = np.maximum(known[earlier:], cut.peaks(highest)[0] * to_power)
        floor = ratchet_floor(tariff.ratchet, known, load.timeline)
        ratcheted = np.array([True, *(band.ratcheted for band in tariff.demand)])
        billed = np.maximum(billed, floor * cut.watched * ratcheted[:, None])
    cost = cut.demand_rates.dot(billed)
    for row, band in enumerate(tariff.demand, 1):
        if band.tiers:
            cost += tiered(band, billed[row])
    return peak, billed[0], cost
