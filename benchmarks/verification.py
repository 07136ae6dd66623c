"""Before and after on real buildings: false alarms, planted cuts, the lockdown, retrofits and OpenDSM.

OpenDSM is installed into an environment of its own, or pass `--opendsm PYTHON`, or `--without-opendsm`.
"""

import argparse
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from benchmarks import buildings_daily as daily
from benchmarks import cambridge, retrofits
from benchmarks.harness import SHARED_DATA, limit, scratch_workspace, speedup
from core import meters
from core.buildings.circumstances import Circumstances
from core.buildings.sites import iter_sites
from core.buildings.verification import AVOIDED, REFUSED, UNCLEAR, compare
from core.errors import InputError

LENGTHS = {"month": "M", "quarter": "Q", "year": "Y"}
CUT = 0.2


def main(opendsm):
    with scratch_workspace():
        estate = cambridge.imported()
        for fuel in cambridge.FUELS:
            dataset = meters.within(estate, fuel)
            ids = filter(cambridge.reports, meters.buildings(dataset).index)
            histories = {site.id: history for site, history in iter_sites(dataset, ids)}
            known = Circumstances(fuel)
            print(f"\n## {fuel.capitalize()}, reporting half")
            for year in (2019, 2022):
                print(f"\n{year} against {year - 1}:\n{without_a_fix(histories, known, year).round(3)}")
            if fuel == meters.ELECTRICITY:
                lockdown(histories, known)
            else:
                without_weather(histories, known)
            next_year(histories, known, opendsm)
        known_retrofits()


def without_a_fix(histories, known, year):
    """Each month, quarter and the whole of a year against the year before; and with a cut planted in it."""
    before = _whole(year - 1)
    rows = []
    for history in histories.values():
        if not all(np.nansum(history.daily[history.within(_whole(each))]) > 0 for each in (year - 1, year)):
            continue
        for length, code in LENGTHS.items():
            for period in pd.period_range(*_whole(year), freq=code):
                after = period.start_time.date(), period.end_time.date()
                kept = 1 - CUT * history.within(after)
                cut = replace(history, kwh=history.kwh * kept[:, None], coarse_kwh=history.coarse_kwh * kept)
                rows.append((length, *(_verdict(each, known, before, after) for each in (history, cut))))
    verdicts = pd.DataFrame(rows, columns=["length", "as_it_was", "with_cut"])
    judged = verdicts[verdicts["as_it_was"] != REFUSED].groupby("length")
    return pd.DataFrame(
        {
            "cases": verdicts.groupby("length").size(),
            "refused": (verdicts["as_it_was"] == REFUSED).groupby(verdicts["length"]).mean(),
            "no verdict of change": judged["as_it_was"].agg(lambda found: (found == UNCLEAR).mean()),
            "cut called": judged["with_cut"].agg(lambda found: (found == AVOIDED).mean()),
        }
    )


def without_weather(histories, known):
    bare = {id: replace(each, temperature=np.full(len(each), np.nan)) for id, each in histories.items()}
    for year in (2019, 2022):
        print(f"\n{year}, without weather:\n{without_a_fix(bare, known, year).round(3)}")


def lockdown(histories, known):
    """April to June 2020 against the year to February, beside the raw fall from April to June 2019."""
    springs = [(date(year, 4, 1), date(year, 6, 30)) for year in (2019, 2020)]
    rows = []
    for history in histories.values():
        usual, locked = (history[history.within(spring)].metered().daily for spring in springs)
        if usual.sum() > 0 and len(locked):
            try:
                found = compare(history, known, (date(2019, 3, 1), date(2020, 2, 29)), springs[1])
            except InputError:
                continue
            rows.append((found.avoided_share, 1 - locked.mean() / usual.mean()))
    ours, raw = 100 * np.array(rows).T
    print(f"\nThe median of {len(rows)} fell by {np.median(ours):.1f}%, raw by {np.median(raw):.1f}%")
    limit("Lockdown: median distance from the raw fall", np.median(np.abs(ours - raw)), "points", 3)


def next_year(histories, known, opendsm):
    pairs = daily.sound_pairs(histories, known, (_whole(2018), _whole(2019)))
    scores = {name: daily.score(model, pairs) for name, model in daily.MODELS.items()}
    if opendsm:
        scores["OpenDSM"] = daily.score_opendsm(pairs, not known.may_rest, opendsm)
    medians = pd.DataFrame({name: score.median() for name, score in scores.items()}).T
    print(f"\n2018 predicting 2019, medians of {len(pairs)} sound buildings:\n{medians.round(4)}")
    if opendsm:
        ours, theirs = medians.loc[["Wattloom", "OpenDSM"], "seconds"]
        speedup("Daily model, CPU per building", ours, "OpenDSM", theirs, 100)


def known_retrofits():
    kwh = retrofits.nmecr(SHARED_DATA).avoided_kwh
    limit(f"nmecr: {kwh:,.0f} kWh, off the published by", 100 * abs(kwh / retrofits.NMECR_KWH - 1), "%", 15)
    print(f"\nOpenDSM's planted 10%:\n{retrofits.opendsm(SHARED_DATA).round(3)}")


def _whole(year):
    return date(year, 1, 1), date(year, 12, 31)


def _verdict(history, known, before, after):
    try:
        return compare(history, known, before, after).verdict
    except InputError:
        return REFUSED


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--opendsm", help="a Python that has OpenDSM")
    parser.add_argument("--without-opendsm", action="store_true")
    options = parser.parse_args()
    main(None if options.without_opendsm else options.opendsm or daily.opendsm_python())
