"""The `hmm` model run as the paper runs it: a pgmpy query per area per step."""

from collections.abc import Callable, Sequence

import numpy as np
from pgmpy.inference import VariableElimination

from core.floor import Day, Floor
from core.occupancy.hmm import SILENT, networks


def replay_by_queries(floor: Floor, days: Sequence[Day], alpha: float) -> Callable[[Day], np.ndarray]:
    """Train, and return a function from a day to the probabilities of occupancy (steps x areas)."""
    fitted = [
        (area, clues, network, VariableElimination(network))
        for area, clues, network in networks(floor, days, alpha)
    ]

    def replay(day: Day) -> np.ndarray:
        occupied = np.zeros((len(day) + 1, len(floor.areas)))
        changes = np.zeros((1, len(floor.areas)))
        for t in range(len(day)):
            for area, clues, network, inference in fitted:
                states = {
                    clue.name: int(clue.codes(floor, day[t : t + 1], area, changes)[0]) for clue in clues
                }
                evidence = {name: state for name, state in states.items() if state != SILENT}
                now = inference.query(["now"], evidence, show_progress=False).values
                network.get_cpds("before").values = now
                occupied[t + 1, area] = now[1]
                changes[0, area] = int(now[1] > 0.5) - int(occupied[t, area] > 0.5)
        return occupied[1:]

    return replay
