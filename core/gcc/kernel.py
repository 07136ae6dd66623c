"""The block Schur recursion that gives a pair's determinant at every lag in one pass.

Beside the series x and y run two fixed channels: a box (1 on every day) and an impulse (1 on the
first day). They make the Gram matrix of the shifted channels block Toeplitz, and projecting them
out trims and centres the windows. docs/methods/gcc.md has the derivation.

The last axis of every array holds LANES pairs, so each innermost loop compiles to SIMD code.
"""

import numpy as np
from numba import njit

from core.arrays import Floats

LANES = 64
X, Y, BOX, IMPULSE = range(4)
# Rows of a series' terms, each indexed by the shift h: sum(x[h:] x[:-h]), sum(x[:-h]) and x[h].
AUTO, HEAD_SUM, VALUE = range(3)
# Past the first step the box is uncorrelated with the forward residuals, so it needs no column.
COLUMNS = (X, Y, IMPULSE)

compiled = njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract", "nsz"})
inlined = njit(inline="always")


@compiled
def determinant_steps(x_terms: Floats, y_terms: Floats, cross: Floats, days: int) -> tuple[Floats, Floats]:
    """Return the factor by which each lag grows (days - lag) det S_xy, and its weaker pivot.

    That pivot is what the other windows leave unexplained of x's or y's; near 0, digits are lost.

    `x_terms` is (3, lags, series) and `y_terms` (3, lags, LANES), both of centred series.
    `cross[max_lag + h, i, j]` is the sum of x_i[t + h] y_j[t]. Results are (lags, series, LANES).
    """
    lags, count = x_terms.shape[1:]
    steps = np.empty((lags, count, LANES))
    weakest = np.empty((lags, count, LANES))
    forward = _aligned(3 * lags, 3)
    backward = _aligned(3 * lags, 4)
    forward_cov = _aligned(3, 3)
    backward_cov = _aligned(4, 4)
    link = _aligned(3, 4)
    forward_gain = _aligned(4, 7)
    backward_gain = _aligned(3, 7)
    pivots = np.empty((4, LANES))
    for i in range(count):
        _load_correlations(forward, backward, x_terms, y_terms, cross, i)
        _load_covariances(forward_cov, backward_cov, link, forward, days)
        carried = np.ones(LANES)
        for lag in range(lags):
            if lag + 1 < lags:
                _read_link(link, forward, lag)
            _set_systems(forward_gain, backward_gain, forward_cov, backward_cov, link)
            _solve(backward_gain, pivots, 3)
            _solve(forward_gain, pivots, 4)
            for p in range(LANES):
                steps[lag, i, p] = carried[p] * pivots[X, p] * pivots[Y, p] * pivots[BOX, p]
                edges = min(pivots[BOX, p], 1.0) * carried[p]
                weakest[lag, i, p] = min(pivots[X, p], pivots[Y, p]) * edges
                carried[p] = pivots[IMPULSE, p]
            _shrink_covariances(forward_cov, backward_cov, forward_gain, backward_gain, link)
            _advance(forward, backward, forward_gain, backward_gain, lag)
    return steps, weakest


@inlined
def _aligned(rows: int, columns: int) -> Floats:
    """Return (rows, columns, LANES) starting on a cache line, so that no vector straddles two."""
    buffer = np.empty((rows, columns, LANES + 8))
    skip = -np.int64(buffer.ctypes.data) % 64 // 8
    return buffer[:, :, skip : skip + LANES]


@inlined
def _load_correlations(
    forward: Floats, backward: Floats, x: Floats, y: Floats, cross: Floats, i: int
) -> None:
    """Start both residuals as the channels themselves: three columns for each shift."""
    lags = x.shape[1]
    for h in range(lags):
        with_x = 3 * h
        with_y = 3 * h + 1
        with_impulse = 3 * h + 2
        for p in range(LANES):
            forward[with_x, X, p] = x[AUTO, h, i]
            forward[with_x, BOX, p] = x[HEAD_SUM, h, i]
            forward[with_impulse, X, p] = x[VALUE, h, i]
            forward[with_impulse, BOX, p] = 1.0
        for p in range(LANES):
            forward[with_x, Y, p] = cross[lags - 1 - h, i, p]
            forward[with_y, X, p] = cross[lags - 1 + h, i, p]
        for p in range(LANES):
            forward[with_y, Y, p] = y[AUTO, h, p]
            forward[with_y, BOX, p] = y[HEAD_SUM, h, p]
            forward[with_impulse, Y, p] = y[VALUE, h, p]
    for column in range(3 * lags):
        for row in range(3):
            for p in range(LANES):
                backward[column, row, p] = forward[column, row, p]
        for p in range(LANES):
            backward[column, IMPULSE, p] = 0.0


