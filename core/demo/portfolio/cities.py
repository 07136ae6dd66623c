"""The simulated cities: their weather and their public holidays."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.arrays import Floats, Mask

COLDEST_DAY_OF_YEAR = 20
WARMEST_HOUR = 15
SPELL_DAYS = 3.0


@dataclass(frozen=True)
class City:
    """A place in the northern hemisphere. Temperatures and half-swings are in °C."""

    name: str
    country: str
    timezone: str
    climate: str
    mean: float
    yearly_swing: float
    daily_swing: float
    centre: tuple[float, float]  # latitude and longitude
    districts: str


CITIES = (
    City("London", "GB", "Europe/London", "4A", 11.5, 7.0, 3.5, (51.51, -0.12),
         "Camden, Greenwich, Richmond, Holborn, Fulham, Hackney, Brixton, Ealing, Putney, Barnet"),
    City("Stockholm", "SE", "Europe/Stockholm", "6A", 7.5, 10.0, 3.0, (59.33, 18.06),
         "Solna, Kista, Bromma, Nacka, Vasastan, Hammarby, Farsta, Lidingö, Täby, Årsta"),
    City("Madrid", "ES", "Europe/Madrid", "3C", 15.0, 10.0, 5.5, (40.42, -3.7),
         "Retiro, Chamberí, Atocha, Moncloa, Tetuán, Vallecas, Barajas, Usera, Getafe, Aravaca"),
    City("Chicago", "US", "America/Chicago", "5A", 10.5, 14.0, 4.5, (41.88, -87.72),
         "Lakeview, Pilsen, Edgewater, Kenwood, Avondale, Uptown, Wacker, Fulton, Halsted, Austin"),
    City("Houston", "US", "America/Chicago", "2A", 21.0, 8.5, 5.0, (29.76, -95.37),
         "Montrose, Midtown, Bellaire, Westchase, Memorial, Katy, Alief, Kirby, Bayou, Eastwood"),
)  # fmt: skip


def slow_noise(rng: np.random.Generator, shape: tuple[int, int], steps: float) -> Floats:
    """Rows of unit-variance noise that remembers its past for about `steps` columns."""
    memory = np.exp(-1 / steps)
    noise = rng.standard_normal(shape)
    for step in range(1, shape[1]):
        noise[:, step] = memory * noise[:, step - 1] + np.sqrt(1 - memory**2) * noise[:, step]
    return noise


def temperature(city: City, dates: pd.DatetimeIndex, rng: np.random.Generator) -> Floats:
    """Outdoor temperature in °C by local day and hour: seasons, warm and cold spells, nights."""
    season = -np.cos(2 * np.pi * (dates.day_of_year.to_numpy() - COLDEST_DAY_OF_YEAR) / 365.25)
    spells = (2.8 - 0.7 * season) * slow_noise(rng, (1, len(dates)), SPELL_DAYS)[0]
    noons = city.mean + city.yearly_swing * season + spells
    hours = np.arange(len(dates) * 24)
    trend = np.interp(hours, hours[12::24], noons).reshape(-1, 24)
    return trend + city.daily_swing * np.cos(2 * np.pi * (np.arange(24) - WARMEST_HOUR) / 24)


def public_holidays(city: City, dates: pd.DatetimeIndex) -> Mask:
    """Which of the dates are weekday public holidays in the city's country."""
    import holidays

    calendar = holidays.country_holidays(city.country, years=dates.year.unique())
    weekdays = [day for day in calendar if day.weekday() < 5]
    return dates.isin(pd.to_datetime(weekdays))
