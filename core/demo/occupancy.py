"""A simulated week on the 41-area office floor: people with desks, meetings, errands and lunch."""

from collections.abc import Iterator
from datetime import time
from itertools import pairwise

import networkx as nx
import numpy as np
import shapely

from core.floor import Day, Floor, Hours, Prices, storage
from core.floor.day import is_weekend
from core.floor.parse import parse_floor
from core.runtime import workspace
from core.store import Draft

DATES = [f"2025-03-{day:02}" for day in range(1, 8)]  # a weekend, and then a working week
OPENS = 7 * 3600 + 1800
CLOSES = 18 * 3600
PEOPLE = 26
AT_WEEKENDS = 3
SQUARE_METRES = 1000
WATTS_PER_SQUARE_METRE = 8
FALSE_ALARM = 0.04
DETECTION = 0.92


def simulate(draft: Draft) -> None:
    floor = parse_floor((workspace.SHIPPED / "occupancy/office41.json").read_bytes(), "office41.json")
    floor = floor.changed(
        prices=Prices(room_watts=_watts(floor), dark_hour=0.3), hours=Hours(start=time(7, 30), end=time(18))
    )
    office = Office(floor, PEOPLE, seed=41)
    days = [office.day(date) for date in DATES]
    backwards = floor.sensors_of("motion")[-1]  # for the page's sensor checks to find
    for day in days:
        day.readings[:, backwards] = 1 - day.readings[:, backwards]
    storage.save(draft, floor, days)


def _watts(floor: Floor) -> dict[str, float]:
    """By each room's size, in tens."""
    sizes = {area.id: shapely.Polygon(area.polygon).area for area in floor.areas if area.polygon}
    per_size = WATTS_PER_SQUARE_METRE * SQUARE_METRES / sum(sizes.values())
    return {area.id: round(sizes[area.id] * per_size, -1) for area in floor.areas if area.light}


class Office:
    """Staff on any floor whose areas can all be reached from an outside area."""

    def __init__(self, floor: Floor, people: int, seed: int) -> None:
        self.floor = floor
        self.rng = np.random.default_rng(seed)
        self.graph = nx.from_dict_of_lists(dict(enumerate(floor.neighbours)))
        self.outside = int(np.flatnonzero(~floor.inside)[0])
        self.clock = np.arange(OPENS, CLOSES + 1, floor.step_seconds)
        quiet = np.array([len(floor.neighbours[area]) == 1 for area in floor.lit])
        weight = np.where(quiet, 4.0, 1.0)
        self.desks = self.rng.choice(floor.lit, people, p=weight / weight.sum())
        self.meeting_rooms = self.rng.choice(floor.lit, max(people // 8, 1), replace=False)
        self.appeal = self.rng.dirichlet(np.ones(len(floor.lit)))

    def day(self, name: str) -> Day:
        floor = self.floor
        steps = np.arange(len(self.clock))
        meetings = [
            (self._step(hour), self.rng.choice(self.meeting_rooms))
            for hour in np.repeat([9.5, 11, 14, 15.5], len(self.meeting_rooms))
        ]
        desks = self.desks[:AT_WEEKENDS] if is_weekend(name) else self.desks
        where = np.array([self._track(self._agenda(desk, meetings)) for desk in desks])
        day = storage.silent_day(floor, name, self.clock)
        day.counts[:] = 0
        np.add.at(day.counts, (steps, where), 1)
        day.price[:] = np.round(np.exp(np.cumsum(self.rng.normal(0, 0.004, len(steps)))), 3)
        for i, sensor in enumerate(floor.sensors):
            areas = floor.watched_by(sensor)
            if sensor.type == "robot":
                day.places[:, i] = self._track(self._rounds())
                day.readings[:, i] = day.counts[steps, day.places[:, i]]
            elif sensor.type == "door_counter":
                at_door = np.isin(where, areas)
                crossed = at_door[:, 1:] & at_door[:, :-1] & (np.diff(where) != 0)
                day.readings[:, i] = np.append(0, crossed.sum(axis=0))
            else:
                unnoticed = (1 - FALSE_ALARM) * (1 - DETECTION) ** day.counts[:, areas[0]]
                day.readings[:, i] = self.rng.random(len(steps)) > unnoticed
        return day

    def _step(self, hour: float) -> int:
        return int((hour * 3600 - OPENS) // self.floor.step_seconds)

    def _minutes(self, mean: float) -> int:
        return 1 + int(self.rng.gamma(2, mean * 30 / self.floor.step_seconds))

    def _agenda(self, desk: int, meetings: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
        """(Area, the step at which to leave it), through one person's day."""
        now = self._step(self.rng.normal(8.4, 0.3))
        home = self._step(self.rng.normal(17, 0.35))
        fixed = [(self._step(self.rng.normal(12.3, 0.3)), self.outside)]
        fixed += [meeting for meeting in meetings if self.rng.random() < 2 / len(meetings)]
        yield self.outside, now
        for start, place in [*sorted(fixed), (home, self.outside)]:
            while now < start:
                yield desk, (now := min(now + self._minutes(25), start))
                if now < start:
                    yield self.rng.choice(self.floor.lit, p=self.appeal), (now := now + self._minutes(7))
            yield place, (now := now + self._minutes(35))

    def _rounds(self) -> Iterator[tuple[int, int]]:
        while True:
            yield self.rng.choice(self.floor.lit), 0

    def _track(self, agenda: Iterator[tuple[int, int]]) -> list[int]:
        """The area at each step, for someone who walks shortest paths at a door a step or two."""
        track: list[int] = []
        for area, until in agenda:
            path = nx.shortest_path(self.graph, track[-1] if track else area, area)
            for _, entered in pairwise(path):
                track += [entered] * (1 + (len(self.floor.neighbours[entered]) > 2))
            track += [area] * max(until - len(track), 1)
            if len(track) >= len(self.clock):
                break
        return (track + track[-1:] * len(self.clock))[: len(self.clock)]
