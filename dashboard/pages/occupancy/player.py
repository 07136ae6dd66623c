"""What the browser needs to play a day by itself. assets/occupancy-*.js is the other side."""

import zlib
from base64 import b64encode
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from core.floor import NOWHERE, NUMERIC_TYPES, Day, Floor
from core.occupancy import MODELS, Outcome, analysis, belief
from core.store import Dataset

UNKNOWN = 255
SHADES = 10


@lru_cache(maxsize=8)
def scene(dataset: Dataset, name: str, outages: bool) -> dict[str, Any]:
    """The floor and what happened on it, whatever the policy."""
    floor = analysis.survey(dataset).floor
    day = analysis.replayed_day(dataset, name, outages)
    plan = analysis.plan(dataset)
    checks = analysis.sensor_checks(dataset)
    lights = {area: place for place, area in enumerate(floor.lit.tolist())}
    areas = [
        {
            "id": area.id,
            "name": area.label,
            "outline": outline,
            "centre": centre,
            "room": room,
            "light": lights.get(index),
        }
        for index, (area, outline, centre, room) in enumerate(
            zip(floor.areas, plan.outlines, plan.centres, plan.room, strict=True)
        )
    ]
    sensors = [
        {"id": sensor.id, "type": sensor.type, "at": spot, "fault": check.verdict if check.faulty else ""}
        for sensor, spot, check in zip(floor.sensors, plan.sensors, checks, strict=True)
    ]
    return {
        "day": name,
        "start": int(day.clock[0]),
        "step": floor.step_seconds,
        "steps": len(day),
        "lag": floor.cost.action_lag_steps,
        "counted": day.has_counts,
        "areas": areas,
        "doors": plan.doors,
        "links": plan.links,
        "sensors": sensors,
        "truth": _packed(np.nan_to_num(day.counts.clip(max=UNKNOWN - 1), nan=UNKNOWN), "u1"),
        "firing": _packed(_firing(floor, day), "u1"),
        "places": _packed(_last_known(day.places), "<i2"),
    }


def policies(
    dataset: Dataset, day: str, shown: Sequence[Outcome], alpha: float, outages: bool
) -> dict[str, Any]:
    """Per policy and step: each area's shade, each light as a bit, and the bill so far."""
    found = [
        {
            "title": MODELS[outcome.model],
            "shade": _shades(dataset, day, outcome.model, alpha, outages),
            "lights": _packed(outcome.packed_lights.T, "u1"),
            "cost": _packed(np.column_stack(outcome.bill.running()).round(1), "<f4"),
        }
        for outcome in shown
    ]
    return {"shades": SHADES, "expected": shown[0].expected, "policies": found}


@lru_cache(maxsize=32)
def _shades(dataset: Dataset, day: str, model: str, alpha: float, outages: bool) -> str:
    """Empty for a policy that estimates nothing."""
    if model in ("always-on", "timeout"):
        return ""
    return _packed(
        belief(dataset, day, model, alpha, outages).occupied.astype(np.float32) * SHADES + 0.5, "u1"
    )


def _last_known(places: np.ndarray) -> np.ndarray:
    """A silent robot is drawn where it last reported from."""
    return pd.DataFrame(places).replace(NOWHERE, np.nan).ffill().fillna(NOWHERE).to_numpy()


def _firing(floor: Floor, day: Day) -> np.ndarray:
    """Whether each sensor lights up: on any reading, or for a numeric one, on its day's top third."""
    level = np.zeros(len(floor.sensors))
    for i in floor.sensors_of(*NUMERIC_TYPES):
        known = day.readings[np.isfinite(day.readings[:, i]), i]
        level[i] = np.quantile(known, 2 / 3) if len(known) else 0
    return np.where(np.isnan(day.readings), UNKNOWN, day.readings > level)


def _packed(values: np.ndarray, dtype: str) -> str:
    """Column after column, which deflates well because little changes from step to step."""
    return b64encode(zlib.compress(values.T.astype(dtype).tobytes(), 1)).decode()
