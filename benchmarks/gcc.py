"""GCC distances against the thesis's loop and batched NumPy: `python -m benchmarks.gcc [--full]`.

The loop does the same work for every pair, so it is timed on a sample and scaled; --full runs every pair.
The page's sliders are timed by `benchmarks.pages`.
"""

import shutil
import sys
from math import comb

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.spatial.distance import pdist

from benchmarks import harness
from core import store
from core.gcc import Selection, results
from core.gcc.autoregression import bic_orders
from core.gcc.distance import gcc_distances
from core.gcc.stationarity import dickey_fuller
from core.gcc.transform import difference, zscores

SERIES = 576
DAYS = 1786
LAG = 37
SAMPLE = 120


def simulated_scores() -> np.ndarray:
    """A panel of the thesis's size, which the public files do not fill."""
    rng = np.random.default_rng(0)
    levels = rng.normal(size=(DAYS + 8, 12)) @ rng.normal(size=(12, SERIES)) + rng.normal(
        size=(DAYS + 8, SERIES)
    )
    return zscores(difference(levels.cumsum(axis=0), (1, 7)))


def pair_by_pair(scores: np.ndarray) -> np.ndarray:
    """The thesis's method: three correlation matrices and three determinants for each pair."""

    def distance(x: np.ndarray, y: np.ndarray) -> float:
        a, b = (np.array(sliding_window_view(series, len(series) - LAG)) for series in (x, y))
        joint, first, second = (np.linalg.det(np.corrcoef(rows)) for rows in (np.concatenate([a, b]), a, b))
        return (joint / first / second) ** (1 / (LAG + 1))

    return pdist(np.ascontiguousarray(scores.T), distance)


def batched(scores: np.ndarray) -> np.ndarray:
    """Whiten each series' windows once; then one matrix product and one batch of determinants per series."""
    windows = sliding_window_view(scores.T, LAG + 1, axis=1)
    bases = np.linalg.qr(windows - windows.mean(axis=1, keepdims=True)).Q.transpose(0, 2, 1).copy()
    rows = []
    for i in range(len(bases) - 1):
        cosines = (bases[i + 1 :].reshape(-1, bases.shape[2]) @ bases[i].T).reshape(-1, LAG + 1, LAG + 1)
        rows.append(np.linalg.slogdet(np.eye(LAG + 1) - cosines @ cosines.transpose(0, 2, 1)).logabsdet)
    return np.exp(np.concatenate(rows) / (LAG + 1))


def every_lag() -> np.ndarray:
    return gcc_distances(simulated_scores(), range(41))


def loop_seconds(scores: np.ndarray, sample: int) -> float:
    return (
        harness.seconds(lambda: pair_by_pair(scores[:, :sample])) * comb(scores.shape[1], 2) / comb(sample, 2)
    )


def distances(sample: int) -> None:
    scores = simulated_scores()
    for peer in (pair_by_pair, batched):
        np.testing.assert_allclose(gcc_distances(scores[:, :12], [LAG])[0], peer(scores[:, :12]), atol=1e-9)
    ours = harness.seconds(lambda: gcc_distances(scores, range(41)), repeats=5)
    what = f"All 41 lags, {SERIES} × {DAYS:,}"
    harness.speedup(what, ours, "the thesis's loop at one lag", loop_seconds(scores, sample), 100)
    harness.speedup(what, ours, "batched NumPy at one lag", harness.seconds(lambda: batched(scores)), 10)
    harness.limit(f"{what}: peak memory", harness.in_fresh_process(every_lag)[1], "GB", 1)


def lag_choice_and_stationarity() -> None:
    from statsmodels.tsa.ar_model import ar_select_order
    from statsmodels.tsa.stattools import adfuller

    scores = simulated_scores()[:, :48]
    ours = harness.seconds(lambda: bic_orders(scores, 40), repeats=5)
    theirs = harness.seconds(lambda: [ar_select_order(series, 40) for series in scores.T])
    harness.speedup("BIC orders, 48 series", ours, "ar_select_order", theirs, 2)
    ours = harness.seconds(lambda: dickey_fuller(scores), repeats=5)
    theirs = harness.seconds(lambda: [adfuller(series, result_object=True) for series in scores.T])
    harness.speedup("Dickey-Fuller, 48 series", ours, "adfuller's own search", theirs, 2)


def cold_command(sample: int) -> None:
    """Cold means a new process and no cached result; the compiled kernel is on disk."""
    with harness.scratch_workspace() as home:
        archive = harness.SHARED_DATA / "regions" / "eco2mix_regional_raw.zip"
        harness.wattloom("import", "regions", archive, "--name", "france")
        times = []
        for _ in range(3):
            shutil.rmtree(home / "cache", ignore_errors=True)
            times.append(harness.wattloom("gcc", "france", "--lag", LAG, "--json"))
        loop = loop_seconds(results.panel(store.dataset("france"), Selection()).scores, sample)
    harness.speedup("Cold `wattloom gcc`, panel A", float(np.median(times)), "the thesis's loop", loop, 20)


def main() -> None:
    sample = SERIES if "--full" in sys.argv else SAMPLE
    distances(sample)
    lag_choice_and_stationarity()
    cold_command(sample)


if __name__ == "__main__":
    main()
