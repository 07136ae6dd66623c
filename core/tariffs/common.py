"""The common tariffs as a few plain figures, which is what a form can hold."""

from typing import Any

from core.tariffs.schedule import WEEKDAYS
from core.tariffs.tariff import Tariff

Figures = dict[str, Any]

PLAIN_FIELDS = (
    "name",
    "fuel",
    "standing_per_day",
    "capacity_per_kw_day",
    "excess_per_kw_day",
    "power_factor",
    "feed_in",
    "tax",
)
TIMED_BANDS = {"night": (), "peak": WEEKDAYS}  # and their days


def from_figures(figures: Figures) -> Tariff:
    """`figures` holds any of PLAIN_FIELDS; `rate`; `demand`, per kW of the month's peak; and for each of
    TIMED_BANDS its rate, as `night`, with its hours, as `night_start` and `night_end`. None is left out.
    """
    given = {field: value for field, value in figures.items() if value is not None}
    bands: list[Figures] = [{"name": "Day", "rate": given.get("rate")}]
    for band, days in TIMED_BANDS.items():
        if band in given:
            hours = {end: given.get(f"{band}_{end}") for end in ("start", "end")}
            bands.append({"name": band.capitalize(), "rate": given[band], "times": [{"days": days, **hours}]})
    demand = [{"rate": given["demand"]}] if "demand" in given else []
    return Tariff.of(
        {field: given[field] for field in PLAIN_FIELDS if field in given}
        | {"energy": bands, "demand": demand}
    )


def figures_of(tariff: Tariff) -> Figures | None:
    """The figures that give this tariff again, or None if it is more than they can say."""
    if not tariff.energy:
        return None
    figures = {field: getattr(tariff, field) for field in PLAIN_FIELDS} | {"rate": tariff.energy[0].rate}
    for band in tariff.energy[1:]:
        if (name := band.name.lower()) in TIMED_BANDS and band.times:
            figures |= {
                name: band.rate,
                f"{name}_start": band.times[0].start,
                f"{name}_end": band.times[0].end,
            }
    figures["demand"] = tariff.demand[0].rate if tariff.demand else None
    renamed = [tariff.energy[0].changed(name="Day"), *tariff.energy[1:]]
    plain = tariff.model_copy(update={"energy": tuple(renamed), "currency": ""})
    return figures if from_figures(figures) == plain else None
