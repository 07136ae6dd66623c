import numpy as np
import pandas as pd
import pytest

from core.air import alarms
from core.air.grid import STEPS_PER_DAY, STEPS_PER_WEEK, Grid
from core.air.labels import Question, points_between
from core.air.seasons import MEMORY_DAYS, Season, Tally, day_of_steps


def test_the_boldest_candidate_matches_a_rolling_sum_over_the_days_with_points():
    random = np.random.default_rng(0)
    points = random.integers(50, 100, 60) * (random.random(60) < 0.8)
    errors = random.binomial(points[:, None], np.linspace(0.02, 0.2, 20)).cumsum(axis=1) // 5
    table = pd.DataFrame(errors).assign(points=points)[points > 0]
    sums = table.rolling(MEMORY_DAYS, min_periods=1).sum().reindex(range(60)).ffill().shift(1)[20:]
    expected = sums.drop(columns="points").lt(0.15 * sums["points"], axis=0).sum(axis=1) - 1
    found = Tally(points[20:], errors[20:]).boldest(Tally(points[:20], errors[:20]).lately(), 0.15)
    assert expected.nunique() > 1
    assert found.tolist() == expected.tolist()


def test_the_allowance_holds_when_the_season_turns():
    grid = Grid(0, "UTC", tuple("abcdefghij"), np.full((10, 20 * STEPS_PER_WEEK), 500, np.float32))
    question = Question()
    points = points_between(grid, question, 0, grid.steps)
    points = points[points.scored]
    winter = points.step < 10 * STEPS_PER_WEEK
    probability = np.random.default_rng(0).lognormal(np.where(winter, -4, -5.5), 1)
    season = Season.of(grid, question, None, points, pd.DataFrame(), probability)
    nothing = Season.of(grid, question, None, points[:0], pd.DataFrame(), probability[:0]).lately()
    cutoffs = season.cutoffs(nothing, 3)[day_of_steps(grid)[points.step]]
    settled = points.step % (10 * STEPS_PER_WEEK) > MEMORY_DAYS * STEPS_PER_DAY
    for part in (winter & settled, ~winter & settled):
        outcome = alarms.outcome(points[part], probability[part], cutoffs[part], question.steps)
        assert outcome.false_per_week == pytest.approx(3, rel=0.2)
