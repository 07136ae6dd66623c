"""Planted loads and silences on Cambridge's electricity: `python -m benchmarks.changes`.

The rules were tuned on 2018 and 2019. See docs/methods/changes.md.
"""

from collections import Counter
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pandas as pd

from benchmarks.harness import SHARED_DATA, scratch_workspace, wattloom
from core import meters, store
from core.buildings.sites import iter_sites
from core.changes.episodes import RISE
from core.changes.loads import Watched, rises_and_falls
from core.changes.silence import silences
from core.changes.steps import DEFAULT_ALERTS, THRESHOLDS
from core.store import Series
from core.times import DAY, HOUR

MONDAY = date(2018, 1, 1)
LAST_DAY = date(2022, 12, 25)
WEEKS = (LAST_DAY - MONDAY).days // 7 + 1
YEAR_OF_WEEK = np.array([(MONDAY + timedelta(weeks=week, days=3)).year for week in range(WEEKS)])
PERIODS = {"2018–19, tuned on": (2018, 2019), "2020–22": (2020, 2021, 2022)} | {
    str(year): (year,) for year in (2020, 2021, 2022)
}
SHARES = (0.1, 0.2)
APART = 27  # weeks between the loads of one run, so that none is in another's scatter


def buildings(estate):
    """Each building's whole weeks, with its silent days left out as the product does."""
    for _, days in iter_sites(estate):
        days = days[days.within((MONDAY, LAST_DAY))]
        found = silences(_hourly(days), LAST_DAY, "", meters.ELECTRICITY, may_rest=False)
        yield Watched(days, left_out=days.within(*((each.since, each.ended or LAST_DAY) for each in found)))


def weekly(days, values):
    """The sum of some daily values in each week since `MONDAY`."""
    return np.bincount(_week_of(days), np.nan_to_num(values), WEEKS)


def scored_weeks(days):
    """Those with 95% of their hours above zero, as have the four before. The publisher stored gaps as 0."""
    good = weekly(days, (days.kwh > 0).sum(axis=1)) >= 0.95 * 168
    return np.convolve(good, np.ones(5))[:WEEKS] == 5


def alerted(watched, alerts=DEFAULT_ALERTS, only_plain=False):
    """The weeks in which a rise of any kind, or only a plain one, is first raised."""
    found = rises_and_falls(watched, watched.tracks(), LAST_DAY, alerts)
    weeks = [
        (each.raised - MONDAY).days // 7
        for each in found
        if (each.what if only_plain else each.family) == RISE
    ]
    return np.isin(np.arange(WEEKS), weeks)


def trial(watched, offsets=range(APART), alerts=DEFAULT_ALERTS):
    """A row for each scored week. A load is a share of the last year's mean, added to every reading."""
    days = watched.days
    scored = scored_weeks(watched.days)
    read = days.kwh > 0
    hours = weekly(days, read.sum(axis=1))
    total = weekly(days, np.nansum(days.kwh, axis=1))
    mean = pd.Series(total).rolling(52, 1).sum().shift() / pd.Series(hours).rolling(52, 1).sum().shift()
    level = pd.Series(total) / hours
    table = pd.DataFrame(
        {"year": YEAR_OF_WEEK, "alert": alerted(watched, alerts), "on last week": level / level.shift()}
    )
    for share in SHARES:
        table[f"on last week {share}"] = (level + share * mean) / level.shift()
        table[share] = False
        for offset in offsets:
            if (planted := scored & (np.arange(WEEKS) % APART == offset)).any():
                kw = np.where(planted, share * mean, 0)[_week_of(days)]
                changed = replace(watched, days=replace(days, kwh=days.kwh + kw[:, None] * read))
                table[share] |= planted & alerted(changed, alerts, only_plain=True)
    return table[scored & np.isin(np.arange(WEEKS) % APART, offsets)]


def scores(weeks):
    """Ours, and the comparison with last week at the threshold that alerts as often in these very weeks."""
    rate = weeks["alert"].mean()
    limit = weeks["on last week"].quantile(1 - rate)
    ours = {f"{share:.0%} found": weeks[share].mean() for share in SHARES}
    theirs = {f"{share:.0%}, last week": (weeks[f"on last week {share}"] > limit).mean() for share in SHARES}
    return pd.Series({"alerted": rate} | ours | theirs)


def days_to_name_silence(watched, rng):
    """For each way of falling silent at a random hour of 2020–22: the days until it is raised, or None."""
    weeks = np.flatnonzero(scored_weeks(watched.days) & (YEAR_OF_WEEK >= 2020))
    readings = _hourly(watched.days)
    for week in rng.choice(weeks, 3) if len(weeks) else ():
        day = MONDAY + timedelta(weeks=int(week), days=int(rng.integers(7)))
        start = np.datetime64(day).astype(int) * DAY + int(rng.integers(24)) * HOUR
        as_of = day + timedelta(days=7)
        before = readings[readings.start < start]
        after = np.arange(start, (np.datetime64(as_of).astype(int) + 1) * DAY, HOUR)
        for way, value in {"no readings": None, "zeros": 0.0, "one value": before.value[-1]}.items():
            added = Series(after, np.full(len(after), HOUR), np.full(len(after), value))
            series = before if value is None else before.updated(added)
            found = silences(series, as_of, "", meters.ELECTRICITY, may_rest=False)
            yield way, next(((each.raised - day).days for each in found if not each.ended), None)


def report(estate):
    watched = list(buildings(meters.within(estate, "electricity")))
    weeks = pd.concat(map(trial, watched))
    for name, years in PERIODS.items():
        chosen = weeks[weeks["year"].isin(years)]
        print(f"{name}: {len(chosen):,} building-weeks;", scores(chosen).map("{:.1%}".format).to_dict())
    stricter = pd.concat(trial(each, alerts=2) for each in watched)
    print("Set to 2, 2020–22:", scores(stricter[stricter["year"] >= 2020]).map("{:.1%}".format).to_dict())
    scored = np.array([scored_weeks(each.days) for each in watched])
    for alerts in THRESHOLDS:
        raised = np.array([alerted(each, alerts) for each in watched])
        rates = [100 * raised[scored & np.isin(YEAR_OF_WEEK, years)].mean() for years in PERIODS.values()]
        print(f"Set to {alerts} per hundred: {rates[0]:.1f} in 2018–19, {rates[1]:.1f} in 2020–22")
    rng = np.random.default_rng(0)
    delays = [case for each in watched for case in days_to_name_silence(each, rng)]
    in_time = Counter(way for way, days in delays if days is not None and days <= 2)
    print(f"Silences named within two days, of {len(delays) // 3} each:", dict(in_time))


def _week_of(days):
    return (days.dates - np.datetime64(MONDAY)).astype(int) // 7


def _hourly(days):
    start = days.dates.astype(int)[:, None] * DAY + HOUR * np.arange(24)
    known = np.isfinite(days.kwh)
    return Series(start[known], np.full(known.sum(), HOUR), days.kwh[known])


if __name__ == "__main__":
    with scratch_workspace():
        folder = SHARED_DATA / "estate"
        files = folder / "cambridge_2018_2022.zip", "--weather", folder / "weather.zip"
        wattloom(
            "import", "meters", *files, "--timezone", "Europe/London", "--clock", "UTC", "--name", "estate"
        )
        report(store.dataset("estate"))
