"""A floor as its JSON file describes it: areas, doors, sensors and the cost rule."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from core.arrays import Floats, Mask
from core.times import DAY

MAX_AREAS = 2000

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
Point = tuple[float, float]
Polygon = Annotated[tuple[Point, ...], Field(min_length=3)]
Cents = Annotated[float, Field(ge=0)]
PriceColumn = Annotated[str, StringConstraints(pattern=r"^column \S")]
SensorType = Literal["motion", "door_counter", "camera", "robot", "co2", "sound", "wifi", "numeric"]
NUMERIC_TYPES = ("co2", "sound", "wifi", "numeric")


class Part(BaseModel):
    """Fields that we do not know, such as `formula`, are notes for people and are ignored."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)


class Area(Part):
    """A room, a corridor or the outside. Only an area with a `light` is switched and charged."""

    id: Name
    kind: str = "room"
    light: Name | bool | None = None
    polygon: Polygon | None = None
    file: Name | None = None
    count_column: Name | None = None


class Door(Part):
    """A way between two areas."""

    between: tuple[Name, Name]
    at: Point | None = None
    kind: str = "door"


class Sensor(Part):
    """A door counter stands `between` two areas, a robot roams, any other sensor has an `area`."""

    id: Name
    type: SensorType
    area: Name | None = None
    between: tuple[Name, Name] | None = None
    at: Point | None = None
    column: Name | None = None


class Cost(Part):
    """What a step costs, in cents. A light's price is a number or `"column <name>"`."""

    light_cents_per_step: Cents | PriceColumn
    dark_cents_per_person_step: Cents
    action_lag_steps: int = Field(default=0, ge=0, le=100)
    sensors_blanked_per_step: int = Field(default=0, ge=0)

    @property
    def price_column(self) -> str | None:
        """The column of the readings that holds the price, unless the price is fixed."""
        price = self.light_cents_per_step
        return price.removeprefix("column ").strip() if isinstance(price, str) else None


class Floor(Part):
    """The whole file. Arrays throughout the package follow the order of `areas` and `sensors`."""

    name: str = "Floor"
    simulated: bool = False
    ignore_other_columns: bool = False
    step_seconds: int = Field(ge=1, le=3600)
    cost: Cost
    areas: tuple[Area, ...] = Field(min_length=1, max_length=MAX_AREAS)
    doors: tuple[Door, ...] = Field(default=(), max_length=4 * MAX_AREAS)
    sensors: tuple[Sensor, ...] = Field(default=(), max_length=4 * MAX_AREAS)

    @cached_property
    def index(self) -> dict[str, int]:
        """Each area's position, by id."""
        return {area.id: i for i, area in enumerate(self.areas)}

    @property
    def lit(self) -> NDArray[np.intp]:
        """Positions of the areas whose light is controlled."""
        return np.flatnonzero([bool(area.light) for area in self.areas])

    @property
    def inside(self) -> Mask:
        """False for the areas that stand for the world outside."""
        return np.array([area.kind.lower() != "outside" for area in self.areas])

    @cached_property
    def neighbours(self) -> tuple[tuple[int, ...], ...]:
        """For each area, the areas one door away."""
        found: list[set[int]] = [set() for _ in self.areas]
        for door in self.doors:
            a, b = (self.index[name] for name in door.between)
            found[a].add(b)
            found[b].add(a)
        return tuple(tuple(sorted(areas)) for areas in found)

    @property
    def steps_per_day(self) -> int:
        """How many steps fit in 24 hours, rounded up."""
        return -(-DAY // self.step_seconds)

    def watched_by(self, sensor: Sensor) -> tuple[int, ...]:
        """The areas that a sensor stands in or between; none for a robot."""
        if sensor.type == "robot":
            return ()
        names = sensor.between if sensor.type == "door_counter" else (sensor.area,)
        return tuple(self.index[name] for name in names or () if name)

    def watch_matrix(self, sensors: Sequence[int]) -> Floats:
        """Sensors x areas: 1 where `watched_by` has the area."""
        matrix = np.zeros((len(sensors), len(self.areas)))
        for row, i in zip(matrix, sensors, strict=True):
            row[list(self.watched_by(self.sensors[i]))] = 1
        return matrix

    def sensors_of(self, *types: str) -> list[int]:
        """Positions of the sensors of the given types."""
        return [i for i, sensor in enumerate(self.sensors) if sensor.type in types]

    def with_sensor(self, sensor: Sensor) -> "Floor":
        """The same floor with one more sensor, which comes last."""
        return self.model_copy(update={"sensors": (*self.sensors, sensor)})
