"""Do shape groups or use types make better peers? A test on days that the groups never saw.

K-means and each building's dominant cluster come from the even weeks. Each day of the odd weeks is then
predicted by the mean even-week profile of the other buildings in its group.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from core.arrays import Floats, Mask
from core.runtime.progress import progress
from core.shapes.algorithms import kmeans, label_all, most_clusters
from core.shapes.arrays import HOURS, Counts, crosstab
from core.shapes.profiles import Profiles, draw
from core.shapes.results import dominant

A_MONDAY = int(np.datetime64("2010-01-04").astype(int))
FEWEST_BUILDINGS = 8
BOOTSTRAP_DRAWS = 1_000


@dataclass(frozen=True)
class Contest:
    """The share of variance that each kind of peer explains, beyond the mean of all other buildings."""

    buildings: int
    shape_groups: float
    use_types: float
    lead: tuple[float, float]  # the 95% interval of shape groups minus use types, by resampling buildings

    @property
    def winner(self) -> str | None:
        """ "shape groups" or "use types", or None when the interval spans zero."""
        return "shape groups" if self.lead[0] > 0 else "use types" if self.lead[1] < 0 else None


@dataclass(frozen=True)
class PeerTest:
    """A contest is None when fewer than `FEWEST_BUILDINGS` can take part."""

    daily_shape: Contest | None
    log_eui: Contest | None


def peer_tests(profiles: Profiles) -> dict[int, PeerTest]:
    """The test at each k that the even weeks allow."""
    progress("Testing the peer groups", 0.4)
    even = (profiles.date - A_MONDAY) // 7 % 2 == 0
    (seen, seen_sums) = _totals(profiles, even)
    (held, held_sums) = _totals(profiles, ~even)
    tested = (seen > 0) & (held > 0)
    if tested.sum() < FEWEST_BUILDINGS:
        return {}
    uses = pd.factorize(profiles.buildings["use"])[0]
    eui = profiles.buildings["eui"].to_numpy()
    rated = eui > 0

    def shape_errors(groups: Counts) -> Floats:
        # Each day's squares sum to 24, so a building's error follows from the sum of its days.
        guess = _mean_of_others(groups[tested], seen_sums[tested], seen[tested])
        return held[tested] * (HOURS + np.square(guess).sum(axis=1)) - 2 * (guess * held_sums[tested]).sum(
            axis=1
        )

    def eui_errors(groups: Counts) -> Floats:
        logs = np.log(eui[rated])[:, None]
        return np.square(logs - _mean_of_others(groups[rated], logs, np.ones(len(logs), np.int64)))[:, 0]

    tests = {}
    for k, groups in _shape_groups(profiles, even, seen).items():
        progress("Testing the peer groups", 0.7 + 0.03 * k)
        rivals = np.zeros_like(uses), groups, uses
        by_eui = _contest(*map(eui_errors, rivals)) if rated.sum() >= FEWEST_BUILDINGS else None
        tests[k] = PeerTest(_contest(*map(shape_errors, rivals)), by_eui)
    return tests


def _shape_groups(profiles: Profiles, even: Mask, seen: Counts) -> dict[int, Counts]:
    """For each k, the buildings' groups; those without a dominant cluster form one."""
    sample = profiles.points[np.flatnonzero(even)[draw(int(seen.sum()))]]
    if (largest := most_clusters(sample)) < 2:
        return {}
    with threadpool_limits(1, "blas"):
        model = kmeans.fit(sample, largest)
        labels = label_all(model, profiles.points)
    building = profiles.building[even]
    return {
        k: dominant(crosstab(building, row[even], (len(seen), k)), seen) + 1
        for k, row in zip(model.sizes, labels, strict=True)
    }


def _totals(profiles: Profiles, chosen: Mask) -> tuple[Counts, Floats]:
    """Per building, the number and the sum of its chosen days."""
    ends = profiles.buildings["days"].to_numpy().cumsum()[:-1]
    parts = list(zip(np.split(chosen, ends), np.split(profiles.points, ends), strict=True))
    return np.array([rows.sum() for rows, _ in parts]), np.array([rows @ days for rows, days in parts], float)


def _mean_of_others(groups: Counts, sums: Floats, weights: Counts) -> Floats:
    """The mean of each building's group without itself; of all the others, where it is alone."""
    group_sums = np.zeros((groups.max() + 1, sums.shape[1]))
    np.add.at(group_sums, groups, sums)
    group_weights = np.bincount(groups, weights)[groups]
    alone = group_weights == weights
    total = np.where(alone[:, None], sums.sum(axis=0), group_sums[groups])
    return (total - sums) / (np.where(alone, weights.sum(), group_weights) - weights)[:, None]


def _contest(baseline: Floats, by_shape: Floats, by_use: Floats) -> Contest | None:
    """From each building's squared error under the three kinds of peer."""
    if np.count_nonzero(baseline > 1e-6) < FEWEST_BUILDINGS:
        return None
    rng = np.random.default_rng(0)
    gain = by_use - by_shape
    draws = (rng.integers(len(gain), size=len(gain)) for _ in range(BOOTSTRAP_DRAWS))
    low, high = np.quantile([gain[rows].sum() / baseline[rows].sum() for rows in draws], [0.025, 0.975])
    shape_groups, use_types = (float(1 - errors.sum() / baseline.sum()) for errors in (by_shape, by_use))
    return Contest(len(baseline), shape_groups, use_types, (float(low), float(high)))
