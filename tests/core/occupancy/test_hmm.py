import numpy as np
import pytest

from benchmarks.occupancy_pgmpy import replay_by_queries
from core.floor import Floor
from core.occupancy.hmm import train_hmm


def test_the_tables_give_what_pgmpy_infers_at_each_step(suite, week):
    day = week[4][70:110]
    day = day.silenced(np.random.default_rng(1).random(day.readings.shape) < 0.2)
    ours = train_hmm(suite, week[:3], alpha=2).replay(day).occupied
    assert (np.diff(ours > 0.5, axis=0) != 0).any(), "no area changes, so neighbours would go untested"
    np.testing.assert_allclose(ours, replay_by_queries(suite, week[:3], alpha=2)(day), atol=1e-9)


@pytest.mark.parametrize("alpha", [1e-9, 5000])
def test_the_papers_transition_counts_for_r5_with_smoothing(public_floor, alpha):
    floor, days = public_floor("office41", "train.csv")
    chain = next(chain for chain in train_hmm(floor, days, alpha).chains if chain.area == floor.index["r5"])
    counts = np.array([[1942, 127], [127, 204]]) + alpha
    np.testing.assert_allclose(chain.transition, counts / counts.sum(axis=0))


def test_areas_are_visited_outward_from_the_best_sensor_and_hear_two_doors_back(suite, week):
    row = Floor(
        **suite.model_dump()
        | {"doors": [{"between": list(pair)} for pair in ("ab", "bc", "cd")], "sensors": suite.sensors[:1]}
    )
    chains = train_hmm(row, week[:1]).chains[:4]
    assert [chain.area for chain in chains] == [0, 1, 2, 3]
    assert [[clue.name for clue in chain.clues] for chain in chains] == [
        ["sensor 0"],
        ["neighbour 0"],
        ["neighbour 1", "neighbour 0"],
        ["neighbour 2", "neighbour 1"],
    ]
