"""Gaussian mixtures with full covariance, by expectation-maximisation, for every k at once.

A Gaussian's log-density is linear in a day's quadratic features (1, y, y·yᵀ), and its estimate is
their weighted mean. So each half of a step is one matrix product, shared by all the mixtures.
Z-scored days sum to zero, and `y` is a day in the 23 dimensions that remain.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.shapes.algorithms import bisecting, kmeans
from core.shapes.arrays import HOURS, Labels, Points, best_row, blocks, membership, spans

DIMENSIONS = HOURS - 1
BASIS = np.linalg.svd(np.ones((1, HOURS)))[2][1:].astype(np.float32)
ROWS, COLUMNS = np.triu_indices(DIMENSIONS)
FEATURES = 1 + DIMENSIONS + len(ROWS)
FEATURE_BLOCK = 1024
# Added to every variance: it keeps a cluster of repeated days within reach of float32.
VARIANCE_FLOOR = 1e-4
# scikit-learn's `reg_covar`, which is its variance along the direction that no day uses.
UNUSED_VARIANCE = 1e-6
# (steps, days per step). Many noisy steps find the optimum, and a few exact ones settle in it.
SEARCH = ((30, 5_000), (2, 20_000))
POLISH = ((10, 20_000), (2, 120_000))


@dataclass(frozen=True)
class Mixtures:
    sizes: list[int]
    coefficients: Points  # component x feature: the log of weight times density

    def label(self, points: Points) -> Labels:
        scores = self._scores(points)
        return np.array([best_row(scores[span]) for span in spans(self.sizes)])

    def log_likelihood(self, points: Points) -> Floats:
        """Per mixture, the mean in nats per day, on the scale of scikit-learn's `score`."""
        totals = np.zeros(len(self.sizes))
        for block in blocks(len(points)):
            scores = self._scores(points[block])
            totals += [_normalise(scores[span]).sum() for span in spans(self.sizes)]
        return totals / len(points) - float(np.log(2 * np.pi * UNUSED_VARIANCE)) / 2

    def _scores(self, points: Points) -> Points:
        parts = blocks(len(points), FEATURE_BLOCK)
        return np.hstack([self.coefficients @ _features(points[part]) for part in parts])


def fit(sample: Points, largest: int) -> Mixtures:
    """Mixtures of 2 to `largest` components, each the likelier of two starts. `sample` is in random order.

    sample: z-scored days x 24 hours. Fitted by expectation maximisation, with full covariances.
    """
    few = sample[: kmeans.SEARCH_DAYS]
    starts = kmeans.NearestCentre(kmeans.search(few, largest) + bisecting.fit(few, largest).solutions)
    moments = membership(starts.label(few), starts.sizes) @ _features(few).T / len(few)
    rivals = _improve(Mixtures(starts.sizes, _maximise(moments.astype(np.float64))), sample, SEARCH)
    likelihood = rivals.log_likelihood(sample[-3 * kmeans.SEARCH_DAYS :]).reshape(2, -1)
    winners = np.arange(largest - 1) + likelihood.argmax(axis=0) * (largest - 1)
    kept = np.vstack([rivals.coefficients[spans(rivals.sizes)[winner]] for winner in winners])
    return _improve(Mixtures(list(range(2, largest + 1)), kept), sample, POLISH)


def _improve(mixtures: Mixtures, sample: Points, schedule: tuple[tuple[int, int], ...]) -> Mixtures:
    """Each step sees the next days of the sample, so that no small batch is overfitted."""
    coefficients = mixtures.coefficients
    position = 0
    for steps, days in schedule:
        for _ in range(steps):
            rows = np.arange(position, position + min(days, len(sample)))
            position += len(rows)
            batch = sample.take(rows, axis=0, mode="wrap")
            coefficients = _maximise(_expect(batch, coefficients, mixtures.sizes))
    return Mixtures(mixtures.sizes, coefficients)


def _features(points: Points) -> Points:
    """Feature x day: 1, y, and the upper triangle of y·yᵀ."""
    features = np.empty((FEATURES, len(points)), np.float32)
    features[0] = 1
    y = np.matmul(BASIS, points.T, out=features[1:HOURS])
    row = HOURS
    for i in range(DIMENSIONS):
        np.multiply(y[i], y[i:], out=features[row : row + DIMENSIONS - i])
        row += DIMENSIONS - i
    return features


def _expect(points: Points, coefficients: Points, sizes: list[int]) -> Floats:
    """Component x feature means, each day weighted by its probability under the component."""
    moments = np.zeros(coefficients.shape)
    parts = spans(sizes)
    for block in blocks(len(points), FEATURE_BLOCK):
        features = _features(points[block])
        scores = coefficients @ features
        for part in parts:
            _normalise(scores[part])
        moments += scores @ features.T
    return moments / len(points)


def _normalise(scores: Points) -> Points:
    """Turn log-scores into probabilities in place, and return each day's log-likelihood."""
    peak = scores.max(axis=0)
    scores -= peak
    # Smaller probabilities would be denormal numbers, which are very slow to multiply.
    np.exp(np.maximum(scores, -40, out=scores), out=scores)
    total = scores.sum(axis=0)
    scores /= total
    likelihood: Points = peak + np.log(total)
    return likelihood


def _maximise(moments: Floats) -> Points:
    """The coefficients of the Gaussians that have these moments."""
    weight = np.maximum(moments[:, :1], 1e-30)
    mean = moments[:, 1:HOURS] / weight
    covariance = np.empty((len(moments), DIMENSIONS, DIMENSIONS))
    covariance[:, ROWS, COLUMNS] = covariance[:, COLUMNS, ROWS] = moments[:, HOURS:] / weight
    covariance += VARIANCE_FLOOR * np.eye(DIMENSIONS) - mean[:, :, None] * mean[:, None, :]
    precision = np.linalg.inv(covariance)
    linear = np.einsum("kij,kj->ki", precision, mean)
    volume = np.linalg.slogdet(2 * np.pi * covariance).logabsdet
    constant = np.log(weight[:, 0]) - (volume + np.einsum("ki,ki->k", linear, mean)) / 2
    quadratic = precision[:, ROWS, COLUMNS] * np.where(ROWS == COLUMNS, -0.5, -1.0)
    return np.column_stack([constant, linear, quadratic]).astype(np.float32)
