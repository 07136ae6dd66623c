"""Hourly loads of well-run simulated buildings: schedules, seasons, weather and noise."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.arrays import Floats, Mask
from core.demo.portfolio import cities
from core.demo.portfolio.cities import CITIES, City
from core.demo.portfolio.uses import USES, Spell, Use

FIRST_DAY = "2024-07-01"
DAYS = 549  # a year of baseline, and half a year in which to see a retrofit
HEATING_BELOW, COOLING_ABOVE = 13.0, 19.0  # °C
PLANT_WHEN_IDLE = 0.2
OUTDOOR_LIGHTS = 0.12  # of the idle load, at most
NIGHT = ((19.0, 30.0, 1.0),)


@dataclass(frozen=True)
class Portfolio:
    """Simulated buildings on their local clocks. Faults change `kwh` in place."""

    buildings: pd.DataFrame
    dates: pd.DatetimeIndex
    kwh: Floats  # building x day x hour
    temperature: dict[str, Floats]  # city: day x hour, °C


def simulate_portfolio(size: int, *, seed: int = 0, days: int = DAYS, uses: Sequence[str] = ()) -> Portfolio:
    """Simulate `size` buildings without faults or gaps, of all use types or only the named ones."""
    rng = np.random.default_rng(seed)
    dates = pd.date_range(FIRST_DAY, periods=days)
    weather = {city.name: cities.temperature(city, dates, rng) for city in CITIES}
    holidays = {city.name: cities.public_holidays(city, dates) for city in CITIES}
    types = [use for use in USES if not uses or use.name in uses]
    shares = np.array([use.share for use in types])
    chosen = rng.choice(len(types), size, p=shares / shares.sum())
    sites = [(types[use], CITIES[rng.integers(len(CITIES))]) for use in chosen]
    buildings = _table(sites, rng)
    drift = 1 + 0.03 * cities.slow_noise(rng, (size, days), 4)
    kwh = np.empty((size, days, 24))
    for row, (use, city) in enumerate(sites):
        activity = _activity(use, dates, holidays[city.name], rng) * drift[row, :, None]
        kwh[row] = _power_density(use, activity, weather[city.name], rng)
    kwh *= buildings["area_m2"].to_numpy()[:, None, None] / 1000
    return Portfolio(buildings, dates, kwh, weather)


def _table(sites: list[tuple[Use, City]], rng: np.random.Generator) -> pd.DataFrame:
    taken: Counter[str] = Counter()
    rows = []
    for use, city in sites:
        names = [f"{a} {b}" for a in city.districts.split(", ") for b in use.nouns.split(", ")]
        name = min((names[i] for i in rng.permutation(len(names))), key=taken.__getitem__)
        taken[name] += 1
        name += f" {taken[name]}" if taken[name] > 1 else ""
        rows.append(
            {
                "id": name,
                "name": name,
                "industry": use.industry,
                "use": use.name,
                "area_m2": float(round(use.area_m2 * rng.lognormal(0, 0.45))),
                "timezone": city.timezone,
                "climate": city.climate,
                "country": city.country,
                "weather": city.name,
            }
        )
    return pd.DataFrame(rows)


def _day_shape(spells: tuple[Spell, ...], later: float, longer: float) -> Floats:
    """Activity from 0 to 1 in each hour, with soft edges; night spells wrap past midnight."""
    hours = np.arange(-24, 48) + 0.5 - later
    hours = 13 + (hours - 13) / longer
    shape = np.zeros(72)
    for first, last, strength in spells:
        shape += strength * (np.tanh(1.5 * (hours - first)) - np.tanh(1.5 * (hours - last))) / 2
    return shape.reshape(3, 24).sum(axis=0)


def _activity(use: Use, dates: pd.DatetimeIndex, holiday: Mask, rng: np.random.Generator) -> Floats:
    """How busy the building is in each hour of each day."""
    later = rng.normal(0, 0.6)
    longer = rng.normal(1, 0.04)
    resting = (dates.day_of_week.to_numpy() >= 5) | holiday
    shapes = np.stack([_day_shape(day, later, longer) for day in (use.workday, use.rest_day)])
    activity = shapes[resting.astype(int)]
    if use.name == "Home":
        activity = _household(shapes, resting, rng)
    day_of_year = dates.day_of_year.to_numpy()
    for first, last in use.breaks:
        activity[(day_of_year >= first) & (day_of_year <= last)] *= use.activity_in_breaks
    return activity


def _household(shapes: Floats, resting: Mask, rng: np.random.Generator) -> Floats:
    """People stay at home on some working days, go out on some evenings, and run machines at any hour."""
    days = len(resting)
    hours = np.arange(24)
    activity = shapes[(resting | (rng.random(days) < rng.beta(0.6, 1.2))).astype(int)]
    activity[rng.random(days) < rng.beta(3, 5), 16:] *= 0.25
    starts = rng.normal(rng.choice([2, 11, 15, 20], p=[0.25, 0.4, 0.25, 0.1]), 3, (days, 1))
    running = rng.random((days, 1)) < rng.beta(3, 3)
    return np.asarray(activity + 1.6 * running * np.exp(-((((hours - starts + 12) % 24 - 12) / 1.8) ** 2)))


def _power_density(use: Use, activity: Floats, outdoors: Floats, rng: np.random.Generator) -> Floats:
    """Electric power in W/m² in each hour of each day."""
    intensity, idle, heating, cooling = rng.lognormal(0, [0.22, 0.05, 0.4, 0.25])
    plant = use.heating * heating * np.maximum(HEATING_BELOW - outdoors, 0)
    plant += use.cooling * cooling * np.maximum(outdoors - COOLING_ABOVE, 0)
    plant *= PLANT_WHEN_IDLE + (1 - PLANT_WHEN_IDLE) * activity
    lights = rng.uniform(0, OUTDOOR_LIGHTS) * _day_shape(NIGHT, 0, 1)
    wander = cities.slow_noise(rng, activity.shape, 6)  # within the day, so quiet days take any shape
    noise = np.exp(use.noise * (wander + rng.standard_normal(activity.shape)) / np.sqrt(2))
    return np.asarray(intensity * (use.idle * (idle + lights) + use.busy * activity + plant) * noise)
