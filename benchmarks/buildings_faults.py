"""How well waste, avoided energy and shifted clocks are found, where the truth is known."""

from dataclasses import replace
from datetime import date
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from core import store
from core.buildings.assessment import appraise
from core.buildings.comparisons import before_and_after
from core.buildings.ranking import ranking
from core.buildings.settings import base_load_cut
from core.buildings.sites import iter_sites
from core.buildings.survey import survey
from core.buildings.verification import periods_around
from core.demo import meters
from core.demo.portfolio import faults, simulate_portfolio

SEEDS = 2030, 2031, 2032  # not ones that the rules were developed on
EACH = 12
BASE = ["base_load_excess_kwh"]
WHEN_SHUT = ["out_of_hours_kwh", "unusual_days_kwh"]
FAULTS = {
    "Base load up by 30% of the mean": (partial(faults.raise_base_load, share=0.3), BASE),
    "The same, from mid-year": (partial(faults.raise_base_load, share=0.3, first_day=365), BASE),
    "Running every weekend": (faults.run_at_weekends, WHEN_SHUT),
    "Running one weekend in six": (partial(faults.run_at_weekends, every=6), WHEN_SHUT),
    "Left on one night in five": (partial(faults.leave_on_overnight, every=5), WHEN_SHUT),
    "A 10% retrofit": (partial(faults.retrofit, first_day=365), None),
}
PERIODS = periods_around(date(2024, 7, 1), date(2025, 12, 31), date(2025, 7, 1))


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
            ratios[name].append(-before_and_after(dataset, building, *PERIODS).comparison.avoided_kwh / kwh)
    clean = found.drop([building for _, building, _ in truth])
    return pd.DataFrame(ratios), clean[["shown_share", "saving_share"]]


def constant_load(dataset, share):
    """For each real office, the rise in saving over the energy added, with its peers unchanged."""
    offices = {name: each for name, each in survey(dataset).buildings.items() if each.site.use == "Office"}
    ratios = {}
    for site, history in iter_sites(dataset, offices):
        before = offices[site.id]
        kw = share * before.year.mean_kw
        after = replace(
            before, own=replace(before.own, appraisal=_appraised(before, history, history.kwh + kw))
        )
        old, new = (
            sum(finding.kwh for finding in each.findings(base_load_cut(dataset))) for each in (before, after)
        )
        ratios[site.id] = (new - old) / (8760 * kw)
    return pd.Series(ratios).round(3)


def planted_steps(dataset, ids):
    """The share of lasting steps in real buildings of which over half is shown, by size and first month."""
    buildings = survey(dataset).buildings
    rows = []
    for site, history in iter_sites(dataset, [name for name in ids if not buildings[name].doubtful]):
        building = buildings[site.id]
        for share, month in product((0.2, 0.5), (3, 6, 10)):
            since = history.within((building.own.last.replace(month=month, day=1), building.own.last))
            added = share * building.year.mean_kw * since[:, None] * (history.kwh > 0)
            years = building.year, _appraised(building, history, history.kwh + added).year
            old, new = (sum(each.kwh for each in year.findings if each.part == "base_load") for year in years)
            rows.append((share, month, new - old > added.sum() / 2))
    return pd.DataFrame(rows, columns=["share", "month", "found"]).pivot_table("found", "share", "month")


def shifted_clocks(dataset, ids, hours):
    """The share of some workplaces that are flagged once their clocks are moved."""
    buildings = survey(dataset).buildings
    flags = [
        [flag.name for flag in _appraised(buildings[site.id], history, np.roll(history.kwh, hours)).flags]
        for site, history in iter_sites(dataset, ids)
        if not buildings[site.id].own.known.dwelling
    ]
    return np.mean(["clock_shifted" in names for names in flags])


def _appraised(building, history, kwh):
    return appraise(replace(history, kwh=kwh), building.own.known, building.own.last)[0]
