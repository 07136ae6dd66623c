"""A tariff, and its dates on a meter, in a few words."""

from datetime import date

from core.meters import WATER
from core.tariffs.price_book import Assignment
from core.tariffs.tariff import Band, Tariff


def describe(tariff: Tariff, currency: str) -> str:
    """Such as "£0.15 to £0.25 a kWh; £1.20 a day; 20% tax"."""

    def money(amount: float) -> str:
        decimals = f"{amount:,.5f}".rstrip("0").partition(".")[2]
        return f"{currency}{' ' if currency[-1].isalpha() else ''}{amount:,.{max(len(decimals), 2)}f}"

    def span(bands: tuple[Band, ...]) -> str:
        rates = sorted(
            {band.rate for band in bands} | {tier.rate for band in bands for tier in band.tiers}
        ) or [0]
        return " to ".join(dict.fromkeys(map(money, (rates[0], rates[-1]))))

    power = "kVA" if tariff.power_factor else "kW"
    parts = {
        "hourly prices": tariff.hourly_prices,
        f"{span(tariff.energy)} a {'m³' if tariff.fuel == WATER else 'kWh'}": tariff.energy,
        f"{money(tariff.standing_per_day)} a day": tariff.standing_per_day,
        f"{money(round(tariff.standing_per_month, 2))} a month": tariff.standing_per_month,
        f"{money(tariff.capacity_per_kw_day)} a day per {power} of capacity": tariff.charges_capacity,
        f"{span(tariff.demand)} per {power} of demand"
        + (", with a ratchet" if tariff.ratchet else ""): tariff.demand,
        f"a power factor of {tariff.power_factor}": tariff.power_factor,
        f"at least {money(round(tariff.minimum_per_month, 2))} a month": tariff.minimum_per_month,
        f"{money(tariff.feed_in or 0)} a kWh fed in": tariff.feed_in,
        f"{100 * tariff.tax:g}% tax": tariff.tax,
        f"leaves out {' and '.join(tariff.left_out)}": tariff.left_out,
    }
    return "; ".join(text for text, applies in parts.items() if applies)


def dates_of(assignment: Assignment) -> str:
    since = f"from {assignment.first}" if assignment.first != date.min else ""
    until = f"until {assignment.last}" if assignment.last != date.max else ""
    return f"{since} {until}".strip() or "always"
