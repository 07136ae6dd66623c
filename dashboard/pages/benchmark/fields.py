"""How a building's metadata is named, converted and coloured on this page."""

from itertools import cycle

from core import meters, shapes
from dashboard import theme
from dashboard.theme import Units

FIELDS = {
    "use": "Use",
    "industry": "Industry",
    "climate": "Climate",
    "timezone": "Time zone",
    "area_m2": "Area",
    "eui": "EUI",
}


def scale(field: str, units: Units) -> float:
    return _unit(field, units).factor


def title(field: str, units: Units) -> str:
    label = _unit(field, units).label
    return f"{FIELDS[field]} ({label})" if label else FIELDS[field]


def colours(field: str, categories: list[str]) -> list[str]:
    palette = cycle(theme.BINS if field in shapes.NUMBER_FIELDS else theme.KINDS)
    fixed = {meters.UNKNOWN: theme.UNKNOWN, meters.OTHER: theme.MUTED}
    return [fixed.get(name) or next(palette) for name in categories]


def _unit(field: str, units: Units) -> theme.Unit:
    return {"area_m2": units.area, "eui": units.eui}.get(field, theme.Unit(""))