@inlined
def _load_covariances(
    forward_cov: Floats, backward_cov: Floats, link: Floats, forward: Floats, days: int
) -> None:
    """Fill in shift 0, and the box's one correlation with shift 1."""
    for p in range(LANES):
        for row in range(3):
            first_value = forward[2, row, p]
            for column in range(3):
                backward_cov[row, COLUMNS[column], p] = forward[column, row, p]
            backward_cov[row, BOX, p] = days if row == BOX else 0.0
            backward_cov[IMPULSE, row, p] = first_value
            link[row, BOX, p] = backward_cov[row, BOX, p] - first_value
            # The impulse has no past to predict it from, so it is projected out here, once.
            for column in range(3):
                forward_cov[row, column, p] = (
                    backward_cov[row, column, p] - first_value * forward[2, column, p]
                )
        backward_cov[IMPULSE, IMPULSE, p] = 1.0


@inlined
def _read_link(link: Floats, forward: Floats, lag: int) -> None:
    """Take the covariance between the forward and the backward residuals of this order."""
    for row in range(3):
        for column in range(3):
            for p in range(LANES):
                link[row, COLUMNS[column], p] = forward[3 * (lag + 1) + column, row, p]
        if lag > 0:
            for p in range(LANES):
                link[row, BOX, p] = 0.0


@inlined
def _set_systems(
    forward_gain: Floats,
    backward_gain: Floats,
    forward_cov: Floats,
    backward_cov: Floats,
    link: Floats,
) -> None:
    """Write [backward_cov | link'] and [forward_cov | link], whose solutions are the gains."""
    for row in range(4):
        for column in range(4):
            for p in range(LANES):
                forward_gain[row, column, p] = backward_cov[row, column, p]
    for row in range(3):
        for column in range(3):
            for p in range(LANES):
                backward_gain[row, column, p] = forward_cov[row, column, p]
        for column in range(4):
            for p in range(LANES):
                forward_gain[column, 4 + row, p] = link[row, column, p]
                backward_gain[row, 3 + column, p] = link[row, column, p]


@inlined
def _solve(system: Floats, pivots: Floats, size: int) -> None:
    """Gauss-Jordan elimination in place; the matrix is positive definite, so rows never swap."""
    for k in range(size):
        for p in range(LANES):
            pivots[k, p] = system[k, k, p]
            system[k, k, p] = 1.0 / pivots[k, p]
        for column in range(k + 1, 7):
            for p in range(LANES):
                system[k, column, p] *= system[k, k, p]
            for row in range(size):
                if row != k:
                    for p in range(LANES):
                        system[row, column, p] -= system[row, k, p] * system[k, column, p]


@inlined
def _shrink_covariances(
    forward_cov: Floats,
    backward_cov: Floats,
    forward_gain: Floats,
    backward_gain: Floats,
    link: Floats,
) -> None:
    """Take out of each residual's covariance what the other residual explains."""
    for row in range(3):
        for column in range(3):
            for p in range(LANES):
                explained = 0.0
                for k in range(4):
                    explained += forward_gain[k, 4 + row, p] * link[column, k, p]
                forward_cov[row, column, p] -= explained
    for row in range(4):
        for column in range(4):
            for p in range(LANES):
                explained = 0.0
                for k in range(3):
                    explained += backward_gain[k, 3 + row, p] * link[k, column, p]
                backward_cov[row, column, p] -= explained


@inlined
def _advance(
    forward: Floats, backward: Floats, forward_gain: Floats, backward_gain: Floats, lag: int
) -> None:
    """One lattice step on every remaining column: nearly all of the work is here."""
    for column in range(3 * (lag + 2), len(forward)):
        f = np.uint64(column)
        b = np.uint64(column - 3 * (lag + 1))
        for p in range(LANES):
            old_f = (forward[f, 0, p], forward[f, 1, p], forward[f, 2, p])
            old_b = (backward[b, 0, p], backward[b, 1, p], backward[b, 2, p], backward[b, 3, p])
            for row in range(3):
                value = old_f[row]
                for k in range(4):
                    value -= forward_gain[k, 4 + row, p] * old_b[k]
                forward[f, row, p] = value
            for row in range(4):
                value = old_b[row]
                for k in range(3):
                    value -= backward_gain[k, 3 + row, p] * old_f[k]
                backward[b, row, p] = value
