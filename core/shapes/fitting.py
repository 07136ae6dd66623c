"""From profiles to clusterings: fit on the sample, label every day, then measure, colour and name."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from core import meters
from core.arrays import Floats
from core.errors import InputError
from core.runtime.progress import progress
from core.shapes import alignment, naming, validation
from core.shapes.algorithms import ALGORITHMS, Model, bisecting, label_all, most_clusters
from core.shapes.alignment import Identities, Identity
from core.shapes.arrays import Counts, Labels, Points, crosstab, distances
from core.shapes.habits import NEARLY_FLAT
from core.shapes.metadata import Categories
from core.shapes.profiles import Profiles
from core.shapes.results import NOISE_NAME, NONE, Cluster, Clustering, Clusterings
from core.shapes.standouts import Standout, standouts
from core.shapes.validation import Spread

WEEKS = 52
QUARTILE_DAYS = 30_000
SILHOUETTE_DAYS = 2_500
ALL_BUT_A_FEW = 0.8


class Study:
    """One selection's profiles, and the work that all algorithms share."""

    def __init__(self, profiles: Profiles) -> None:
        self.profiles = profiles
        self._categories = Categories(profiles.buildings)
        self.largest = most_clusters(profiles.sample)
        if self.largest < 2:
            raise InputError(
                "Clustering needs days of at least two shapes, and there is only one",
                "Import more days, or remove a filter",
            )

    def clusterings(self, name: str) -> Clusterings:
        algorithm = ALGORITHMS[name]
        points = self.profiles.points

        def report(step: str, done: float) -> None:
            progress(
                f"{algorithm.title}: {step}",
                0.3 + 0.7 * (list(ALGORITHMS).index(name) + done) / len(ALGORITHMS),
            )

        # The products are too small to gain from threads, and one thread adds in the same order every time.
        with threadpool_limits(1, "blas"):
            report("finding the shapes", 0)
            model = algorithm.fit(self.profiles.sample, self.largest)
            labels = label_all(model, points, lambda done: report("labelling every day", 0.3 + 0.3 * done))
            report("measuring", 0.6)
            found = []
            previous = Identities()
            for solution, spread in enumerate(validation.spreads(points, labels, model.sizes)):
                report("measuring", 0.8 + 0.2 * solution / len(labels))
                identities = self._identify(spread, algorithm.leaves_noise, previous)
                previous = {one.colour: one for one in identities.values() if one.colour != NONE}
                found.append(self._summarise(name, model, solution, labels[solution], spread, identities))
        suggested, reason = _best_radius(found) if algorithm.leaves_noise else _best_k(found)
        return Clusterings({one.setting: one for one in found}, suggested, reason, self._standouts)

    def _identify(self, spread: Spread, noisy: bool, previous: Identities) -> dict[int, Identity]:
        """By the model's label, in order of colour. Empty clusters are left out."""
        k = len(spread.days) - noisy
        used = np.flatnonzero(spread.days[:k])
        colours = min(max(k, 3), self.largest) if noisy else k
        found = alignment.identify(spread.centroids[used], colours, [previous, self._reference[colours]])
        identities = dict(sorted(zip(used.tolist(), found, strict=True), key=lambda pair: pair[1].colour))
        if noisy and spread.days[k]:
            identities[k] = Identity(NONE, NOISE_NAME, spread.centroids[k], spread.centroids[k])
        return identities

    def _summarise(
        self,
        name: str,
        model: Model,
        solution: int,
        labels: Labels,
        spread: Spread,
        identities: dict[int, Identity],
    ) -> Clustering:
        profiles = self.profiles
        order = np.array(list(identities))
        size = len(spread.days)
        positions = np.full(size, len(order), np.uint8)
        positions[order] = np.arange(len(order))
        sampled = positions[labels[profiles.sample_rows]]
        clusters = _clusters(list(identities.values()), spread.days[order], profiles, sampled)
        k = sum(cluster.colour != NONE for cluster in clusters)
        metrics = validation.measures(spread[order[:k]])
        metrics["silhouette"] = validation.silhouette(self._distances, sampled[:SILHOUETTE_DAYS], k)
        kinds = len(meters.DAY_TYPES)
        calendar = crosstab(self._calendar, labels, (WEEKS * kinds, size))[:, order].reshape(WEEKS, kinds, -1)
        return Clustering(
            algorithm=name,
            setting=ALGORITHMS[name].settings[solution],
            clusters=clusters,
            metrics=metrics,
            census=profiles.census,
            period=profiles.period,
            by_building=crosstab(profiles.building, labels, (len(profiles.buildings), size))[:, order],
            by_day_type=calendar.sum(axis=0),
            by_week=calendar.sum(axis=1),
            metadata=profiles.buildings,
            categories=self._categories,
            sample_labels=sampled,
            model=model,
            solution=solution,
            positions=positions,
        )

    @cached_property
    def _standouts(self) -> tuple[Standout, ...]:
        return standouts(self.profiles.buildings, self.profiles.habits)

    @cached_property
    def _reference(self) -> dict[int, Identities]:
        return alignment.reference(bisecting.fit(self.profiles.sample, self.largest).solutions)

    @cached_property
    def _distances(self) -> Points:
        return distances(self.profiles.sample[:SILHOUETTE_DAYS])

    @cached_property
    def _calendar(self) -> NDArray[np.int16]:
        """Each day's week of the year and day type, as one number."""
        date = self.profiles.date
        dates = np.arange(date.min(), date.max() + 1).astype("datetime64[D]")
        week = np.minimum((meters.day_of_year(dates) - 1) // 7, WEEKS - 1).astype(np.int16)
        return week[date - date.min()] * len(meters.DAY_TYPES) + self.profiles.day_type


def line_widths(days: Counts) -> Floats:
    """The paper's rule: 2.5 plus the z-score of the cluster's size, kept between 1 and 8."""
    return np.clip(2.5 + (days - days.mean()) / (days.std() or 1), 1, 8)


def _clusters(
    identities: list[Identity], days: Counts, profiles: Profiles, labels: Labels
) -> tuple[Cluster, ...]:
    clusters: list[Cluster] = []
    for place, (one, count, width) in enumerate(zip(identities, days, line_widths(days), strict=True)):
        rows = np.flatnonzero(labels == place)[: QUARTILE_DAYS // len(days)]
        quartiles = _quartiles(profiles.sample[rows]) if len(rows) else np.tile(one.shape, (3, 1))
        swings = np.ptp(one.shape) * profiles.spread[profiles.sample_rows[rows]].astype(float)
        name = _name(one, swings, [cluster.name for cluster in clusters])
        share = float(count / days.sum())
        clusters.append(Cluster(name, one.colour, int(count), share, one.shape, quartiles, float(width)))
    return tuple(clusters)


def _name(identity: Identity, swings: Floats, taken: list[str]) -> str:
    """Z-scores stretch the faintest ripple into a peak, so the days' real swings decide whether it is one."""
    flat = int(np.count_nonzero(swings < NEARLY_FLAT))
    if identity.colour == NONE or flat <= len(swings) / 2:
        return identity.name
    names = naming.flat_variants(identity.shape, mixed=flat < ALL_BUT_A_FEW * len(swings))
    return next(name for name in names if name not in taken)


def _quartiles(members: Points) -> Floats:
    # NumPy selects much faster from rows that its vectorised sort has been over.
    return np.quantile(np.sort(members.T.copy()), [0.25, 0.5, 0.75], axis=1).astype(np.float64)


def _best_k(found: list[Clustering]) -> tuple[float, str]:
    return validation.elbow([one.metrics["r_squared"] or 0.0 for one in found])


def _best_radius(found: list[Clustering]) -> tuple[float, str]:
    """The radius whose clusters hold the largest sum of squares between them."""
    best = max(reversed(found), key=lambda one: one.metrics["separation"] or 0.0)
    shapes = [cluster.share for cluster in best.clusters if cluster.colour != NONE]
    if len(shapes) < 2:
        return best.setting, "No radius parts these days into separate dense groups."
    held = f"{len(shapes)} shapes hold {sum(shapes):.0%} of them"
    return best.setting, f"A radius of {best.setting:g} separates the days best: {held}."
