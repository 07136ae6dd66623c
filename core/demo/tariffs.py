"""The simulated estate's tariffs, agreed capacities, emission factors and targets."""

from collections.abc import Mapping
from datetime import date

import numpy as np

from core import meters
from core.meters import Estate
from core.store import Draft
from core.tariffs.common import Figures, from_figures
from core.tariffs.price_book import BOOK, Assignment, Book, Factor
from core.usage.targets import TARGETS, Target

RENEWAL = date(2025, 7, 1)
GAS_FALLS = date(2025, 11, 1)  # which the bills overlook
LARGE_KW = 300
NIGHT = {"night_start": "23:00", "night_end": "07:00"}
PEAK = {"peak_start": "16:00", "peak_end": "19:00"}
CAPACITY = {"capacity_per_kw_day": 0.09, "excess_per_kw_day": 0.18, "standing_per_day": 12, "demand": 4}


def simulate(draft: Draft, billed_prices: Mapping[str, float]) -> None:
    """Price the meters that the draft holds already. `billed_prices` are those on its bills, by fuel."""
    flat: dict[str, Figures] = {fuel: {"fuel": fuel, "rate": rate} for fuel, rate in billed_prices.items()}
    figures: dict[str, Figures] = {
        "Flat rate": flat["electricity"] | {"feed_in": 0.06},
        "Day and night": {"rate": 0.275, "night": 0.17, **NIGHT, "standing_per_day": 0.4, "feed_in": 0.06},
        "Large supply": {
            "rate": 0.215,
            "night": 0.15,
            "peak": 0.34,
            **NIGHT,
            **PEAK,
            **CAPACITY,
            "feed_in": 0.06,
        },
        "Gas": flat["gas"],
        "Gas, renewed": {"fuel": "gas", "rate": 0.072},
        "Water": flat["water"],
    }
    peaks = _peaks(draft)
    large = [meter for meter, kw in peaks.items() if kw > LARGE_KW]
    assignments = [
        *(Assignment(tariff=name) for name in ("Flat rate", "Gas", "Water")),
        Assignment(tariff="Gas, renewed", first=GAS_FALLS),
        *(Assignment(tariff="Day and night", meter=meter, first=RENEWAL) for meter in list(peaks)[::3]),
        *(Assignment(tariff="Large supply", meter=meter) for meter in large),
    ]
    factors = [
        ("electricity", 2024, 0.27),
        ("electricity", 2025, 0.25),
        ("gas", None, 0.18),
        ("water", None, 0.3),
    ]
    book = Book(
        currency="€",
        year_starts=RENEWAL.month,
        tariffs=tuple(from_figures({"name": name, **each}) for name, each in figures.items()),
        assignments=tuple(assignments),
        factors=tuple(Factor(fuel=fuel, year=year, kg=kg) for fuel, year, kg in factors),
    )
    draft.put_document(BOOK, book.stored())
    margins = np.random.default_rng(3).uniform(0.98, 1.9, len(large))
    agreed = {
        meter: {"capacity_kw": round(peaks[meter] * margin, -1)}
        for meter, margin in zip(large, margins, strict=True)
    }
    Estate.of(draft.dataset).updated(Estate(meters=agreed)).save(draft)
    years = {"year": RENEWAL.year, "base_year": RENEWAL.year - 1}
    targets = [
        {"measure": "kg_co2", "cut": 0.03},
        {"group": "Education", "fuel": "electricity", "cut": 0.05},
        {"fuel": "gas", "cut": 0.02},
    ]
    draft.put_document(
        TARGETS, {each.id: each.stored() for each in (Target.of(years | each) for each in targets)}
    )


def _peaks(draft: Draft) -> dict[str, float]:
    """The kW that each main electricity meter with hourly readings seldom passes."""
    records = meters.iter_records(draft.dataset, meters.counted_meters(draft.dataset).index)
    return {
        record.meter: float(np.quantile(record.readings.value, 0.999))
        for record in records
        if len(record.readings)
    }
