"""Heating that the weather does not call for: on warm days, all summer, or more for the same cold."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, Mask
from core.buildings.earlier_years import EarlierYear, T, borne_out
from core.buildings.findings import BASE_LOAD, HEATING_SLOPE, WARM_WEATHER, Waste, shaped_like
from core.buildings.history import History
from core.buildings.robust import median, plateau, running_median
from core.buildings.wording import amount, day_text, days_text

COLD, MILD, WARM = 12.0, 14.0, 16.0  # daily means in °C
MIN_WARM_DAYS = 20
MIN_OF_A_TYPE = 5
MIN_RUNNING_DAYS = 3
RUNNING_OVER_LOW = 1.5
RUNNING_SHARE_OF_WINTER = 0.1
SUMMER_RISE = 0.3
SUMMER_SHARE_OF_WINTER = 0.03
MIN_COLD_DAYS = 40
NEIGHBOURS = 10  # days on either side, in order of temperature
WORSE_ALL_YEAR = 0.15
WORSE_FOR_A_SPELL = 0.3
MOST_DAYS = 0.7
ODD_DAY, MOST_ODD_DAYS = 0.5, 0.2  # a share of what is usual, and of the cold working days


def winter_kwh(days: History) -> float:
    """A cold day's energy: the 90th percentile."""
    return float(np.quantile(days.daily, 0.9))


def summer_kwh(days: History) -> float:
    """The median warm day's energy; NaN if there were too few."""
    warm = _warm(days)
    return float(median(days.daily[warm])) if warm.sum() >= MIN_WARM_DAYS else np.nan


def in_warm_weather(days: History) -> Waste | None:
    """Warm days that used far more than the lowest quarter of like days, when the heating was off."""
    warm = _warm(days)
    resting = days.day_off
    if warm.sum() < MIN_WARM_DAYS:
        return None
    excess = np.zeros(len(days))
    for like in (warm & resting, warm & ~resting):
        if like.sum() >= MIN_OF_A_TYPE:
            low = max(np.quantile(days.daily[like], 0.25), 0)
            least = RUNNING_OVER_LOW * low + RUNNING_SHARE_OF_WINTER * winter_kwh(days)
            running = like & (days.daily > least)
            excess[running] = days.daily[running] - median(days.daily[like & ~running]).clip(0)
    if (count := int((ran := excess > 0).sum())) < MIN_RUNNING_DAYS:
        return None
    used = days.daily[ran].mean()
    evidence = (
        f"Heating ran on {days_text(count, 'warm day')}, at {amount(used)} kWh a day; "
        f"on other warm days {amount(used - excess[ran].mean())} kWh was enough."
    )
    return Waste(WARM_WEATHER, shaped_like(days.kwh, excess), evidence)


def higher_in_summer(days: History, years: Sequence[EarlierYear]) -> Waste | None:
    """A summer base load above that of earlier summers, counted on the days that need no heating."""
    now = summer_kwh(days)
    summers = [(summer_kwh(year.days), year) for year in years]
    chosen = _in_most_years([(-then, (then, year)) for then, year in summers if not np.isnan(then)])
    if chosen is None:
        return None
    then, year = chosen
    if not now - then > SUMMER_RISE * then + SUMMER_SHARE_OF_WINTER * winter_kwh(days):
        return None
    evidence = f"It uses {amount(now)} kWh on a warm day, against {amount(then)} kWh in {year.name}."
    excess = np.clip(days.daily - then, 0, now - then) * (days.temperature >= MILD)
    return Waste(BASE_LOAD, shaped_like(days.kwh, excess), evidence)


def worse_slope(days: History, years: Sequence[EarlierYear]) -> Waste | None:
    """Cold days that take more than the same cold did in earlier years: all of them, or a long spell."""
    claims = [_against(days, year) for year in years]
    return _in_most_years([(waste.kwh.sum(), waste) for waste in claims if waste])


def _in_most_years(claims: Sequence[tuple[float, T]]) -> T | None:
    """Heating does not show whether a building was in use, so a quiet year or two must not set the mark."""
    return borne_out(claims, by_years=len(claims) // 2 + 1)


def _against(days: History, year: EarlierYear) -> Waste | None:
    """None where the year cannot be compared, as one with a long closure cannot."""
    then = year.days
    expected = _in_like_cold(days, year.days)
    cold = (days.temperature < COLD) & year.covered & (expected > 0)
    usual = _in_like_cold(then, then)
    working = ~then.day_off & (then.temperature < COLD) & (usual > 0)
    if min(cold.sum(), working.sum()) < MIN_COLD_DAYS // 2:
        return None
    then, of_usual = then[working], then.daily[working] / usual[working]
    if np.mean(np.abs(of_usual - 1) > ODD_DAY) > MOST_ODD_DAYS:
        return None
    spell = cold.copy()
    spell[cold] = plateau((days.daily - (1 + WORSE_FOR_A_SPELL / 2) * expected)[cold], 0)
    for worse, least in ((cold, WORSE_ALL_YEAR), (spell, WORSE_FOR_A_SPELL)):
        # The same cold takes more in February than in October, so a spell is held against its own season.
        season = of_usual[days[worse].covers_season_of(then, 7)]
        scale = max(float(median(season)), 1) if len(season) else 1
        if (more := _more_than(days.daily[worse], scale * expected[worse])) > least:
            first, last = map(day_text, days[worse].extent)
            when = "In like cold it takes" if worse is cold else f"From {first} to {last}, like cold took"
            evidence = f"{when} {more:.0%} more than in {year.name}."
            return Waste(HEATING_SLOPE, days.kwh * (worse * more / (1 + more))[:, None], evidence)
    return Waste(HEATING_SLOPE, np.zeros_like(days.kwh), "")


def _in_like_cold(days: History, then: History) -> Floats:
    """For each day, the median energy of earlier days of its type and temperature; 0 if there were few.

    A day without any use says nothing of a slope. A median is not moved by the weeks of a closure.
    """
    expected = np.zeros(len(days))
    for resting in (False, True):
        like = then[(then.day_off == resting) & (then.daily > 0) & (then.temperature < WARM)]
        if len(like) >= MIN_COLD_DAYS // 2:
            order = like.temperature.argsort()
            degrees = running_median(like.temperature[order], NEIGHBOURS)
            kwh = running_median(like.daily[order], NEIGHBOURS)
            chosen = days.day_off == resting
            expected[chosen] = np.interp(days.temperature[chosen], degrees, kwh, left=0)
    return expected


def _more_than(used: Floats, expected: Floats) -> float:
    """The share by which enough days, and most of them, lay above what was expected; otherwise 0."""
    if len(used) < MIN_COLD_DAYS or (used > expected).mean() < MOST_DAYS:
        return 0.0
    return float(min(used.sum() / expected.sum(), median(used / expected)) - 1)


def _warm(days: History) -> Mask:
    """A building is still cold on the first warm day."""
    return np.asarray((days.temperature >= WARM) & (np.roll(days.temperature, 1) >= MILD))
