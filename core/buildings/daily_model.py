"""Daily energy from weather, day type and time of year.

A weather signature for working days and another for rest days give the bulk. A Gaussian process
on what they leave adds what a calendar explains: terms and seasons, weekdays and holidays.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Mask
from core.buildings.history import DAYS_IN_YEAR, History
from core.buildings.signature import Signature, fit_signature

# Prior variances, relative to a day's noise, and memories in days. docs/methods/savings.md says
# how they were chosen.
SEASON_VARIANCE = 16.0
SEASON_DAYS = 30.0
TERM_VARIANCE = 2.0
TERM_DAYS = 15.0
WEEKDAY_VARIANCE = 1.2
SIGNATURE_VARIANCE = 4.8
HOLIDAY_VARIANCE = 8.0
HOLIDAY_NOISE = 4.0
FADE = 0.6
BILL_FOLDS = 12

Predictor = Callable[[History, Mask, History, Mask], Floats]


@dataclass(frozen=True)
class Signatures:
    """A weather signature for each of the two day types."""

    working: Signature
    resting: Signature

    @property
    def parameters(self) -> int:
        """A base for each distinct signature, and two more for each slope."""
        return sum(
            1 + 2 * bool(each.heating) + 2 * bool(each.cooling) for each in {self.working, self.resting}
        )

    def parts(self, temperature: Floats, rest: Mask) -> Floats:
        """Heating and cooling kWh of each day, as two rows."""
        return np.where(rest, self.resting.parts(temperature), self.working.parts(temperature))

    def predict(self, temperature: Floats, rest: Mask) -> Floats:
        """kWh of each day."""
        return np.where(rest, self.resting.predict(temperature), self.working.predict(temperature))


def fit_signatures(days: History, rest: Mask) -> Signatures:
    """Fit both day types on metered days. A type that never occurs borrows all days, and bills have one."""
    if days.mostly_billed:
        both = fit_signature(days.temperature, days.daily, days.reading)
        return Signatures(both, both)
    chosen = [kind if kind.any() else ~kind for kind in (~rest, rest)]
    return Signatures(*(fit_signature(days.temperature[k], days.daily[k]) for k in chosen))


def predict_from_weather(known: History, known_rest: Mask, days: History, rest: Mask) -> Floats:
    """kWh on `days` by the signatures alone."""
    return fit_signatures(known, known_rest).predict(days.temperature, rest)


def predict_daily(known: History, known_rest: Mask, days: History, rest: Mask) -> Floats:
    """kWh on `days`, whose readings are not used, learnt from the metered days `known` around them."""
    return _predict(known, known_rest, days, rest, fade=0.0, adjust_slopes=True)


def predict_next_year(known: History, known_rest: Mask, days: History, rest: Mask) -> Floats:
    """kWh on days of another year, whose readings are not used.

    Terms and breaks recur. What moved rest days too, beyond the weather, is as likely a drift that will
    not, so it fades; without weather it is the season. The slopes stay those of the whole year, because a
    building answers a mild winter more fully than a mild day.
    """
    fade = FADE / max(len(known) / DAYS_IN_YEAR, 1) if known.has_weather else 0.0
    expected = _predict(known, known_rest, days, rest, fade, adjust_slopes=False)
    return np.maximum(expected, min(known.daily.min(), 0))


def _predict(
    known: History, known_rest: Mask, days: History, rest: Mask, fade: float, adjust_slopes: bool
) -> Floats:
    signatures = fit_signatures(known, known_rest)
    expected = signatures.predict(days.temperature, rest)
    if known.mostly_billed:  # too few to teach more than the signature
        return expected
    adjusted = signatures if adjust_slopes else Signatures(Signature(0), Signature(0))
    basis = _linear_terms(adjusted, known, known_rest)
    weighted = SIGNATURE_VARIANCE * basis / ((basis**2).mean(axis=0) + 1e-9)

    def covariance(other: History, other_rest: Mask) -> Floats:
        shared = _linear_terms(adjusted, other, other_rest) @ weighted.T
        return np.asarray(shared + _seasons(other, other_rest, known, known_rest))

    residual = known.daily - signatures.predict(known.temperature, known_rest)
    noise = np.diag(np.where(_weekday_holiday(known), HOLIDAY_NOISE, 1))
    weights = np.linalg.solve(covariance(known, known_rest) + _weekdays(known, known) + noise, residual)
    expected += (covariance(days, rest) + _weekdays(days, known)) @ weights
    if fade:
        level, usual = (covariance(each, np.ones(len(each), bool)) @ weights for each in (days, known))
        expected -= fade * (level - usual.mean())
    return expected


@dataclass(frozen=True)
class Accuracy:
    """Errors as shares of mean daily energy; a positive NMBE means predictions that run low."""

    cv_rmse: float
    nmbe: float


def accuracy(actual: Floats, predicted: Floats) -> Accuracy:
    """CV(RMSE) and NMBE of held-out predictions, so with no allowance for fitted parameters."""
    error = actual - predicted
    mean = max(abs(actual.mean()), 1e-9)
    return Accuracy(float(np.sqrt(np.mean(error**2)) / mean), float(error.mean() / mean))


def held_out_accuracy(days: History, rest: Mask, predict: Predictor = predict_daily) -> Accuracy:
    """Predict every other week from the rest, and then the reverse; or each bill from the others."""
    if days.mostly_billed:
        folds = np.unique(days.reading, return_inverse=True)[1] % BILL_FOLDS
    else:
        folds = np.unique(days.day_number // 7, return_inverse=True)[1] % 2
    predicted = np.empty(len(days))
    for scored in np.equal.outer(np.unique(folds), folds):
        predicted[scored] = predict(days[~scored], rest[~scored], days[scored], rest[scored])
    return accuracy(days.daily, days.as_read(predicted))


def _linear_terms(signatures: Signatures, days: History, rest: Mask) -> Floats:
    """The signatures' own terms, so that the process can trade them against the season."""
    terms = np.vstack([np.ones(len(days)), signatures.parts(days.temperature, rest)])
    return np.vstack([terms * rest, terms * ~rest]).T


def _seasons(a: History, a_rest: Mask, b: History, b_rest: Mask) -> Floats:
    """Prior covariance of days near in the year: all of them, and working days more so."""
    lags = np.arange(DAYS_IN_YEAR)
    around_the_year = np.minimum(lags, DAYS_IN_YEAR - lags)
    lag = np.abs(np.subtract.outer(a.day_number % DAYS_IN_YEAR, b.day_number % DAYS_IN_YEAR))
    season = SEASON_VARIANCE * np.exp(-around_the_year / SEASON_DAYS)
    term = TERM_VARIANCE * np.exp(-around_the_year / TERM_DAYS)
    return np.asarray(season[lag] + term[lag] * np.outer(~a_rest, ~b_rest))


def _weekdays(a: History, b: History) -> Floats:
    """Prior covariance of days of one weekday, and of holidays."""
    holidays = np.outer(_weekday_holiday(a), _weekday_holiday(b))
    return np.asarray(WEEKDAY_VARIANCE * np.equal.outer(a.weekday, b.weekday) + HOLIDAY_VARIANCE * holidays)


def _weekday_holiday(days: History) -> Mask:
    return days.holiday & ~days.on_weekend
