"""Each sensor against what was really there: its confusion table, and a verdict."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Mask
from core.floor import NUMERIC_TYPES, Day, Floor
from core.occupancy.sensors import counts_seen_by, known_counts

Verdict = Literal["inverted", "broken", "miscounts", "weak", "good", "unchecked"]
FEWEST_STEPS = 20
"""Of both kinds, occupied and empty, before a sensor is judged."""


@dataclass(frozen=True)
class SensorCheck:
    """Steps counted by whether the sensor fired and whether it should have."""

    sensor: str
    hits: int
    false_alarms: int
    quiet: int
    misses: int
    verdict: Verdict
    remark: str

    @property
    def faulty(self) -> bool:
        return self.verdict in ("inverted", "broken", "miscounts")


def check_sensors(floor: Floor, steps: Day) -> tuple[SensorCheck, ...]:
    """Judge every sensor by the true counts, or failing those by what the robots counted."""
    known = known_counts(floor, steps)
    return tuple(_check(floor, steps, i, known) for i in range(len(floor.sensors)))


def _check(floor: Floor, steps: Day, i: int, known: NDArray[np.float32]) -> SensorCheck:
    sensor = floor.sensors[i]
    everything = steps.readings[:, i]
    if sensor.type == "door_counter":
        one, other = np.diff(steps.counts[:, floor.watched_by(sensor)], axis=0, prepend=np.nan).T
        truth = np.where(np.isnan(one * other), np.nan, one * other < 0)
    else:
        truth = counts_seen_by(floor, steps, i, known)
    both = np.isfinite(everything + truth)
    read = everything[both]
    truth = truth[both]
    level = _best_level(read, truth > 0) if sensor.type in NUMERIC_TYPES else 0
    quiet, false_alarms, misses, hits = np.bincount(2 * (truth > 0) + (read > level), minlength=4).tolist()
    verdict: tuple[Verdict, str]
    if (values := len(np.unique(everything[np.isfinite(everything)]))) < 2:
        verdict = "broken", "Its reading never changes." if values else "It never reports."
    elif min(hits + misses, quiet + false_alarms) < FEWEST_STEPS:
        verdict = "unchecked", "There are too few true counts to judge it by."
    elif sensor.type in ("camera", "robot") and (right := (read == truth).mean()) < 0.7:
        error = (read - truth).mean()
        verdict = "miscounts", f"Right in {right:.0%} of steps, and off by {error:+.1f} people on average."
    else:
        verdict = _verdict(sensor.type, level, hits, misses, false_alarms, quiet)
    return SensorCheck(sensor.id, hits, false_alarms, quiet, misses, *verdict)


def _verdict(kind: str, level: float, hits: int, misses: int, false: int, quiet: int) -> tuple[Verdict, str]:
    busy = hits / (hits + misses)
    idle = false / (false + quiet)
    does = f"Reads above {level:.4g}" if kind in NUMERIC_TYPES else "Fires"
    remark = f"{does} in {busy:.0%} of occupied steps and {idle:.0%} of empty ones."
    if kind == "door_counter":
        remark = (
            f"Fires at {busy:.0%} of the crossings that head counts show, and in {idle:.0%} of other steps."
        )
    overall = (hits + false) / (hits + misses + false + quiet)
    noise = np.sqrt(overall * (1 - overall) * (1 / (hits + misses) + 1 / (false + quiet)))
    if idle - busy > 3 * noise and (busy < idle / 2 or idle - busy > 0.2):
        return "inverted", remark
    if busy - idle < 0.05 and kind not in NUMERIC_TYPES:
        return "broken", remark
    return "weak" if busy - idle < 0.5 else "good", remark


def _best_level(read: NDArray[np.float32], occupied: Mask) -> float:
    """The reading that best tells occupied from empty, either way round (Youden's index)."""
    if occupied.all() or not occupied.any():
        return float(np.median(read)) if len(read) else 0.0
    levels: Floats = np.quantile(read, np.linspace(0.05, 0.95, 19), method="nearest")
    gaps = [(read[occupied] > level).mean() - (read[~occupied] > level).mean() for level in levels]
    return float(levels[np.abs(gaps).argmax()])
