"""The generalized cross-correlation distance of Alonso and Peña, for every pair of series.

    d_k(x, y) = (det R_xy / (det R_x det R_y)) ^ (1 / (k + 1))

R holds the correlations between the k + 1 shifted windows of a series, or of both. The distance
is 0 when one series is a linear function of the other within k days, and near 1 when unrelated.
"""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.gcc.cross_products import CrossProducts
from core.gcc.kernel import AUTO, LANES, determinant_steps
from core.gcc.limits import check_lag, check_series_count
from core.gcc.orthogonal import log_determinants
from core.gcc.transform import is_constant, zscores
from core.runtime.progress import progress

# A pivot is the sum of squares that the other windows leave unexplained; these are shares of it.
ROUNDING = 1e-14
DUPLICATE = 1e-13
TOLERANCE = 1e-10


def gcc_distances(series: Floats, lags: Sequence[int]) -> Floats:
    """Return a condensed distance matrix, in SciPy's order, for each of `lags`.

    `series` is (days, series). The cost follows the longest lag: shorter ones come with it.
    Beyond the result, memory holds only the series' spectra and one tile of pairs.
    """
    _check(series, lags)
    count = series.shape[1]
    tiles = _Tiles(zscores(series), max(lags))
    distances = np.empty((len(lags), count * (count - 1) // 2))
    wanted = list(lags)
    for top in range(0, count, LANES):
        progress("Comparing every pair of series", 1 - (1 - top / count) ** 2)
        shifted = tiles.products.shifted(slice(top, top + LANES))
        for left in range(top, count, LANES):
            _place(distances, tiles.distances(shifted, top, left)[wanted], top, left, count)
    return distances


def _check(series: Floats, lags: Sequence[int]) -> None:
    check_series_count(series.shape[1])
    for lag in lags:
        check_lag(lag, len(series))
    if not np.isfinite(series).all():
        raise InputError("The series have missing values.", "Fill or drop those days.")
    if (constant := np.flatnonzero(is_constant(series))).size:
        raise InputError(f"Column {constant[0]} is constant.", "Leave it out.")


class _Tiles:
    """Distances between two blocks of LANES series, at every lag up to `max_lag`."""

    def __init__(self, scores: Floats, max_lag: int) -> None:
        self.days, self.count = scores.shape
        self.max_lag = max_lag
        self.scores = np.pad(scores, ((0, 0), (0, -self.count % LANES)))
        self.products = CrossProducts(self.scores, max_lag)
        self.terms = _series_terms(self.scores, max_lag)
        self.lags = np.arange(max_lag + 1)[:, None, None]
        self.log_rows = np.log(self.days - self.lags)
        self.own = np.hstack([self._own(left) for left in range(0, self.count, LANES)])

    def distances(self, shifted: Floats, top: int, left: int) -> Floats:
        """Return (lags, LANES, LANES); only real pairs above the diagonal mean anything."""
        rows = slice(top, top + LANES)
        columns = slice(left, left + LANES)
        cross = self.products.tile(shifted, columns)
        tile, weakest = self._recurse(self.terms[..., rows].copy(), columns, cross)
        with np.errstate(all="ignore"):
            tile -= self.own[:, rows, None]
            tile -= self.own[:, None, columns]
            tile /= self.lags + 1
            np.exp(tile, out=tile)
            trusted = (ROUNDING * self.days / TOLERANCE * tile <= weakest).all(axis=0)
        duplicate = weakest[0] < DUPLICATE * self.days
        tile[:, duplicate] = 0
        for i, j in np.argwhere(~trusted & ~duplicate):
            if top + i < left + j < self.count:
                tile[:, i, j] = self._careful(top + i, left + j)
        return tile

    def _recurse(self, x_terms: Floats, columns: slice, cross: Floats) -> tuple[Floats, Floats]:
        """Return log det S_xy and the smallest pivot, at each lag."""
        steps, weakest = determinant_steps(x_terms, self.terms[..., columns].copy(), cross, self.days)
        with np.errstate(all="ignore"):
            np.log(steps, out=steps)
            for lag in range(self.max_lag):
                steps[lag + 1] += steps[lag]
        steps -= self.log_rows
        return steps, weakest

    def _own(self, left: int) -> Floats:
        """Return log det S_y of a block, by pairing it with a series that correlates with nothing."""
        unrelated = np.zeros((3, self.max_lag + 1, 1))
        unrelated[AUTO, 0] = self.days
        cross = np.zeros((2 * self.max_lag + 1, 1, LANES))
        joint, weakest = self._recurse(unrelated, slice(left, left + LANES), cross)
        own: Floats = (joint - (self.lags + 1) * np.log(self.days))[:, 0]
        trusted = (weakest[:, 0] >= ROUNDING * self.days / TOLERANCE).all(axis=0)
        for j in np.flatnonzero(~trusted[: self.count - left]):
            own[:, j] = log_determinants(self.scores[:, [left + j]], self.max_lag)
            if np.isinf(own[-1, j]):
                raise InputError(
                    f"Column {left + j} repeats itself exactly, so it has no distance at lag "
                    f"{np.isinf(own[:, j]).argmax()} or beyond.",
                    "Leave it out, or choose a shorter lag.",
                )
        return own

    def _careful(self, i: int, j: int) -> Floats:
        """Redo a nearly singular pair from the days themselves, which loses half as many digits."""
        progress("Rechecking series that nearly repeat each other", i / self.count)
        joint = log_determinants(self.scores[:, [i, j]], self.max_lag)
        distance: Floats = np.exp((joint - self.own[:, i] - self.own[:, j]) / (self.lags.ravel() + 1))
        return distance


def _series_terms(scores: Floats, max_lag: int) -> Floats:
    """Return the kernel's AUTO, HEAD_SUM and VALUE rows for each series."""
    days = len(scores)
    auto = [np.einsum("ti,ti->i", scores[h:], scores[: days - h]) for h in range(max_lag + 1)]
    head_sum = [-scores[days - h :].sum(axis=0) for h in range(max_lag + 1)]
    return np.array([auto, head_sum, scores[: max_lag + 1]])


def _place(distances: Floats, tile: Floats, top: int, left: int, count: int) -> None:
    """Copy the part of a tile that lies above the diagonal into the condensed matrices."""
    stop = min(left + LANES, count)
    for i in range(top, min(top + LANES, stop - 1)):
        first = max(left, i + 1)
        start = i * count - i * (i + 1) // 2 + first - i - 1
        distances[:, start : start + stop - first] = tile[:, i - top, first - left : stop - left]
