from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import orth, svdvals
from scipy.spatial.distance import squareform

from core.errors import InputError
from core.gcc.distance import gcc_distances
from core.gcc.kernel import LANES
from core.gcc.limits import MAX_SERIES


def windows(series, lag):
    return np.array([series[shift : len(series) - lag + shift] for shift in range(lag + 1)])


def by_determinants(x, y, lag):
    def log_det(rows):
        return np.linalg.slogdet(np.atleast_2d(np.corrcoef(rows)))[1]

    a, b = windows(x, lag), windows(y, lag)
    return np.exp((log_det(np.vstack([a, b])) - log_det(a) - log_det(b)) / (lag + 1))


def by_angles(x, y, lag):
    """The same number from the angles between the two spans, which stays exact near singularity."""
    a, b = (orth(rows.T - rows.mean(axis=1)) for rows in (windows(x, lag), windows(y, lag)))
    sines = svdvals(b - a @ (a.T @ b))
    return np.exp(2 * np.log(sines).mean())


def related(days, count, seed=0):
    rng = np.random.default_rng(seed)
    shared = rng.normal(size=days + 3)
    delayed = np.column_stack([shared[i % 4 :][:days] for i in range(count)])
    return delayed + 0.2 * rng.normal(size=(days, count)).cumsum(axis=0) + rng.normal(size=count) * 50


def expected(formula, series, lags):
    return [[formula(x, y, lag) for x, y in combinations(series.T, 2)] for lag in lags]


def test_every_lag_equals_the_determinant_formula():
    series = related(400, 4)
    wanted = expected(by_determinants, series, range(41))
    np.testing.assert_allclose(gcc_distances(series, range(41)), wanted, atol=1e-11, rtol=0)


@given(days=st.integers(12, 150), share=st.floats(0, 1), seed=st.integers(0, 99))
def test_any_length_and_any_possible_lag(days, share, seed):
    series, lag = related(days, 3, seed), int(share * ((days - 3) // 3))
    np.testing.assert_allclose(gcc_distances(series, [lag]), expected(by_angles, series, [lag]), atol=1e-9)


def test_pairs_keep_their_places_across_tiles():
    series = related(60, 2 * LANES + 3)
    at_zero, at_three = gcc_distances(series, [0, 3])
    np.testing.assert_allclose(squareform(at_zero), 1 - np.corrcoef(series.T) ** 2, atol=1e-12)
    for i, j in [(0, LANES), (LANES - 1, LANES), (5, 2 * LANES + 2), (2 * LANES, 2 * LANES + 1)]:
        assert squareform(at_three)[i, j] == pytest.approx(by_determinants(series[:, i], series[:, j], 3))


def test_duplicates_are_at_distance_zero_whatever_their_scale():
    x, other = related(300, 2).T
    distances = gcc_distances(np.column_stack([x, x, 1e6 - 3 * x, other]), range(41))
    assert (distances[:, [0, 1, 3]] == 0).all()
    np.testing.assert_allclose(distances[:, 2], [by_determinants(x, other, lag) for lag in range(41)])


def test_a_delayed_copy_is_at_distance_zero_once_the_lag_reaches_it():
    x = np.random.default_rng(1).normal(size=303)
    distances = gcc_distances(np.column_stack([x[3:], x[:-3]]), range(11))[:, 0]
    np.testing.assert_allclose(distances[:3], [by_determinants(x[3:], x[:-3], lag) for lag in range(3)])
    assert (distances[3:] == 0).all()


@pytest.mark.parametrize("noise", [1e-2, 1e-3, 1e-4, 1e-6])
def test_nearly_singular_series(noise):
    rng = np.random.default_rng(2)
    x, wave = rng.normal(size=302), np.sin(np.arange(300) / 5)
    exact = np.column_stack([x[2:], x[2:], x[:-2], wave, wave + x[2:]])
    series = exact + noise * rng.normal(size=exact.shape)
    lags = [0, 1, 2, 5, 20]
    np.testing.assert_allclose(gcc_distances(series, lags), expected(by_angles, series, lags), atol=1e-9)


@pytest.mark.parametrize(
    ("series", "lag", "message"),
    [
        (related(100, 3), 33, "longest possible lag is 32"),
        (np.column_stack([related(100, 2), np.full(100, 0.1)]), 2, "Column 2 is constant"),
        (np.column_stack([related(100, 1), np.arange(100) % 7]), 9, "Column 1 repeats itself.*lag 6"),
        (related(100, 3) * [1, np.nan, 1], 2, "missing values"),
        (np.broadcast_to(0.0, (10**6, MAX_SERIES + 1)), 2, "limit is 2,400"),
    ],
)
def test_bad_input_is_named(series, lag, message):
    with pytest.raises(InputError, match=message):
        gcc_distances(series, [lag])
