"""The `hmm` model (Kan-Lin Lu): per area, a two-state chain with sensors and neighbours as evidence.

pgmpy builds and estimates each area's network; a day then runs from its tables alone.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.arrays import Floats
from core.floor import NUMERIC_TYPES, ROOM_TYPES, Day, Floor, joined
from core.occupancy.base import Estimate, Model, Tracker
from core.occupancy.network import outward
from core.occupancy.running_summaries import Memory

if TYPE_CHECKING:
    from pgmpy.models import DiscreteBayesianNetwork

DEFAULT_ALPHA = 1.0
MAX_EVIDENCE = 6
SILENT = -1
Codes = NDArray[np.int64]


@dataclass(frozen=True)
class Clue:
    """An evidence variable: a sensor's reading cut at `edges`, or how a neighbour just changed."""

    kind: Literal["sensor", "neighbour"]
    index: int
    edges: tuple[float, ...] = (-0.5, 0.5)

    @property
    def name(self) -> str:
        return f"{self.kind} {self.index}"

    def codes(self, floor: Floor, steps: Day, area: int, changes: Floats) -> Codes:
        """Its state at each step, or `SILENT`. A robot is silent about an area that it is not in."""
        values = (steps.readings if self.kind == "sensor" else changes)[:, self.index]
        if self.kind == "sensor" and floor.sensors[self.index].type == "robot":
            values = np.where(steps.places[:, self.index] == area, values, np.nan)
        return np.where(np.isnan(values), SILENT, np.searchsorted(self.edges, values))


@dataclass(frozen=True)
class Chain:
    """One area's tables: `transition[now, before]`, and per clue `emission[state, now]`."""

    area: int
    clues: tuple[Clue, ...]
    first: float
    transition: Floats
    emissions: tuple[Floats, ...]

    def odds(self, codes: Sequence[Codes], steps: int) -> Floats:
        """Per step, how much likelier the evidence is if the area is occupied than if it is empty."""
        odds = np.ones(steps)
        for emission, states in zip(self.emissions, codes, strict=True):
            odds *= np.append(emission[:, 1] / emission[:, 0], 1.0)[states]
        return odds

    def forward(self, belief: float, odds: Floats) -> list[float]:
        """The probability of occupancy at each step, starting from `belief`."""
        (fills, stays) = self.transition[1].tolist()
        beliefs = []
        for ratio in odds.tolist():
            prior = fills + (stays - fills) * belief
            belief = prior * ratio / (prior * ratio + 1 - prior)
            beliefs.append(belief)
        return beliefs


@dataclass(frozen=True)
class Hmm(Model):
    """The areas' chains, in the order in which they are visited."""

    floor: Floor
    chains: tuple[Chain, ...]

    def start(self) -> Tracker:
        beliefs = {chain.area: chain.first for chain in self.chains}
        memory = Memory()

        def track(steps: Day) -> Estimate:
            occupied, changes = np.zeros((2, len(steps), len(self.floor.areas)))
            for chain in self.chains:
                a = chain.area
                codes = [clue.codes(self.floor, steps, a, changes) for clue in chain.clues]
                occupied[:, a] = chain.forward(beliefs[a], chain.odds(codes, len(steps)))
                beliefs[a] = float(occupied[-1, a])
                state = (occupied[:, [a]] > 0.5).astype(float)
                changes[:, [a]] = state - memory.previous(str(a), state)
            return Estimate(occupied)

        return track


def train_hmm(floor: Floor, days: Sequence[Day], alpha: float = DEFAULT_ALPHA) -> Hmm:
    """Estimate every area's tables from true counts, adding `alpha` to each cell."""
    chains = []
    for area, clues, network in networks(floor, days, alpha):
        emissions = tuple(network.get_cpds(clue.name).get_values() for clue in clues)
        first = float(network.get_cpds("before").values[1])
        chains.append(Chain(area, clues, first, network.get_cpds("now").get_values(), emissions))
    return Hmm(floor, tuple(chains))


def networks(
    floor: Floor, days: Sequence[Day], alpha: float
) -> list[tuple[int, tuple[Clue, ...], "DiscreteBayesianNetwork"]]:
    """Per area, in visiting order: its clues and its fitted network, before -> now -> each clue."""
    with warnings.catch_warnings(
        action="ignore", category=FutureWarning
    ):  # pgmpy warns about its own imports
        from pgmpy.models import DiscreteBayesianNetwork
        from pgmpy.parameter_estimator import DiscreteBayesianEstimator

    steps = joined(days)
    now = np.where(np.isnan(steps.counts), np.nan, steps.counts > 0)
    before = np.roll(now, 1, axis=0)
    before[np.cumsum([0, *map(len, days[:-1])])] = np.nan
    changes = now - before
    found = []
    for area, clues in _structure(floor, steps).items():
        data = pd.DataFrame(
            {clue.name: clue.codes(floor, steps, area, changes) for clue in clues}, range(len(now))
        )
        data = data.where(data != SILENT).assign(before=before[:, area], now=now[:, area])
        states = {clue.name: list(range(len(clue.edges) + 1)) for clue in clues}
        estimator = DiscreteBayesianEstimator(
            states | {"before": [0, 1], "now": [0, 1]}, prior_type="dirichlet", pseudo_counts=alpha
        )
        network = DiscreteBayesianNetwork([("before", "now"), *(("now", clue.name) for clue in clues)])
        found.append((area, clues, network.fit(data, estimator)))
    return found


def _structure(floor: Floor, steps: Day) -> dict[int, tuple[Clue, ...]]:
    """Each area's evidence: its sensors, then the nearest areas visited before it, and the robots."""
    order = _visiting_order(floor, steps)
    structure = {}
    robots = [Clue("sensor", i, (0.5,)) for i in floor.sensors_of("robot")]
    watches = floor.watch_matrix(range(len(floor.sensors)))
    for area in order:
        own = [Clue("sensor", i, _edges(floor, steps, i)) for i in np.flatnonzero(watches[:, area]).tolist()]
        near = [b for b in floor.neighbours[area] if floor.inside[b]]
        within_two = dict.fromkeys([*near, *(c for b in near for c in floor.neighbours[b])])
        neighbours = [Clue("neighbour", b) for b in within_two if b in structure]
        structure[area] = (*own, *neighbours[: max(MAX_EVIDENCE - len(own), 0)], *robots)
    return structure


def _visiting_order(floor: Floor, steps: Day) -> list[int]:
    """Outward from the areas whose own sensors tell most about them."""
    merit: dict[int, float] = {}
    for i in floor.sensors_of(*ROOM_TYPES):
        (area,) = floor.watched_by(floor.sensors[i])
        pairs = pd.DataFrame({"read": steps.readings[:, i], "occupied": steps.counts[:, area].clip(max=1)})
        merit[area] = max(merit.get(area, 0), np.nan_to_num(abs(pairs.corr().iat[0, 1])))
    best = sorted((a for a in merit if floor.inside[a]), key=lambda a: -merit[a])
    return list(dict.fromkeys([*outward(floor, best), *np.flatnonzero(floor.inside).tolist()]))


def _edges(floor: Floor, steps: Day, sensor: int) -> tuple[float, ...]:
    kind = floor.sensors[sensor].type
    read = pd.Series(steps.readings[:, sensor])
    if kind in NUMERIC_TYPES:
        return tuple(read.quantile([0.4, 0.6, 0.8]).dropna().unique().tolist()) or (0.5,)
    return (0.5, 1.5, 2.5) if kind == "camera" else (0.5,)
