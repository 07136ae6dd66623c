"""A base load that stepped up during the year, for weeks or for good.

The year's 10th percentile still shows the old level, and the days around each day share the new one,
so neither the peers' rule nor the search for unusual days can see it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from core.arrays import Floats, Mask
from core.buildings.earlier_years import EarlierYear, as_busy, working_rise
from core.buildings.findings import BASE_LOAD, Waste, all_day
from core.buildings.history import FORTNIGHT, History
from core.buildings.robust import median, plateau, robust_spread, running_median
from core.buildings.signature import fit_signature
from core.buildings.wording import amount, day_text

MIN_DAYS_BEFORE = 21
ROUNDS = 4
SIGMAS = 4.0
SIGMAS_IF_LASTING = 2.5
MIN_RISE = 0.08  # of the mean load
LONGEST_SPELL_OF_WEATHER = 60  # days
EMPTY_BELOW = 0.35  # of the later rise on working days
MOST = 0.5  # of a rise, which must be new or sudden


@dataclass(frozen=True)
class Rise:
    first: date
    last: date
    kw: float
    from_kw: float
    share_of_days: float  # that have the higher load


def find_rise(days: History, years: Sequence[EarlierYear] = ()) -> Rise | None:
    """The clearest raised plateau in the days' load at rest that neither weather nor season explains."""
    # The weather fit may have swallowed a step that came with a season, so the search starts three ways.
    loads = [days.quiet_residual, days.quiet_kw, *(days.quiet_kw - year.quiet_kw for year in years[:1])]
    starts = {raised.tobytes(): (load, raised) for load in loads for raised in _plateaus(load, _least(days))}
    found = [rise for start in starts.values() if (rise := _refined(days, *start))]
    new = [_beyond_reopening(days, rise, years) for rise in found if not _may_be_seasonal(days, rise, years)]
    return max(filter(None, new), key=lambda rise: rise.kw * rise.share_of_days, default=None)


def without_rise(days: History, rise: Rise | None) -> History:
    """The days as they would have been without the rise."""
    return days.less(as_waste(days, rise).kwh) if rise else days


def as_waste(days: History, rise: Rise) -> Waste:
    """The energy that a rise added to the days."""
    levels = f"from {amount(rise.from_kw)} to {amount(rise.from_kw + rise.kw)} kW"
    end = "and has stayed there" if _lasts(days, rise) else f"until {day_text(rise.last)}"
    evidence = f"Its base load rose {levels} around {day_text(rise.first)}, {end}."
    return Waste(BASE_LOAD, all_day(np.where(days.within((rise.first, rise.last)), rise.kw, 0.0)), evidence)


def _least(days: History) -> float:
    return max(MIN_RISE * float(days.daily.mean()) / 24, 1e-9)


def _plateaus(load: Floats, least: float) -> list[Mask]:
    smooth = running_median(load, FORTNIGHT // 2)
    if np.ptp(smooth) < least:
        return []
    return [plateau(load, (low + smooth.max()) / 2) for low in (smooth.mean(), smooth.min())]


def _lasts(days: History, rise: Rise) -> bool:
    return (days.extent[1] - rise.last).days < FORTNIGHT  # a year may end in a holiday


def _may_be_seasonal(days: History, rise: Rise, years: Sequence[EarlierYear]) -> bool:
    """Earlier years tell a season from a rise. Without them it must be sudden, and new for its season."""
    raised = days.within((rise.first, rise.last))
    start = int(raised.argmax())
    quiet = days.quiet_kw
    sudden = median(quiet[start : start + 10]) - median(quiet[start - 10 : start]) > MOST * rise.kw
    if not days.has_weather and not (sudden and raised.sum() >= LONGEST_SPELL_OF_WEATHER):
        return True
    news = [_new_kw(days, raised, year) for year in years if year.covered[raised].mean() > MOST]
    if news:
        return bool(np.median(news) < MOST * rise.kw)
    if not _lasts(days, rise):
        return not (sudden and days.has_weather) or _holds_a_season(days, raised)
    # The year began in the season that it ends in.
    ends = median(quiet[-FORTNIGHT:]) - median(quiet[:MIN_DAYS_BEFORE])
    return not (sudden and ends > MOST * rise.kw)


def _beyond_reopening(days: History, rise: Rise, years: Sequence[EarlierYear]) -> Rise | None:
    """Where people came back with the rise, only what exceeds the same weeks of the year before counts."""
    working, activity = working_rise(days)
    during = working.within((rise.first, rise.last))
    before = activity[: during.argmax()][-LONGEST_SPELL_OF_WEATHER:]
    if not len(before) or as_busy(median(before), median(activity[during]), median(days.quiet_kw)):
        return rise
    if not years or not (then := years[0].covered & days.within((rise.first, rise.last))).any():
        return rise if median(before) > EMPTY_BELOW * median(activity[during]) else None
    kw = min(float(median((days.quiet_kw - years[0].quiet_kw)[then])), rise.kw)
    return replace(rise, kw=kw, from_kw=rise.from_kw + rise.kw - kw) if kw > _least(days) else None


def _holds_a_season(days: History, raised: Mask) -> bool:
    """Did it take in most of the hottest or the coldest days, as a chiller that runs all summer does?"""
    coldest, hottest = np.nanquantile(days.temperature, [0.1, 0.9])
    extremes = days.temperature <= coldest, days.temperature >= hottest
    return raised.sum() >= LONGEST_SPELL_OF_WEATHER and any(raised[each].mean() > 0.7 for each in extremes)


def _new_kw(days: History, raised: Mask, year: EarlierYear) -> float:
    """How much of the plateau an earlier year lacked."""
    above = days.quiet_kw - year.quiet_kw
    others = year.covered & ~raised
    usual = median(above[others]) if others.sum() >= MIN_DAYS_BEFORE else 0
    return float(median(above[year.covered & raised]) - usual)


def _refined(days: History, residual: Floats, raised: Mask) -> Rise | None:
    """Fit the step and the weather in turn, since each hides part of the other."""
    quiet = days.quiet_kw
    for _ in range(ROUNDS):
        if not _is_spell(raised):
            return None
        kw = median(residual[raised]) - median(residual[~raised])
        residual = quiet - fit_signature(days.temperature, quiet - kw * raised).predict(days.temperature)
        high = median(residual[raised])
        low = median(residual[~raised])
        refined = plateau(residual, float(high + low) / 2)
        if (refined == raised).all() and abs(high - low - kw) < 0.02 * kw:
            break
        raised = refined
    if not _is_spell(raised):
        return None
    usual = max(median(residual[~raised]), median(residual[: raised.argmax()]))
    kw = median(residual[raised]) - usual
    scatter = max(_scatter(residual[raised]), _scatter(residual[~raised]))
    sigmas = SIGMAS_IF_LASTING if raised.sum() >= LONGEST_SPELL_OF_WEATHER else SIGMAS
    if kw <= max(sigmas * scatter, _least(days)):
        return None
    return Rise(*days[raised].extent, float(kw), float(median(quiet[raised]) - kw), float(raised.mean()))


def _scatter(values: Floats) -> float:
    """The robust spread, which is zero for a coarse meter, or else the mean deviation."""
    return max(robust_spread(values), float(np.abs(values - median(values)).mean()))


def _is_spell(raised: Mask) -> bool:
    """A load that was high from the start did not rise."""
    return bool(raised.argmax() >= MIN_DAYS_BEFORE and raised.sum() >= FORTNIGHT)
