"""Where one more motion sensor would pay: replay days with it simulated, and compare the bills."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.floor import NOWHERE, Day, Sensor
from core.occupancy.cost import bill
from core.occupancy.filter import CountFilter
from core.occupancy.network import outward
from core.occupancy.sensors import default_motion
from core.occupancy.simulate import draw_readings
from core.runtime.progress import progress

MOST_REPLAYS = 48
"""Per day. A floor with more areas tries several sensors at once, far apart."""


def sensor_savings(model: CountFilter, days: Sequence[Day]) -> Floats:
    """Per area, cents a day that a motion sensor there saves. The days need true counts throughout."""
    floor, areas = model.floor, model.net.order
    before = np.mean([_cost_by_area(model, day) for day in days], axis=0)
    savings, batches = np.full(len(floor.areas), np.nan), min(len(areas), MOST_REPLAYS)
    for k in range(batches):
        progress("Trying a sensor in each room", k / batches)
        chosen = areas[k::batches].tolist()
        after = np.mean([_cost_by_area(*_with_sensors(model, day, chosen)) for day in days], axis=0)
        owner = np.full(len(floor.areas), chosen[0] if len(chosen) == 1 else NOWHERE)
        for area, parent in outward(floor, chosen).items():
            owner[area] = area if area in chosen else owner[parent]
        savings[chosen] = [(before - after)[owner[floor.lit] == area].sum() for area in chosen]
    return savings


def _cost_by_area(model: CountFilter, day: Day) -> Floats:
    charged = bill(model.floor, day, model.replay(day).lights(model.floor, day.price))
    return np.nansum(charged.electricity + charged.discomfort, axis=0)


def _with_sensors(model: CountFilter, day: Day, areas: list[int]) -> tuple[CountFilter, Day]:
    """The model and the day, had each of these areas a motion sensor of the default rates."""
    floor, response = model.floor, default_motion(model.width)
    readings = []
    for area in areas:
        floor = floor.with_sensor(Sensor(id=f"added {area}", type="motion", area=floor.areas[area].id))
        truth = day.counts[:, area]
        drawn = draw_readings(response, np.nan_to_num(truth), np.random.default_rng(area))
        readings.append(np.where(np.isnan(truth), np.nan, drawn))
    day = replace(
        day,
        readings=np.column_stack([day.readings, *readings]),
        places=np.pad(day.places, ((0, 0), (0, len(areas))), constant_values=NOWHERE),
    )
    return replace(model, floor=floor, responses=model.responses + (response,) * len(areas)), day
