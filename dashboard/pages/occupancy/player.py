"""What the browser needs to play a day by itself. assets/occupancy-*.js is the other side."""

import zlib
from base64 import b64encode
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from core.floor import NOWHERE, NUMERIC_TYPES, Day, Floor
from core.occupancy import MODELS, Outcome
from core.occupancy.checks import SensorCheck
from core.occupancy.plan import Plan

UNKNOWN = 255
SHADES = 10


def scene(floor: Floor, plan: Plan, day: Day, checks: Sequence[SensorCheck]) -> dict[str, Any]:
    """The floor and what happened on it, whatever the policy."""
    areas = [
        {"id": area.id, "outline": outline, "centre": centre, "room": room, "lit": bool(area.light)}
        for area, outline, centre, room in zip(
            floor.areas, plan.outlines, plan.centres, plan.room, strict=True
        )
    ]
    sensors = [
        {"id": sensor.id, "type": sensor.type, "at": spot, "fault": check.verdict if check.faulty else ""}
        for sensor, spot, check in zip(floor.sensors, plan.sensors, checks, strict=True)
    ]
    return {
        "day": day.name,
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


def policies(floor: Floor, day: Day, shown: Sequence[Outcome]) -> dict[str, Any]:
    """Per policy and step: each area's shade (times two, plus one if lit), and the bill so far."""
    found = []
    for outcome in shown:
        state = 2 * np.rint(
            outcome.estimate.occupied * SHADES * (outcome.model not in ("always-on", "timeout"))
        )
        state[:, floor.lit] += outcome.lights
        running = np.column_stack(outcome.bill.running())
        title = MODELS[outcome.model]
        found.append({"title": title, "state": _packed(state, "u1"), "cost": _packed(running.round(), "<f4")})
    return {"day": day.name, "shades": SHADES, "expected": shown[0].expected, "policies": found}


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
