"""What the learned models are measured against: always on, a motion timeout, and the oracle."""

from dataclasses import dataclass, replace

import numpy as np

from core.floor import Day, Floor
from core.occupancy.base import Estimate, Model, Tracker
from core.occupancy.cost import charged_counts
from core.occupancy.running_summaries import Memory

TIMEOUT_SECONDS = 300


@dataclass(frozen=True)
class AlwaysOn(Model):
    """Every light on, all day or within the floor's hours; outside those, a room is lit only on motion."""

    floor: Floor

    def start(self) -> Tracker:
        hours = self.floor.hours
        timeout = Timeout(self.floor).start()
        sensed = self.floor.watched("motion")

        def track(steps: Day) -> Estimate:
            kept_on = hours.covers(steps.clock, steps.weekend) if hours else np.ones(len(steps))
            return Estimate(np.maximum(timeout(steps).occupied * sensed, kept_on[:, None]))

        return track


@dataclass(frozen=True)
class Timeout(Model):
    """Off five minutes after the last motion; an area without a motion sensor stays on."""

    floor: Floor

    def start(self) -> Tracker:
        memory = Memory()
        sensors = self.floor.sensors_of("motion")
        watches = self.floor.watch_matrix(sensors)

        def track(steps: Day) -> Estimate:
            clock = steps.clock[:, None]
            motion = (steps.readings[:, sensors] > 0) @ watches > 0
            last = memory.held("motion", np.where(motion, clock, np.nan), -np.inf)
            waiting = clock - last < max(TIMEOUT_SECONDS, self.floor.step_seconds)
            return Estimate((waiting | ~watches.any(axis=0)).astype(float))

        return track


@dataclass(frozen=True)
class Oracle(Model):
    """The bound: it alone is shown the true counts of `day`, those to come included."""

    floor: Floor
    day: Day

    def start(self) -> Tracker:
        charged = charged_counts(self.floor, self.day.counts)

        def track(steps: Day) -> Estimate:
            rows = np.searchsorted(self.day.clock, steps.clock)
            # Where nobody counted, not even the oracle knows, and the light stays on.
            return Estimate((self.day.counts[rows] != 0).astype(float), np.nan_to_num(charged[rows], nan=1))

        return track

    def replay(self, day: Day) -> Estimate:
        return replace(self, day=day).start()(day)
