"""How well waste, avoided energy and shifted clocks are found, where the truth is known."""

from dataclasses import replace
from datetime import date, timedelta
from functools import partial

import numpy as np
import pandas as pd

from core import store
from core.buildings.assessment import assess
from core.buildings.detail import before_and_after
from core.buildings.ranking import ranking, saving_by_hour
from core.buildings.settings import Prices
from core.buildings.sites import iter_sites
from core.buildings.survey import survey
from core.buildings.uses import is_dwelling
from core.buildings.verification import periods_around
from core.demo import meters
from core.demo.portfolio import faults, simulate_portfolio
from core.errors import InputError

SEEDS = 2030, 2031, 2032  # not ones that the rules were developed on
EACH = 12
BASE, WHEN_SHUT = ["base_load_excess_kwh"], ["out_of_hours_kwh", "unusual_days_kwh"]
FAULTS = {
    "Base load up by 30% of the mean": (partial(faults.raise_base_load, share=0.3), BASE),
    "The same, from mid-year": (partial(faults.raise_base_load, share=0.3, first_day=365), BASE),
    "Running every weekend": (faults.run_at_weekends, WHEN_SHUT),
    "Running one weekend in six": (partial(faults.run_at_weekends, every=6), WHEN_SHUT),
    "Left on one night in five": (partial(faults.leave_on_overnight, every=5), WHEN_SHUT),
    "A 10% retrofit": (partial(faults.retrofit, first_day=365), None),
}
PERIODS = periods_around(date(2024, 7, 1), date(2025, 12, 31))


def planted(seed):
    """Found over planted energy by fault, and the clean buildings' savings as shares of their use."""
    portfolio = simulate_portfolio(600, seed=seed)
    table = portfolio.buildings
    rows = iter(np.flatnonzero(table["use"].isin(["Office", "School", "University teaching"])))
    truth = [
        (name, table["id"][row], plant(portfolio, row)[-365:].sum())
        for name, (plant, _) in FAULTS.items()
        for row in [next(rows) for _ in range(EACH)]
    ]
    with store.edit(f"planted-{seed}", "meters", "Simulated") as draft:
        meters.write(draft, portfolio)
    dataset = store.dataset(f"planted-{seed}")
    found = ranking(dataset).table.set_index("id")
    ratios = {name: [] for name in FAULTS}
    for name, building, kwh in truth:
        if columns := FAULTS[name][1]:
            ratios[name].append(found.loc[building, columns].sum() / kwh)
        else:
            ratios[name].append(-before_and_after(dataset, building, *PERIODS).avoided_kwh / kwh)
    clean = found.drop([building for _, building, _ in truth])
    return pd.DataFrame(ratios), clean["saving_share"], placebo(dataset, clean.index[::3], 365)


def constant_load(dataset, share):
    """For each real office, the rise in saving over the energy added, with its peers unchanged."""
    offices = {name: each for name, each in survey(dataset).items() if each.site.use == "Office"}
    ratios = {}
    for site, history in iter_sites(dataset, offices):
        before = offices[site.id]
        kw = share * before.year.mean_kw
        year, _ = assess(site, replace(history, kwh=history.kwh + kw), before.year.schedule)
        old, new = (
            saving_by_hour(each, Prices().base_load_cut).sum()
            for each in (before, replace(before, year=year))
        )
        ratios[site.id] = (new - old) / (8760 * kw)
    return pd.Series(ratios).round(3)


def shifted_clocks(dataset, ids, hours):
    """The share of some workplaces that are flagged once their clocks are moved."""
    flagged = [
        any(
            flag.name == "clock_shifted"
            for flag in assess(site, replace(days, kwh=np.roll(days.kwh, hours)))[1]
        )
        for site, days in iter_sites(dataset, ids)
        if not is_dwelling(site)
    ]
    return np.mean(flagged)


def placebo(dataset, ids, days_before):
    """Comparisons across a date with no fix: the share avoided, and whether the band holds zero."""
    rows = []
    for site, history in iter_sites(dataset, ids):
        first, last = history.extent
        try:
            found = before_and_after(
                dataset, site.id, *periods_around(first, last, first + timedelta(days_before))
            )
        except InputError:
            continue
        if not found.doubt:
            rows.append((abs(found.avoided_share), abs(found.avoided_kwh) < found.margin_kwh))
    return pd.DataFrame(rows, columns=["error", "covered"])
