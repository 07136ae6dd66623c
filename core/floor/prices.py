"""What light and darkness cost on a floor, and when its lights are on today."""

from datetime import time
from typing import Annotated

import numpy as np
from pydantic import Field, StringConstraints

from core.arrays import Ints, Mask
from core.floor.part import Part

CENTS = 100
MOST_WATTS = 100_000

Cents = Annotated[float, Field(ge=0)]
Watts = Annotated[float, Field(gt=0, le=MOST_WATTS)]
PriceColumn = Annotated[str, StringConstraints(pattern=r"^column \S")]


class Cost(Part):
    """The paper's rule: what a step costs, in cents. A light's price is a number or `"column <name>"`."""

    light_cents_per_step: Cents | PriceColumn
    dark_cents_per_person_step: Cents
    action_lag_steps: int = Field(default=0, ge=0, le=100)
    sensors_blanked_per_step: int = Field(default=0, ge=0)

    @property
    def price_column(self) -> str | None:
        """The column of the readings that holds the price, unless the price is fixed."""
        price = self.light_cents_per_step
        return price.removeprefix("column ").strip() if isinstance(price, str) else None


class Prices(Part):
    """Real prices, in whole units of the currency.

    Attributes:
        per_step: Charge by the floor's `Cost` instead. The watts then give the kWh alone.
        kwh: The price of a kWh.
        dark_hour: What it is worth to spare one person an hour in the dark.
        watts: What a room's lights draw, unless `room_watts` has its id.
    """

    per_step: bool = False
    currency: Annotated[str, StringConstraints(pattern=r"^[^\s\d<>&%{}]{1,4}$")] = "€"
    kwh: float = Field(default=0.25, gt=0, le=1e6)
    dark_hour: float = Field(default=0.5, gt=0, le=1e6)
    watts: Watts = 100
    room_watts: dict[str, Watts] = Field(default_factory=dict)


class Hours(Part):
    """When the lights are kept on today. Hours that end before they start run past midnight."""

    start: time
    end: time
    weekends: bool = False

    def covers(self, clock: Ints, weekend: bool) -> Mask:
        """Which times, in seconds since midnight, lie within the hours."""
        start, end = (3600 * moment.hour + 60 * moment.minute for moment in (self.start, self.end))
        within = np.logical_and if start < end else np.logical_or
        return within(clock >= start, clock < end) & (self.weekends or not weekend)
