from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score

from core.air.calibration import Calibration
from core.air.features import Context, feature_table
from core.air.grid import STEPS_PER_DAY
from core.air.labels import Question
from core.air.models.fitting import fit_logistic
from core.air.scores import evaluate
from core.air.track import follow
from core.air.training import train
from tests.core.air import school

QUESTION, SPLIT = Question(), 28 * STEPS_PER_DAY


@pytest.fixture(scope="module")
def grid():
    return school.grid(school.levels())


def later(grid, model):
    return follow(train(grid.before(SPLIT), QUESTION, model), grid, SPLIT, grid.steps)


def test_the_default_beats_the_level_and_is_scored_as_scikit_learn_scores_it(grid):
    track = later(grid, "blend")
    found = evaluate(track, grid)
    level = school.levels()
    peak = level[::-1].rolling(32, min_periods=24).max()[::-1].shift(-1)[SPLIT:].to_numpy().T
    within = ~np.isnan(peak) & (grid.level[:, SPLIT:] <= 1000)
    assert found.average_precision == pytest.approx(
        average_precision_score(peak[within] > 1000, track.probability[within])
    )
    assert found.average_precision > 0.7 > 0.4 > evaluate(later(grid, "level"), grid).average_precision
    assert found.timing_error_hours <= 0.5
    assert 0.6 < found.band_coverage < 0.95


@pytest.mark.slow
def test_the_vote_is_a_majority_of_ten(grid):
    vote = train(grid.before(SPLIT), QUESTION, "vote").scorer
    steps = np.arange(SPLIT, grid.steps)
    features = feature_table(grid, Context.of(grid, QUESTION), 0 * steps, steps, ["paper"])
    ayes = sum(voter.booster.predict(features[voter.columns]) > 0.5 for voter in vote.voters)
    assert len(vote.voters) == 10
    assert ((ayes > 0) & (ayes < 10)).any()
    assert ((vote.score(features) > 0) == (ayes > 5)).all()


def test_weather_is_kept_only_if_it_helps():
    table, random = school.levels(70), np.random.default_rng(1)
    shut = np.repeat(random.random(70) < 0.6, STEPS_PER_DAY)
    table[~shut] = random.normal(430, 8, table[~shut].shape).round()
    for signal, kept in ((shut, ("weather",)), (np.repeat(random.random(70), STEPS_PER_DAY), ())):
        grid = school.grid(table, weather={"temperature": signal.astype(np.float32)})
        assert train(grid, QUESTION).families == kept


def test_the_search_keeps_other_settings_only_if_they_warn_clearly_earlier(grid):
    trial = train(grid.before(SPLIT), QUESTION, search=2).trials[-1]
    assert trial.idea == "search"
    assert 4 < trial.without <= 8
    assert trial.kept == (trial.score > trial.without + 0.15 * (100 / 21) ** 0.5)


def test_too_few_events_fall_back_to_the_best_baseline():
    table = school.levels(28)[["A"]] * 0 + 450
    table[(table.index.day_of_week % 4 == 1) & (table.index.hour == 12)] = 1500
    forecaster = train(school.grid(table), QUESTION)
    assert (forecaster.fell_back, forecaster.events, forecaster.model) == (True, 8, "hour-of-week")


@pytest.mark.parametrize("threshold", [300, 5000])
def test_a_limit_that_is_always_or_never_passed(grid, threshold):
    track = follow(train(grid.before(SPLIT), replace(QUESTION, threshold=threshold)), grid, SPLIT, grid.steps)
    assert track.forecaster.model == "level"
    assert track.probability == pytest.approx(float(threshold == 300), abs=0.05)
    assert np.isnan(evaluate(track, grid).average_precision)


def test_the_regression_matches_scikit_learn_without_the_feature_that_would_fall():
    random = np.random.default_rng(0)
    inputs, weight = random.normal(size=(3000, 3)), random.uniform(1, 4, 3000)
    label = random.random(3000) < 1 / (1 + np.exp(2 - inputs @ [1, -0.5, -0.8]))
    slopes, intercept = fit_logistic(inputs, label, weight, 50, np.array([True, True, False]))
    expected = LogisticRegression(C=1 / 50, tol=1e-8).fit(inputs[:, ::2], label, weight)
    assert slopes[1] == 0
    assert [*slopes[::2], intercept] == pytest.approx([*expected.coef_[0], *expected.intercept_], abs=1e-3)


def test_calibration_recovers_known_odds():
    random = np.random.default_rng(0)
    score = random.normal(0, 2, 100_000)
    found = Calibration.fit(score, random.random(len(score)) < 1 / (1 + np.exp(2 - 0.5 * score)))
    assert (found.slope, found.intercept) == pytest.approx((0.5, -2), abs=0.03)
