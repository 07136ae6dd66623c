import numpy as np
import pandas as pd
import pytest

from core.air.grid import Grid, day_before_means, local_slots, quarter_hour_means, unstuck
from core.air.labels import Question, onsets, points_between
from core.air.timelines import hazardous_spans, thinned
from core.store import Series


def readings(seconds, values):
    return Series(np.array(seconds), np.zeros(len(seconds), int), np.array(values, float))


def test_means_match_pandas():
    random = np.random.default_rng(0)
    seconds, values = np.sort(random.choice(90_000, 500, replace=False)), random.uniform(400, 900, 500)
    expected = pd.Series(values, pd.to_datetime(seconds, unit="s")).resample("15min").mean()
    assert quarter_hour_means(readings(seconds, values), 0, 100) == pytest.approx(expected, nan_ok=True)


def test_an_hourly_logger_holds_its_value_but_not_through_an_outage():
    means = quarter_hour_means(readings(3600 * np.array([0, 1, 2, 3, 4, 9]), [1, 2, 3, 4, 5, 6]), 0, 38)
    assert means[12:20].tolist() == [4] * 4 + [5] * 4
    assert np.isnan(means[20:36]).all()


def test_weather_is_the_day_befores():
    slots = local_slots(86_400 + 900 * np.arange(192), "UTC")
    station = readings([3600, 7200, 86_400 + 3600, 2 * 86_400], [10, 20, 30, 99])
    assert day_before_means([station], slots, "UTC").tolist() == [15] * 96 + [30] * 96


@pytest.mark.parametrize("hours", [1, 8, 24])
def test_labels_match_the_definition(hours):
    random, question = np.random.default_rng(hours), Question("co2", 1000, hours)
    level = np.where(random.random(600) < 0.2, np.nan, random.normal(700, 130, 600)).astype(np.float32)
    points = points_between(Grid(0, "UTC", ("a",), level[None]), question, 0, 600)
    assert points.step.tolist() == np.flatnonzero(~np.isnan(level)).tolist()
    for index, step in enumerate(points.step):
        window = level[step + 1 : step + 1 + 4 * hours]
        assert points.known[index] == (np.count_nonzero(~np.isnan(window)) >= 3 * hours)
        assert points.lead[index] == (np.argmax(window > 1000) + 1 if (window > 1000).any() else 0)


def test_an_event_needs_a_quiet_horizon_before_it_and_the_limit_itself_is_not_above():
    level = np.full(30, 500.0)
    level[[5, 6, 10, 15, 25]] = 1001, 1001, 1001, 1001, 1000
    assert onsets(level, Question(hours=1)).tolist() == [5, 15]
    assert hazardous_spans(level, 1000).tolist() == [[5, 7], [10, 11], [15, 16]]


def test_thinning_keeps_every_peak_and_the_gaps():
    values = np.random.default_rng(0).normal(size=70_001)
    values[[3, 31_234, 69_990]], values[40_000:41_000] = 50, np.nan
    kept = thinned(values, 1000)
    assert len(kept) <= 1003
    assert {3, 31_234, 69_990, 70_000} <= set(kept)
    assert np.isnan(values[kept]).any()


@pytest.mark.parametrize(("frozen", "days_believed"), [(1800, 1), (400, 7)])
def test_a_lively_sensor_that_freezes_falls_silent(frozen, days_believed):
    lively = np.random.default_rng(0).uniform(500, 900, 200)
    row = unstuck(np.concatenate([lively, np.full(14 * 96, frozen), lively]), 1000)
    assert np.flatnonzero(np.isnan(row)).tolist() == list(range(200 + 96 * days_believed, 200 + 14 * 96))
    assert not np.isnan(unstuck(np.full(14 * 96, float(frozen)), 1000)).any()
