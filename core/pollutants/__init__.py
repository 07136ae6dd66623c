"""What an air dataset holds: its measures, their units and limits, and the tables they lie in."""

import re
from dataclasses import dataclass

import numpy as np

from core import typed
from core.errors import InputError

READINGS = "air/"  # + a pollutant's key: one series per location
WEATHER = "weather/"  # + one of WEATHER_MEASURES: one series per station
LOCATIONS = "locations"  # a frame of location, latitude, longitude
# A document: "timezone", perhaps "country", and in Unix seconds the "latest" reading and when "trained".
SITE = "site"

WEATHER_MEASURES = ("temperature", "humidity", "precipitation", "dew_point")


@dataclass(frozen=True)
class Pollutant:
    key: str
    name: str
    unit: str
    limit: float  # the default threshold; docs/methods/air.md gives the sources
    possible: tuple[float, float]  # anything outside is a sensor fault
    remedy: str
    # Models see gain × log(value + offset), on which 0.06 is a near miss for every pollutant.
    offset: float = 0.0
    gain: float = 1.0

    def scaled(self, value: np.ndarray | float) -> np.ndarray:
        return self.gain * np.log(np.asarray(value, np.float64) + self.offset)

    def unscaled(self, scaled: np.ndarray) -> np.ndarray:
        return np.exp(scaled / self.gain) - self.offset

    def read_limit(self, text: str) -> float:
        """A limit as typed, with or without its unit. A temperature may be in °F; one too high for °C is."""
        low, high = self.possible
        digits, unit = re.findall(r"(?s)^\s*([-−+\d\s.,'’]*)(.*?)\s*$", text)[0]
        value = np.nan
        unit = unit.lstrip("°º ").casefold()
        if digits:
            # No limit has three decimals after a comma, so "1,000" is a thousand, as the page writes it.
            value = typed.number(re.sub(r"^([1-9]\d?),(\d{3})\s*$", r"\1\2", digits))
        if self.unit == "°C" and (unit == "f" or (not unit and value >= high)):
            value = round((value - 32) / 1.8, 6)
            unit = ""
        if unit not in ("", self.unit.lstrip("°").casefold()) or not low < value < high:
            remedy = f"Give one between {low:,g} and {self.amount(high)}" + ", or in °F" * (self.unit == "°C")
            raise InputError(f"“{text}” cannot be a limit for {self.name}", remedy)
        return value

    def amount(self, value: float) -> str:
        """A value with its unit: "1,000 ppm"."""
        return f"{round(value, 0 if abs(value) >= 100 else 1):,g} {self.unit}"


POLLUTANTS = {
    pollutant.key: pollutant
    for pollutant in (
        Pollutant("co2", "CO₂", "ppm", 1000, (250, 10_000), "air the room"),
        Pollutant("pm25", "PM2.5", "µg/m³", 15, (0, 2000), "filter the air", 2, 0.5),
        Pollutant("pm10", "PM10", "µg/m³", 45, (0, 5000), "filter the air", 2, 0.5),
        Pollutant("voc", "VOC", "ppb", 1000, (0, 60_000), "air the room", 20, 0.5),
        Pollutant("temperature", "Temperature", "°C", 26, (-40, 60), "shade or cool the room", 100, 12),
        Pollutant("humidity", "Humidity", "%", 60, (1, 100), "air or dry the room", 100, 4),
    )
}
