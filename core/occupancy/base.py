"""The interface that every model shares."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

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
        darkness = comfort * floor.cost.dark_cents_per_person_step * self.people[:, floor.lit]
        return darkness > price[:, None]


Tracker = Callable[[Day], Estimate]
"""Takes the next steps of a day, one or many at a time, and remembers them."""


class Model(ABC):
    """A trained policy for one floor."""

    @abstractmethod
    def start(self) -> Tracker:
        """Begin a day. However the day is cut into calls, the estimates are the same."""

    def replay(self, day: Day) -> Estimate:
        """Estimate a whole day, without sight of its true counts."""
        return self.start()(day.without_counts())
