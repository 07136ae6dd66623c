"""A floor plan and its days of sensor readings, shared by the importer, the demo and the models."""

from core.floor.day import NOWHERE, Day, joined
from core.floor.model import NUMERIC_TYPES, Area, Cost, Door, Floor, Sensor

__all__ = ["NOWHERE", "NUMERIC_TYPES", "Area", "Cost", "Day", "Door", "Floor", "Sensor", "joined"]
