"""A floor plan and its days of sensor readings, shared by the importer, the demo and the models."""

from core.floor.day import NOWHERE, Day, joined
from core.floor.model import NUMERIC_TYPES, ROOM_TYPES, SENSOR_LABELS, Area, Door, Floor, Sensor
from core.floor.prices import CENTS, Cost, Hours, Prices

__all__ = [
    "CENTS",
    "NOWHERE",
    "NUMERIC_TYPES",
    "ROOM_TYPES",
    "SENSOR_LABELS",
    "Area",
    "Cost",
    "Day",
    "Door",
    "Floor",
    "Hours",
    "Prices",
    "Sensor",
    "joined",
]
