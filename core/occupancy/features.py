"""What the trees see of each room: the filter's belief and the recent past, never the future."""

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats
from core.floor import NOWHERE, NUMERIC_TYPES, Day
from core.occupancy.base import Estimate
from core.occupancy.filter import CountFilter, Run
from core.occupancy.running_summaries import Memory
from core.occupancy.schedule import slots

Rooms = NDArray[np.intp]
MEMORIES = (2, 10, 100)
"""Steps over which signals are averaged."""


class Features:
    """One day in progress. With `many_days`, the features also tell which room and what time it is."""

    def __init__(self, model: CountFilter, rooms: Rooms, many_days: bool) -> None:
        from scipy.sparse import csr_array

        self.model = model
        self.floor = model.floor
        self.memory = Memory()
        self.rooms = rooms
        self.many_days = many_days
        self.run = Run(model)
        net = model.net
        size = len(model.floor.areas)
        indoor = net.tracked & net.tracked[np.arange(len(net.source)) ^ 1]
        doors = net.source[indoor], net.target[indoor]
        near = csr_array((np.ones(indoor.sum()), doors), (size, size))
        far = ((near @ near) > 0).astype(float)
        far.setdiag(0)
        self.rings = near[:, self.rooms], far[:, self.rooms]

    def __call__(self, steps: Day) -> tuple[Estimate, NDArray[np.float32]]:
        """The filter's estimate for the next steps, and a row of features for each step and room."""
        lit = self.rooms
        slot = slots(self.floor, steps.clock)
        out = self.run.advance(steps)
        estimate = self.model.estimate(steps, out)
        assert estimate.people is not None
        news = out.mean - self.memory.previous("ahead", out.ahead)
        own = [estimate.people, out.mean, out.variance, out.occupied, estimate.people - out.mean, news]
        columns = [values[:, lit] for values in own]
        if self.many_days:
            columns += [self.model.mean[lit], self.rings[0].sum(axis=0), np.array(float(steps.weekend))]
            columns += [self.model.rates.level[slot, None], slot[:, None].astype(float)]
        columns += [out.mean @ self.rings[0], news @ self.rings[0], news @ self.rings[1]]
        for memory in MEMORIES:
            recent = self.memory.averaged("news", news, memory)
            columns += [recent[:, lit], recent @ self.rings[0], recent @ self.rings[1]]
            columns.append(self.memory.averaged("mean", out.mean[:, lit], memory))
        columns += self._robots(steps) + self._sensors(steps)
        table = np.empty((len(columns), len(steps), len(lit)), np.float32)
        for row, column in zip(table, columns, strict=True):
            row[:] = column
        return estimate, table.reshape(len(columns), -1).T

    def _robots(self, steps: Day) -> list[Floats]:
        """The last count by a robot, and its age."""
        seen = np.full((len(steps), len(self.floor.areas)), np.nan)
        for robot in self.floor.sensors_of("robot"):
            there = np.flatnonzero(steps.places[:, robot] != NOWHERE)
            seen[there, steps.places[there, robot]] = steps.readings[there, robot]
        seen = seen[:, self.rooms]
        clock = steps.clock[:, None]
        when = self.memory.held("robot time", np.where(np.isnan(seen), np.nan, clock))
        return [self.memory.held("robot count", seen), clock - when]

    def _sensors(self, steps: Day) -> list[Floats]:
        """Per type of sensor, the area's summed readings and their averages."""
        floor = self.floor
        columns = []
        for kind in ("motion", "door_counter", "camera", *NUMERIC_TYPES):
            if not (sensors := floor.sensors_of(kind)):
                continue
            watches = floor.watch_matrix(sensors)[:, self.rooms]
            read = steps.readings[:, sensors].astype(float)
            if kind in NUMERIC_TYPES:
                typical = [np.median(self.model.responses[i].values) for i in sensors]
                read = self.memory.held(kind, read - typical, 0)
            else:
                read = np.nan_to_num(read) if kind == "door_counter" else self.memory.held(kind, read, 0)
            signal = read @ watches
            found = [signal, *(signal - self.memory.averaged(kind, signal, m) for m in MEMORIES)]
            columns += [np.where(watches.any(axis=0), values, np.nan) for values in found]
        return columns
