"""Where one more motion sensor would pay: replay days with it simulated, and compare the bills."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from core.arrays import Floats, Mask
from core.floor import NOWHERE, Day, Floor, Sensor
from core.occupancy.cost import bill
from core.occupancy.filter import CountFilter
from core.occupancy.network import outward
from core.occupancy.sensors import default_motion
from core.occupancy.simulate import draw_readings
from core.runtime.progress import progress

MOST_ALONE = 48
"""On a floor with more areas, only a short list is tried in earnest, several at a time."""
SHORT_LIST_AREAS = 800
"""Areas times replays that the short list may take."""
AREAS_PER_TRIED = 25
"""Sensors that are tried in one replay have this many areas each, so that they hardly help each other."""
MOST_THREADS = 4


def sensor_savings(model: CountFilter, floor: Floor, days: Sequence[Day]) -> tuple[Floats, Mask]:
    """Per area, cents a day that a motion sensor there saves, and whether that includes the rooms around.

    `floor` is the model's, with the prices to use. The days need true counts throughout.
    """
    areas = model.net.order
    savings = np.full(len(floor.areas), np.nan)

    def costs(trials: Sequence[Sequence[int]]) -> list[Floats]:
        with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:  # the kernel frees the GIL
            found: list[Floats] = []
            for cost in pool.map(lambda tried: _cost_by_room(model, floor, days, tried), trials):
                progress("Trying a sensor in each room", len(found) / len(trials))
                found.append(cost)
        return found

    if len(areas) <= MOST_ALONE:
        trials = [[area] for area in areas.tolist()]
        before, *after = costs([[], *trials])
    else:
        # A sensor all but settles its own room, so one replay with a sensor in each shows every such saving.
        before, everywhere = costs([[], floor.lit.tolist()])
        savings[floor.lit] = before - everywhere
        trials = _short_list(model, savings)
        after = costs(trials)
    with_neighbours = np.zeros(len(floor.areas), bool)
    for tried, cost in zip(trials, after, strict=True):
        nearest = _nearest(floor, tried)[floor.lit]
        savings[tried] = [(before - cost)[nearest == area].sum() for area in tried]
        with_neighbours[tried] = True
    return savings, with_neighbours


def _short_list(model: CountFilter, own_savings: Floats) -> list[list[int]]:
    """The rooms that gain most, and the busiest passages, dealt out so that neighbours part company."""
    floor = model.floor
    order = model.net.order
    replays = max(SHORT_LIST_AREAS // len(order), 1)
    places = replays * (len(order) // AREAS_PER_TRIED)
    unlit = np.setdiff1d(order, floor.lit)
    passages = unlit[np.argsort(-model.mean[unlit])][: places // 4]
    rooms = floor.lit[np.argsort(-own_savings[floor.lit])][: places - len(passages)]
    listed = order[np.isin(order, [*rooms, *passages])]
    return [listed[k::replays].tolist() for k in range(min(replays, len(listed)))]


def _nearest(floor: Floor, tried: list[int]) -> np.ndarray:
    """Per area, the tried one that is fewest doors away."""
    nearest = np.full(len(floor.areas), tried[0] if len(tried) == 1 else NOWHERE)
    for area, parent in outward(floor, tried).items():
        nearest[area] = area if area in tried else nearest[parent]
    return nearest


def _cost_by_room(model: CountFilter, floor: Floor, days: Sequence[Day], tried: Sequence[int]) -> Floats:
    """Mean cents a day, had each tried area a motion sensor of the default rates."""
    response = default_motion(model.width)
    costs = []
    added = [Sensor(id=f"added {area}", type="motion", area=floor.areas[area].id) for area in tried]
    model = replace(
        model,
        floor=floor.changed(sensors=(*floor.sensors, *added)),
        responses=model.responses + (response,) * len(tried),
        weekend=None,
    )
    for day in days:
        drawn = [
            draw_readings(response, np.nan_to_num(day.counts[:, area]), np.random.default_rng(area))
            for area in tried
        ]
        sensed = replace(
            day,
            readings=np.column_stack([day.readings, *drawn]),
            places=np.pad(day.places, ((0, 0), (0, len(tried))), constant_values=NOWHERE),
        )
        sensed.readings[:, len(floor.sensors) :][np.isnan(day.counts[:, tried])] = np.nan
        charged = bill(floor, day, model.replay(sensed).lights(floor, day.price))
        costs.append(np.nansum(charged.electricity + charged.discomfort, axis=0))
    return np.asarray(np.mean(costs, axis=0))
