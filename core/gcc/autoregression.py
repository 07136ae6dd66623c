"""Autoregressions of every order on every series at once, to choose lags."""

import numpy as np

from core.arrays import Floats, Ints, Mask

# Keeps the factorisation of a singular series finite, and is far below any real residual.
RIDGE = 1e-12


def bic_orders(scores: Floats, max_order: int) -> Ints:
    """Return each series' order by BIC, as statsmodels' `ar_select_order` chooses it.

    scores: (days, series), z-scored. max_order, and the result: days. After Schwarz (1978).
    """
    latest_first = [*range(max_order - 1, -1, -1), max_order]
    scatter = _window_scatter(scores, max_order + 1)[:, latest_first][:, :, latest_first]
    rows = len(scores) - max_order
    return _best_order(_nested_residuals(scatter, rows), rows, penalty=np.log(rows))


def dickey_fuller_orders(scores: Floats) -> Ints:
    """Return the number of lagged changes that statsmodels' `adfuller` would pick by AIC.

    scores: (days, series), z-scored. The longest tried follows Schwert's rule, as in `adfuller`.
    """
    days = len(scores)
    max_order = min(int(np.ceil(12 * (days / 100) ** 0.25)), days // 2 - 2)
    # Yesterday's level, the lagged changes and today's change are all sums of one window's days.
    levels = np.eye(max_order + 2)
    changes = np.diff(levels, axis=0)
    terms = np.vstack([levels[-2], changes[-2::-1], changes[-1]])
    scatter = terms @ _window_scatter(scores, max_order + 2) @ terms.T
    rows = days - max_order - 1
    return _best_order(_nested_residuals(scatter, rows)[:, 1:], rows, penalty=2)


def repeats_exactly(scores: Floats, max_lag: int) -> Mask:
    """Mark series, such as a fixed timetable, of which one window is a sum of the others.

    scores: (days, series), z-scored. max_lag: days.
    """
    factor = _factor(_window_scatter(scores, max_lag + 1), len(scores))
    pivots = np.einsum("sii->si", factor) ** 2
    repeats: Mask = pivots.min(axis=1) < 1000 * RIDGE * len(scores)
    return repeats


def _window_scatter(scores: Floats, width: int) -> Floats:
    """Return the centred scatter (series, width, width) of the windows x[a : rows + a]."""
    rows = len(scores) - width + 1
    head = scores[: width - 1].T
    tail = scores[rows:].T
    scatter = np.empty((scores.shape[1], width, width))
    for a in range(width):
        scatter[:, 0, a] = scatter[:, a, 0] = np.einsum("ti,ti->i", scores[:rows], scores[a : rows + a])
    # Moving both windows on by a day drops one product and adds another.
    for a in range(width - 1):
        scatter[:, a + 1, 1:] = scatter[:, a, :-1] - head[:, [a]] * head + tail[:, [a]] * tail
    sums = np.column_stack([scores[:rows].sum(axis=0), tail - head]).cumsum(axis=1)
    scatter -= sums[:, :, None] * sums[:, None, :] / rows
    return scatter


def _factor(scatter: Floats, rows: int) -> np.ndarray:
    return np.linalg.cholesky(scatter + RIDGE * rows * np.eye(scatter.shape[1]))


def _nested_residuals(scatter: Floats, rows: int) -> Floats:
    """Return the last column's residual sum of squares given the first 0, 1, 2... columns."""
    squares = _factor(scatter, rows)[:, -1] ** 2
    return squares[:, ::-1].cumsum(axis=1)[:, ::-1]


def _best_order(residuals: Floats, rows: int, penalty: float) -> Ints:
    criterion = rows * np.log(residuals) + penalty * np.arange(residuals.shape[1])
    orders: Ints = criterion.argmin(axis=1)
    return orders
