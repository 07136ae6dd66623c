"""A simulated college: 24 rooms whose air follows a mass balance of people, windows and weather."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.pollutants import LOCATIONS, READINGS, SITE, WEATHER
from core.store import Draft, Series

ZONE = "Europe/Berlin"
FIRST, LAST = "2025-01-06", "2025-05-13 08:45"  # it ends on a Tuesday morning, with the day ahead
BREAK = ("2025-03-03", "2025-03-07")
HOLIDAY = "2025-05-01"
HOURS_PER_STEP = 0.25
LESSON_STARTS = np.array([8.0, 9.75, 11.5, 14.0, 15.75])
LESSON_HOURS = 1.5
# name: how many, volume in m³, seats, share of lessons booked, air changes an hour with shut windows
KINDS = {
    "Classroom": (10, 230, 24, 0.38, 1.0),
    "Seminar room": (6, 150, 14, 0.30, 1.0),
    "Lecture hall": (3, 1100, 110, 0.45, 2.0),
    "Laboratory": (3, 320, 16, 0.40, 3.0),
    "Office": (2, 60, 2, 0.90, 0.8),
}
OUTDOOR_CO2 = 425.0  # ppm
CO2_PER_PERSON = 0.0145e6  # ppm × m³ an hour: 14.5 litres, seated
OPEN_WINDOW_CHANGES = 4.5


@dataclass(frozen=True)
class Rooms:
    names: list[str]
    volume: np.ndarray
    seats: np.ndarray
    booked: np.ndarray
    changes: np.ndarray


def simulate(draft: Draft) -> None:
    random = np.random.default_rng(5)
    times = pd.date_range(FIRST, LAST, freq="15min", tz=ZONE, unit="s")
    seconds = times.tz_convert(None).to_numpy().astype(np.int64)
    rooms = _rooms(random)
    weather = _weather(times, random)
    heard = _heard(len(times), len(rooms.names), random)
    for key, values in _air(times, rooms, weather, random).items():
        columns = zip(rooms.names, values.T.round(1), heard.T, strict=True)
        draft.add_series(READINGS + key, {name: _series(seconds[on], air[on]) for name, air, on in columns})
    for measure, values in weather.items():
        draft.add_series(WEATHER + measure, {"Campus": _series(seconds[::4], values[::4].round(1))})
    place = np.arange(len(rooms.names))
    coordinates = {"latitude": 49 + place // 8 * 4e-4, "longitude": 8.4 + place % 8 * 1.5e-4}
    draft.put_frame(LOCATIONS, pd.DataFrame({"location": rooms.names, **coordinates}))
    draft.put_document(SITE, {"timezone": ZONE, "latest": int(seconds[-1]), "trained": int(seconds[-1])})


def _series(seconds: np.ndarray, values: np.ndarray) -> Series:
    return Series(seconds, np.zeros_like(seconds), values)


def _rooms(random: np.random.Generator) -> Rooms:
    kinds = [name for name, (count, *_) in KINDS.items() for _ in range(count)]
    names = [f"{kind} {1 + index // 8}.{1 + index % 8:02}" for index, kind in enumerate(kinds)]
    traits = np.array([KINDS[kind][1:] for kind in kinds]) * random.uniform(0.8, 1.2, (len(kinds), 4))
    return Rooms(names, *traits.T)


def _spells(times: pd.DatetimeIndex, days: float, random: np.random.Generator) -> np.ndarray:
    """Standard normal noise that changes over some days."""
    knots = np.arange(0, len(times) + 96 * days, 96 * days)
    return np.interp(np.arange(len(times)), knots, random.normal(size=len(knots)))


def _weather(times: pd.DatetimeIndex, random: np.random.Generator) -> dict[str, np.ndarray]:
    season = -np.cos(2 * np.pi * (times.day_of_year.to_numpy() - 15) / 365)
    daylight = -np.cos(2 * np.pi * (times.hour.to_numpy() - 3) / 24)
    damp = _spells(times, 1.5, random)
    temperature = 10.5 + 9 * season + 3.5 * daylight + 3 * _spells(times, 3, random)
    humidity = np.clip(74 - 7 * season - 11 * daylight + 9 * damp, 25, 100)
    return {
        "temperature": temperature,
        "humidity": humidity,
        "precipitation": np.maximum(damp - 0.7, 0),
        "dew_point": temperature - (100 - humidity) / 5,
    }


def _people_and_windows(
    times: pd.DatetimeIndex, rooms: Rooms, outdoors: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """A weekly timetable, with lessons dropped and added; windows open more often on mild days."""
    dates = times.tz_localize(None).normalize()
    day = (dates - dates[0]).days.to_numpy()
    weekday = dates.day_of_week.to_numpy()
    hour = times.hour.to_numpy() + times.minute.to_numpy() / 60
    lesson = np.maximum(np.searchsorted(LESSON_STARTS, hour, side="right") - 1, 0)
    closed = (weekday > 4) | (dates == HOLIDAY) | ((dates >= BREAK[0]) & (dates <= BREAK[1]))
    teaching = ~closed & (hour >= LESSON_STARTS[0]) & (hour < LESSON_STARTS[lesson] + LESSON_HOURS)
    weekly, daily = ((rows, len(LESSON_STARTS), len(rooms.names)) for rows in (7, day[-1] + 1))
    booked = (random.random(weekly) < rooms.booked)[weekday, lesson]
    held = random.random(daily)[day, lesson] < np.where(booked, 0.88, 0.04)
    turnout = random.uniform(0.35, 1, weekly)[weekday, lesson] * random.uniform(0.75, 1.1, daily)[day, lesson]
    people = np.round(rooms.seats * turnout) * held * teaching[:, None]
    inviting = 0.12 + 0.6 / (1 + np.exp(-(outdoors - 18) / 3))
    return people, (people > 0) & (random.random(daily)[day, lesson] < inviting[:, None])


def _balance(towards: np.ndarray, changes: np.ndarray) -> np.ndarray:
    """The exact solution of dC/dt = changes × (towards − C), step by step."""
    kept = np.exp(-changes * HOURS_PER_STEP)
    level = towards.copy()
    for step in range(1, len(level)):
        level[step] += (level[step - 1] - level[step]) * kept[step]
    return level


def _air(
    times: pd.DatetimeIndex, rooms: Rooms, weather: dict[str, np.ndarray], random: np.random.Generator
) -> dict[str, np.ndarray]:
    people, window = _people_and_windows(times, rooms, weather["temperature"], random)
    changes = rooms.changes * np.where(people > 0, 1, 0.6) + OPEN_WINDOW_CHANGES * window
    crowding = people / rooms.volume / changes  # people per m³ an hour of fresh air
    outdoors = weather["temperature"][:, None]
    dew_point = weather["dew_point"][:, None]
    haze = 9 * np.exp(0.6 * _spells(times, 1, random))[:, None]
    warmth = 20 + 0.2 * np.maximum(outdoors - 10, 0) + 70 * crowding - 0.15 * window * (20 - outdoors)
    temperature = _balance(warmth, 0.2 + 0.1 * changes)
    vapour = _balance(_saturated(dew_point) + 2 + 50 * crowding, changes)
    fine = _balance(haze * changes / (changes + 0.5) + 70 * crowding, changes + 0.5)

    def noisy(values: np.ndarray, share: float) -> np.ndarray:
        return values * random.lognormal(0, share, values.shape)

    return {
        "co2": noisy(_balance(OUTDOOR_CO2 + CO2_PER_PERSON * crowding, changes), 0.012).round(),
        "pm25": noisy(fine, 0.06),
        "pm10": noisy(1.5 * fine + _balance(450 * crowding, changes + 2), 0.08),
        "voc": noisy(_balance(60 + 120 / changes + 14_000 * crowding, changes), 0.05).round(),
        "temperature": noisy(temperature, 0.003),
        "humidity": np.minimum(noisy(100 * vapour / _saturated(temperature), 0.01), 100),
    }


def _saturated(celsius: np.ndarray) -> np.ndarray:
    """Water's vapour pressure in hPa, by the Magnus formula."""
    return 6.112 * np.exp(17.62 * celsius / (243.12 + celsius))


def _heard(steps: int, rooms: int, random: np.random.Generator) -> np.ndarray:
    """Lost messages, a few outages, and one sensor that fell silent yesterday."""
    heard = random.random((steps, rooms)) > 0.005
    for room, first in zip(random.integers(rooms, size=6), random.integers(steps - 500, size=6), strict=True):
        heard[first : first + random.integers(20, 300), room] = False
    heard[-70:, 13] = False
    return heard
