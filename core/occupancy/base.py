"""The interface that every model shares."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Mask
from core.floor import Day, Floor


@dataclass(frozen=True)
class Estimate:
    """What a model believes, as steps x areas.

    Attributes:
        occupied: The probability that anybody is there now.
        people: The head count expected at the step that the decision is charged for. Models
            that only say yes or no leave it out, and light whatever is likelier occupied than not.
    """

    occupied: Floats
    people: Floats | None = None

    def lights(self, floor: Floor, price: Floats, comfort: float = 1.0) -> Mask:
        """Steps x lit areas: on where darkness, weighed by `comfort`, costs more than light."""
        if self.people is None:
            return self.occupied[:, floor.lit] > 0.5
        darkness = comfort * floor.dark_cents * self.people[:, floor.lit]
        return darkness > floor.light_cents(price)

    def corrected(self, people: Floats) -> "Estimate":
        """The estimate with other head counts, and the chances that go with them.

        People who are added come independently; those taken away thin out the ones who were there.
        """
        assert self.people is not None
        kept = np.minimum(people / (self.people + 1e-12), 1)
        empty = np.clip(1 - self.occupied, 1e-3, 1) ** kept * np.exp(-np.maximum(people - self.people, 0))
        return Estimate(1 - empty, people)

    def hedged(self, other: "Estimate", chance: Floats) -> "Estimate":
        """The estimate, allowing for the `chance` that the other is right wherever that has more people."""
        assert self.people is not None
        assert other.people is not None
        chance = chance * (other.people > self.people)
        return Estimate(
            self.occupied + chance * (other.occupied - self.occupied),
            self.people + chance * (other.people - self.people),
        )


Tracker = Callable[[Day], Estimate]
"""Takes the next steps of a day, one or many at a time, and remembers them."""


def on_first_steps(begin: Callable[[Day], Tracker]) -> Tracker:
    """A tracker that is made once its first steps show what day it is."""
    begun: list[Tracker] = []

    def track(steps: Day) -> Estimate:
        if not begun:
            begun.append(begin(steps))
        return begun[0](steps)

    return track


class Model(ABC):
    """A trained policy for one floor."""

    @abstractmethod
    def start(self) -> Tracker:
        """Begin a day. However the day is cut into calls, the estimates are the same."""

    def replay(self, day: Day) -> Estimate:
        """Estimate a whole day, without sight of its true counts."""
        return self.start()(day.without_counts())
