"""Load shapes: the paper's 27 fits against scikit-learn, then the paper's size and ten times that.

`python -m benchmarks.shapes [fits] [paper] [tenfold]` runs the parts named, or all of them.
The last writes 5 GB to a temporary folder.
"""

import sys
from collections.abc import Iterator
from math import ceil

import numpy as np
import pandas as pd

from benchmarks import harness
from core import shapes, store
from core.demo.meters import simulate
from core.shapes.algorithms import label_all
from core.shapes.analysis import every_algorithm
from core.shapes.arrays import Points
from core.shapes.profiles import draw, read_profiles
from core.store import Series

PAPER_PROFILES = 2_400_000


def fits() -> None:
    harness.import_public_buildings()
    points = read_profiles(store.dataset("public"), shapes.EVERYTHING).points
    ours = harness.seconds(lambda: our_fits(points), repeats=3)
    theirs = harness.seconds(lambda: default_fits(points.astype(np.float64)))
    harness.speedup(f"27 fits of {len(points):,} profiles, with labels", ours, "scikit-learn", theirs, 40)


def our_fits(points: Points) -> None:
    sample = points[draw(len(points))]
    for name in ("kmeans", "bisecting", "gmm"):
        label_all(shapes.ALGORITHMS[name].fit(sample, shapes.K_RANGE[-1]), points)


def default_fits(points: np.ndarray) -> None:
    from sklearn.cluster import BisectingKMeans, KMeans
    from sklearn.mixture import GaussianMixture

    for estimator in (KMeans, BisectingKMeans, GaussianMixture):
        for k in shapes.K_RANGE:
            estimator(k, random_state=0).fit_predict(points)


def at_scale(times: int, gigabytes: float) -> None:
    """From the store to every figure of all five algorithms. Time may grow with the size, and no faster."""
    what = f"All five algorithms on {write_portfolio(times * PAPER_PROFILES):,} profiles"
    taken, peak = harness.in_fresh_process(analyse)
    harness.limit(what, taken, "s", 20 * times)
    harness.limit(f"{what}, peak memory", peak, "GB", gigabytes)


def analyse() -> None:
    list(every_algorithm(store.dataset("large"), shapes.EVERYTHING))


def write_portfolio(at_least: int) -> int:
    """Copies of the demo's buildings, each with noise of its own so that no day repeats; how many days."""
    with store.edit("seed", "meters", "Simulated") as draft:
        simulate(draft)
    seed = store.dataset("seed")
    rng = np.random.default_rng(0)
    census = read_profiles(seed, shapes.EVERYTHING).census
    originals = dict(seed.iter_series("readings"))
    table = seed.frame("buildings")
    copies = range(ceil(at_least / census.complete))

    def readings() -> Iterator[tuple[str, Series]]:
        for copy in copies:
            for building, series in originals.items():
                noise = rng.uniform(0.9, 1.1, len(series))
                yield f"{copy:03} {building}", Series(series.start, series.seconds, series.value * noise)

    with store.edit("large", "meters", "Simulated") as draft:
        draft.add_series("readings", readings())
        draft.put_frame("buildings", pd.concat(table.assign(id=f"{n:03} " + table["id"]) for n in copies))
    return len(copies) * census.complete


PARTS = {
    "fits": fits,
    "paper": lambda: at_scale(1, gigabytes=2),
    "tenfold": lambda: at_scale(10, gigabytes=6),
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        with harness.scratch_workspace():
            PARTS[part]()
