"""Read any GeoJSON file into the small form that a dataset stores: simplified outlines with a label point."""

import json
from typing import Any

import numpy as np
import shapely
from shapely.errors import ShapelyError
from shapely.geometry import mapping, shape

from core.errors import InputError

MAX_FEATURES = 5000
# The map is drawn about this many pixels wide, so finer detail would only slow the page.
RESOLUTION = 400
REMEDY = "Attach a GeoJSON FeatureCollection of polygons, with each region's name among its properties"


def read_map(content: bytes, file: str) -> dict[str, Any]:
    """Return a FeatureCollection of MultiPolygons. Points and lines are dropped.

    content: GeoJSON (RFC 7946), whose coordinates keep their unit. file: its name, for messages.
    """
    try:
        document = json.loads(content)
        features = [document] if document["type"] == "Feature" else document["features"]
        if len(features) > MAX_FEATURES:
            cause = f"The map has {len(features):,} features, and the limit is {MAX_FEATURES:,}"
            raise InputError(cause, "Keep only the regions' outlines", file=file)
        areas = [(_names(feature), area) for feature in features if (area := _area(feature))]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, ShapelyError) as error:
        raise InputError("This is not valid GeoJSON", REMEDY, file=file) from error
    if not areas:
        raise InputError("The map has no polygons", REMEDY, file=file)
    west, south, east, north = shapely.total_bounds([area for _, area in areas])
    pixel = max(east - west, north - south) / RESOLUTION
    return {
        "type": "FeatureCollection",
        "attribution": str(document.get("attribution") or ""),
        "features": [_simplified(names, area, pixel) for names, area in areas],
    }


def _names(feature: dict[str, Any]) -> dict[str, str]:
    fields = {"id": feature.get("id"), **(feature.get("properties") or {})}
    return {field: str(value) for field, value in fields.items() if isinstance(value, str | int)}


def _area(feature: dict[str, Any]) -> shapely.MultiPolygon | None:
    if not feature.get("geometry"):
        return None
    repaired = shapely.make_valid(shapely.force_2d(shape(feature["geometry"])))
    parts = shapely.get_parts(shapely.get_parts(repaired))
    return shapely.MultiPolygon([part for part in parts if part.area > 0])


def _simplified(names: dict[str, str], area: shapely.MultiPolygon, pixel: float) -> dict[str, Any]:
    mainland = max(area.geoms, key=lambda part: part.area)
    visible = [part for part in area.geoms if part.area >= min(4 * pixel**2, mainland.area)]
    tolerance = min(pixel, np.sqrt(mainland.area) / 20)
    decimals = 1 - int(np.floor(np.log10(tolerance)))
    outline = shapely.MultiPolygon([part.simplify(tolerance) for part in visible])
    outline = shapely.transform(shapely.orient_polygons(outline), lambda points: points.round(decimals))
    centre = mainland.centroid if mainland.contains(mainland.centroid) else mainland.point_on_surface()
    return {
        "type": "Feature",
        "properties": names,
        "label": np.round(centre.coords[0], decimals).tolist(),
        "geometry": mapping(outline),
    }
