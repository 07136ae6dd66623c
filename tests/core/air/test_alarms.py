import numpy as np
import pytest

from core.air import alarms
from core.air.grid import STEPS_PER_WEEK, Grid
from core.air.labels import Question, points_between


def scored(level, hours):
    grid = Grid(0, "UTC", tuple(map(str, range(len(level)))), np.array(level, np.float32))
    points = points_between(grid, Question(hours=hours), 0, grid.steps)
    return points[points.scored]


def test_a_case_worked_by_hand():
    level = np.full((2, 40), 500)
    level[0, [10, 30]], level[1, 20] = 1500, 1500
    points = scored(level, hours=1)
    # Room 0 is warned 4 steps before its first event and 2 before its second; room 1's event is missed.
    warned = {0: [6, 7, 15, 16, 18, 19, 28], 1: [0]}
    probability = np.array([step in warned[row] for row, step in zip(points.row, points.step, strict=True)])
    outcome = alarms.outcome(points, probability, 0.5, 4)
    assert outcome.events == 3
    assert outcome.warned == pytest.approx([2 / 3, 2 / 3, 1 / 3, 1 / 3])
    assert (outcome.alarms, outcome.false_alarms) == (5, 3)  # 7, 16 and 18 are muted
    assert outcome.confusion.tolist() == [[54, 5], [9, 3]]
    assert (outcome.precision, outcome.recall) == (3 / 8, 3 / 12)
    assert outcome.false_per_week == pytest.approx(3 / (71 / STEPS_PER_WEEK))


def test_each_cutoff_keeps_within_its_budget_and_uses_most_of_it():
    random = np.random.default_rng(0)
    points = scored(random.normal(600, 130, (5, 8 * STEPS_PER_WEEK)), hours=8)
    probability = random.random(len(points))
    for budget, cutoff in alarms.cutoffs(points, probability, 32).items():
        assert 0.8 * budget < alarms.outcome(points, probability, cutoff, 32).false_per_week <= budget
