"""How much of a meter's daily use follows the weather."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Dates, Floats, Mask
from core.buildings.signature import Signature, fit_signature
from core.usage.periods import years_later

YEAR = 365
FEWEST_DAYS = 180  # a year with fewer borrows the signature of the whole record
FEWEST_OF_A_KIND = 20


@dataclass(frozen=True)
class Climate:
    """Daily mean °C on some dates, and on the same dates of other years; NaN where unknown."""

    own: Floats
    next_year: Floats
    all_years: Floats  # year x date


@dataclass(frozen=True)
class Response:
    """kWh, or m³, on each date."""

    expected: Floats  # by weather and kind of day
    ahead: Floats  # what the next year's weather on this date would have added
    excess: Floats  # what this weather added over that of an average year


def climate_on(dates: Dates, known: Dates, celsius: Floats) -> Climate:
    """The climate on `dates`, from the daily means of the consecutive dates `known`."""

    def on(wanted: Dates) -> Floats:
        rows = (wanted - known[0]).astype(np.int64)
        return np.where((rows >= 0) & (rows < len(known)), celsius[rows.clip(0, len(known) - 1)], np.nan)

    reach = len(known) // YEAR + 1
    shifted = on(years_later(dates, np.arange(-reach, reach + 1)[:, None]))
    return Climate(shifted[reach], shifted[reach + 1], shifted)


def response(daily: Floats, rest: Mask, climate: Climate, felt: Floats) -> Response:
    """Fit a signature to each year of `daily` use, for working days and for rest days apart.

    daily: NaN on days that were not measured. felt: the temperature over the time that each day's
    figure was read over, which for a bill is the mean of its period.
    """
    known = np.isfinite(daily)
    found = np.zeros((3, len(daily)))
    if not known.any():
        return Response(*found)
    year = (np.flatnonzero(known)[-1] - np.arange(len(daily))).clip(0) // YEAR
    for number in range(year[0] + 1):
        own = known & (year == number)
        learnt = own if own.sum() >= FEWEST_DAYS else known
        for kind in (rest, ~rest):
            chosen = learnt & kind if (learnt & kind).sum() >= FEWEST_OF_A_KIND else learnt
            days = np.flatnonzero((year == number) & kind)
            found[:, days] = _applied(fit_signature(felt[chosen], daily[chosen]), climate, days)
    return Response(*found)


def _applied(signature: Signature, climate: Climate, days: np.ndarray) -> tuple[Floats, Floats, Floats]:
    if not (signature.heating or signature.cooling):
        return np.full(len(days), signature.base), np.zeros(len(days)), np.zeros(len(days))

    def use(celsius: Floats) -> Floats:
        return np.where(np.isnan(celsius), np.nan, signature.predict(celsius))

    own = use(climate.own[days])
    years = use(climate.all_years[:, days])
    seen = np.isfinite(years).sum(axis=0)
    normal = np.where(
        seen > 0, np.nansum(years, axis=0) / seen.clip(1), np.nanmean(years) if seen.any() else signature.base
    )
    expected = np.where(np.isnan(own), normal, own)
    return expected.clip(0), np.nan_to_num(use(climate.next_year[days]) - own), expected - normal
