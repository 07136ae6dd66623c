"""A simulated building’s other services. In kWh or m³, by local day and hour."""

import numpy as np
import pandas as pd

from core.arrays import Floats
from core.demo.portfolio.cities import slow_noise

HOURS = np.arange(24) + 0.5
BALANCE_POINT = 15.0  # °C
SETBACK = 0.25  # of the heat that an occupied building would need


def busyness(kwh: Floats) -> Floats:
    """From 0 to 1: how far each hour's electricity lies above the day's lowest."""
    above = kwh - kwh.min(axis=1, keepdims=True)
    return np.minimum(above / np.quantile(above, 0.8), 1)


def gas(kwh: Floats, outdoors: Floats, area_m2: float, rng: np.random.Generator, always_on: bool) -> Floats:
    """A boiler that starts two hours before the building does, and heats its water."""
    busy = busyness(kwh)
    heating = np.ones_like(busy) if always_on else np.maximum(np.roll(busy, -2, axis=1), SETBACK)
    degrees = np.maximum(BALANCE_POINT - outdoors.mean(axis=1, keepdims=True), 0)
    watts_per_m2 = rng.lognormal(np.log(2.2), 0.25) * degrees * heating + rng.uniform(0.5, 2) * busy
    return np.asarray(watts_per_m2 * area_m2 / 1000 * rng.lognormal(0, 0.08, kwh.shape))


def water(kwh: Floats, area_m2: float, rng: np.random.Generator) -> Floats:
    return np.asarray(busyness(kwh) ** 2 * area_m2 * 1.6e-4 * rng.lognormal(0, 0.25, kwh.shape))


def solar(dates: pd.DatetimeIndex, peak_kw: float, rng: np.random.Generator) -> Floats:
    season = -np.cos(2 * np.pi * (dates.day_of_year.to_numpy()[:, None] + 10) / 365)
    height = np.maximum(np.cos(np.pi * (HOURS - 12.5) / 12) + 0.4 * season, 0) / 1.4
    clear = np.clip(0.65 + 0.25 * slow_noise(rng, (1, len(dates)), 2).T, 0.1, 1)
    return np.asarray(0.85 * peak_kw * height * clear)


def circuits(kwh: Floats) -> dict[str, Floats]:
    """Sub-meters, which leave about a fifth unexplained."""
    base = kwh.min(axis=1, keepdims=True)
    return {"lighting": 0.4 * (kwh - base) + 0.1 * base, "plant": 0.4 * kwh + 0.3 * base}
