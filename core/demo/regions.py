"""Three simulated years of half-hourly load for the 12 mainland regions of France.

Weather reaches some regions a day or two after their neighbours, so they only look alike once a
lag is allowed. In the north-west, nights follow the cold and days follow work; the Mediterranean
coast has weather of its own.
"""

import numpy as np

from core.regions import table_of
from core.store import Draft, Series
from core.times import day_numbers

FIRST_DAY = np.datetime64("2022-01-01")
DAYS = 1096
SLOTS = 48
NORTH_WEST, EAST, SOUTH_WEST, COAST = range(4)
# Each region's climate, the days by which its weather is late, and its mean load in MW.
REGIONS = {
    "Auvergne-Rhône-Alpes": (EAST, 2, 7500),
    "Bourgogne-Franche-Comté": (EAST, 1, 2400),
    "Bretagne": (NORTH_WEST, 0, 2500),
    "Centre-Val de Loire": (NORTH_WEST, 0, 2100),
    "Grand-Est": (EAST, 1, 5200),
    "Hauts-de-France": (NORTH_WEST, 0, 5800),
    "Ile-de-France": (NORTH_WEST, 0, 8300),
    "Normandie": (NORTH_WEST, 0, 3200),
    "Nouvelle-Aquitaine": (SOUTH_WEST, 0, 4900),
    "Occitanie": (SOUTH_WEST, 1, 4200),
    "PACA": (COAST, 2, 4700),
    "Pays-de-la-Loire": (NORTH_WEST, 0, 3100),
}
# Per climate: mean deg C, the weight of Atlantic weather, and how far days follow work instead of the cold.
CLIMATES = np.array([[11.5, 1.0, 0.9], [10.5, 0.9, 0.15], [14.0, 0.6, 0.15], [16.0, 0.3, 0.15]])

HOURS = np.arange(SLOTS) / 2
DAYTIME = 1 / (1 + np.exp(-3 * (HOURS - 6.75))) - 1 / (1 + np.exp(-3 * (HOURS - 21.25)))


def simulate(draft: Draft) -> None:
    """Write half-hourly load in MW for French regions, with clusters planted in it."""
    rng = np.random.default_rng(0)
    atlantic = _drift(rng, 0.75)
    business = _drift(rng, 0.5)
    own_weather = [_drift(rng, 0.7) for _ in CLIMATES]
    start = FIRST_DAY.astype("datetime64[s]").astype(np.int64) + 1800 * np.arange(DAYS * SLOTS)
    load = {}
    for name, (climate, delay, megawatts) in REGIONS.items():
        weather = np.roll(CLIMATES[climate, 1] * atlantic + 0.7 * own_weather[climate], delay)
        relative = _relative_load(rng, climate, weather + 0.3 * _drift(rng, 0.6), business)
        value = (megawatts * relative / relative.mean()).round().ravel()
        load[name] = Series(start, np.full(len(start), 1800), value)
    draft.add_series(table_of("definitive"), load)


def _relative_load(
    rng: np.random.Generator, climate: int, weather: np.ndarray, business: np.ndarray
) -> np.ndarray:
    """Return (days, slots): the day's routine, heating, cooling, work and what is left to chance."""
    mean_degrees, _, night_bias = CLIMATES[climate]
    day = np.arange(DAYS)[:, None]
    season = mean_degrees - 8 * np.cos(2 * np.pi * (day - 18) / 365.25)
    heating = 0.03 * np.logaddexp(0, 15 - season) - 0.05 * weather * (1 - night_bias * DAYTIME)
    cooling = 0.025 * np.logaddexp(0, season - 20) * (0.4 + DAYTIME)
    weekday = day_numbers(FIRST_DAY + day) % 7
    work = np.array([0.97, 1, 1, 1, 0.97, 0.5, 0.25])[weekday] + 0.2 * night_bias * business
    evening = 0.12 * np.exp(-(((HOURS - (20 if climate == COAST else 19)) / 1.5) ** 2))
    routine = 0.8 + 0.06 * np.cos(2 * np.pi * (HOURS - 23) / 24) * (1 - DAYTIME) + evening
    growth = 0.01 * (climate - 1) * day / 365
    return routine + heating + cooling + 0.25 * work * DAYTIME + growth + 0.014 * _chance(rng)


def _drift(rng: np.random.Generator, memory: float) -> np.ndarray:
    """Return (days, 1) of noise with unit variance, of which `memory` carries over each day."""
    weights = memory ** np.arange(30)
    noise = np.convolve(rng.normal(size=DAYS + 29), weights / np.linalg.norm(weights), "valid")
    return noise[:, None]


def _chance(rng: np.random.Generator) -> np.ndarray:
    """Return (days, slots) of noise that lasts a few hours."""
    weights = np.hanning(20)
    lasting = np.convolve(rng.normal(size=DAYS * SLOTS), weights / np.linalg.norm(weights), "same")
    return (lasting + 0.3 * rng.normal(size=DAYS * SLOTS)).reshape(DAYS, SLOTS)
