"""A floor as its JSON file describes it: areas, doors, sensors and prices."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from core.arrays import Floats, Mask
from core.floor.part import Name, Part
from core.floor.picture import Picture
from core.floor.prices import CENTS, Cost, Hours, Prices
from core.times import DAY

MAX_AREAS = 2000

Point = tuple[float, float]
Polygon = Annotated[tuple[Point, ...], Field(min_length=3)]
SensorType = Literal["motion", "door_counter", "camera", "robot", "co2", "sound", "wifi", "numeric"]
SENSOR_LABELS = {
    "motion": "Motion",
    "door_counter": "Door counter",
    "camera": "Head counter",
    "robot": "Robot",
    "co2": "CO₂",
    "sound": "Sound",
    "wifi": "Wi-Fi devices",
    "numeric": "Other number",
}
NUMERIC_TYPES = ("co2", "sound", "wifi", "numeric")
ROOM_TYPES = ("motion", "camera", *NUMERIC_TYPES)
"""The types that watch one area."""


class Area(Part):
    """A room, a corridor or the outside. Only an area with a `light` is switched and charged."""

    id: Name
    name: Name | None = None
    kind: str = "room"
    light: Name | bool | None = None
    polygon: Polygon | None = None
    file: Name | None = None
    count_column: Name | None = None

    @property
    def label(self) -> str:
        """What people call it. Files and links use the id, which a new name leaves alone."""
        return self.name or self.id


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


class Floor(Part):
    """The whole file. Arrays throughout the package follow the order of `areas` and `sensors`."""

    name: str = "Floor"
    simulated: bool = False
    ignore_other_columns: bool = False
    proposed: bool = False  # from sensors' names, so that further sensors may join it
    timezone: str | None = None  # whose clock the days follow, where the readings state an offset
    step_seconds: int = Field(ge=1, le=3600)
    cost: Cost = Cost(light_cents_per_step=1, dark_cents_per_person_step=4)
    prices: Prices = Prices(per_step=True)
    hours: Hours | None = None
    picture: Picture | None = None
    areas: tuple[Area, ...] = Field(min_length=1, max_length=MAX_AREAS)
    doors: tuple[Door, ...] = Field(default=(), max_length=4 * MAX_AREAS)
    sensors: tuple[Sensor, ...] = Field(default=(), max_length=4 * MAX_AREAS)

    @model_validator(mode="before")
    @classmethod
    def _real_prices_without_a_rule(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and not {"cost", "prices"} & fields.keys():
            return fields | {"prices": Prices()}
        return fields

    @cached_property
    def index(self) -> dict[str, int]:
        """Each area's position, by id."""
        return {area.id: i for i, area in enumerate(self.areas)}

    @property
    def lit(self) -> NDArray[np.intp]:
        """Positions of the areas whose light is controlled."""
        return np.flatnonzero([bool(area.light) for area in self.areas])

    @property
    def labels(self) -> list[str]:
        """Each area's name for people."""
        return [area.label for area in self.areas]

    @property
    def watts(self) -> Floats:
        """Per lit area, what its lights draw."""
        return np.array([self.prices.room_watts.get(self.areas[a].id, self.prices.watts) for a in self.lit])

    @property
    def kwh_per_step(self) -> Floats:
        """Per lit area, the energy of one lit step."""
        return self.watts / 1000 * self.step_seconds / 3600

    @property
    def dark_cents(self) -> float:
        """What one person in the dark costs for one step."""
        if self.prices.per_step:
            return self.cost.dark_cents_per_person_step
        return CENTS * self.prices.dark_hour * self.step_seconds / 3600

    def light_cents(self, price: Floats) -> Floats:
        """What a lit step costs, to broadcast over steps x lit areas. `price` is the step rule's."""
        return price[:, None] if self.prices.per_step else CENTS * self.prices.kwh * self.kwh_per_step[None]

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

    def watched(self, *types: str) -> Mask:
        """Which areas have a sensor of the given types."""
        return np.asarray(self.watch_matrix(self.sensors_of(*types)).any(axis=0))

    @property
    def sensed(self) -> Mask:
        """Which areas any sensor can tell of; a robot may come by anywhere."""
        return self.inside & (self.watched(*ROOM_TYPES, "door_counter") | bool(self.sensors_of("robot")))

    def sensors_of(self, *types: str) -> list[int]:
        """Positions of the sensors of the given types."""
        return [i for i, sensor in enumerate(self.sensors) if sensor.type in types]

    def changed(self, **fields: Any) -> "Floor":
        """The floor with other values for these fields. Unlike `model_copy`, it forgets what was derived."""
        return Floor.model_validate({name: getattr(self, name) for name in Floor.model_fields} | fields)
