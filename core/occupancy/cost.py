"""The cost rule: a lit room pays for its light, a dark one for each person in it."""

import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Mask
from core.floor import Day, Floor


@dataclass(frozen=True)
class Bill:
    """Cents, and the energy that the electricity pays for, as steps x lit areas."""

    electricity: Floats
    discomfort: Floats
    kwh: Floats

    @property
    def total(self) -> float:
        """Cents for the whole day."""
        return float(self.electricity.sum() + self.discomfort.sum())

    def summed(self, axis: int) -> "Bill":
        """The same bill, with all steps (0) or all areas (1) as one."""
        return Bill(
            *(part.sum(axis, keepdims=True) for part in (self.electricity, self.discomfort, self.kwh))
        )

    def of(self, rooms: Mask) -> "Bill":
        """The part of it for some of the lit areas."""
        return Bill(self.electricity[:, rooms], self.discomfort[:, rooms], self.kwh[:, rooms])

    def running(self) -> tuple[Floats, Floats]:
        """Electricity and discomfort so far, at each step."""
        return self.electricity.sum(axis=1).cumsum(), self.discomfort.sum(axis=1).cumsum()


def charged_counts(floor: Floor, counts: NDArray[np.floating]) -> Floats:
    """Per step, the head counts that its decision is charged for; NaN past the day's end."""
    lag = floor.cost.action_lag_steps
    later = np.full(counts.shape, np.nan)
    later[: max(len(counts) - lag, 0)] = counts[lag:]
    return later


def bill(floor: Floor, day: Day, lights: Mask, expected: Floats | None = None) -> Bill:
    """What the lights (steps x lit areas) cost. `expected` stands in for unknown true counts.

    The last step's decision is not charged, and rooms are dark until the first takes effect.
    """
    lag = floor.cost.action_lag_steps
    rate = floor.dark_cents
    people = charged_counts(floor, day.counts)
    if expected is not None:
        people = np.where(np.isnan(people), expected, people)
    electricity = lights * floor.light_cents(day.price)
    kwh = lights * floor.kwh_per_step
    discomfort = ~lights * rate * people[:, floor.lit]
    for part in (electricity, discomfort, kwh):
        part[-max(lag, 1) :] = 0
    discomfort[0] += rate * np.nansum(day.counts[:lag, floor.lit], axis=0)
    return Bill(electricity, discomfort, kwh)


def with_outages(floor: Floor, day: Day, seed: int = 0) -> Day:
    """The day with `sensors_blanked_per_step` sensors silent at each step, drawn at random if need be."""
    rng = np.random.default_rng([seed, zlib.crc32(day.name.encode())])
    ranks = (rng.random(day.readings.shape) - np.isnan(day.readings)).argsort(axis=1).argsort(axis=1)
    return day.silenced(ranks < floor.cost.sensors_blanked_per_step)
