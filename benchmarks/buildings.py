"""Savings and the daily model: accuracy where the truth is known, and speed beside OpenDSM.

The first run installs OpenDSM into an environment of its own, or pass `--opendsm PYTHON`.
"""

import argparse

import numpy as np
import pandas as pd

from benchmarks import buildings_daily as daily
from benchmarks import buildings_faults as faults
from benchmarks.harness import (
    SHARED_DATA,
    import_public_buildings,
    limit,
    scratch_workspace,
    speedup,
    wattloom,
)
from core import meters, store
from core.buildings.ranking import ranking


def main(opendsm=None):
    with scratch_workspace():
        import_public_buildings()
        folder = SHARED_DATA / "buildings"
        tables = "--buildings", folder / "bdg1_buildings.csv", "--weather", folder / "bdg1_weather.zip"
        wattloom("import", "meters", folder / "bdg1_hourly_507.zip", *tables, "--unit=kWh", "--name=public")
        limit("Ranking 707 buildings, cold, as a command", wattloom("savings", "public"), "s", 10)
        dataset = store.dataset("public")
        stations = meters.buildings(dataset)["weather"]
        stations = stations[stations != ""]
        daily_model(dataset, stations.index, opendsm or daily.opendsm_python())
        clocks(dataset, stations)
        real_buildings(dataset, stations.index)
        planted_faults()


def daily_model(dataset, ids, opendsm):
    buildings = daily.scored_buildings(dataset, ids)
    sample = {building: buildings[building] for building in sorted(ids)[:: daily.STRIDE]}
    scores = {name: daily.score(model, sample, 1).median() for name, model in daily.MODELS.items()}
    scores["OpenDSM"] = daily.score_opendsm(sample, 1, opendsm).median()
    ours = scores["Wattloom"]
    speedup("Daily model, CPU per building", ours["seconds"], "OpenDSM", scores["OpenDSM"]["seconds"], 100)
    for peer in ("OpenDSM", "Day-type means"):
        limit(f"Its CV(RMSE) against {peer}", ours["cv_rmse"] / scores[peer]["cv_rmse"], "×", 0.85)
    print(f"\nMedian held-out CV(RMSE): {len(sample)} buildings; all {len(buildings)}; all in 4-week blocks")
    for name, score in scores.items():
        wider = [
            daily.score(daily.MODELS[name], buildings, weeks) for weeks in (1, 4) if name in daily.MODELS
        ]
        print(
            f"  {name:<22}",
            *(f"{error:7.1%}" for error in (score["cv_rmse"], *(each["cv_rmse"].median() for each in wider))),
        )


def clocks(dataset, stations):
    shifted = set(stations.index[stations.isin(["weather7", "weather13"])])
    flagged = {row.id for row in ranking(dataset).table.itertuples() if "clock_shifted" in row.flags}
    print(f"\nClocks flagged: {len(flagged & shifted)} of {len(shifted)}; others: {len(flagged - shifted)}")
    others = sorted(set(stations.index) - shifted)[::3]
    for hours in (-8, -5, 3, 5, 8):
        print(f"  Other workplaces moved by {hours:+} h: {faults.shifted_clocks(dataset, others, hours):.0%}")


def real_buildings(dataset, ids):
    sound = ranking(dataset).actionable().table
    claimed = sound["saving_kwh"].sum() / sound["annual_kwh"].sum()
    print(
        f"\nClaimed: {claimed:.0%} of all energy, at most {sound['saving_share'].max():.0%} of a building's"
    )
    for share in (0.1, 0.25, 0.5, 1):
        gain = faults.constant_load(dataset, share)
        added = f"A constant {share:.0%} of mean load, on {len(gain)} offices"
        print(f"{added}: median gain {gain.median():.0%}; {gain.between(0.3, 1).mean():.0%} gain 30-100%")
    _placebo("real buildings, after 270 days", faults.placebo(dataset, ids, 270))


def planted_faults():
    ratios, clean, placebo = map(pd.concat, zip(*map(faults.planted, faults.SEEDS), strict=True))
    print("\nFound over planted energy: median, range, and buildings within 20%")
    for name, found in ratios.items():
        within = f"{(np.abs(found - 1) <= 0.2).sum()} of {len(found)}"
        print(f"  {name:<34} {found.median():.2f}  {found.min():.2f}-{found.max():.2f}  {within}")
    spread = ", ".join(f"{share:.1%}" for share in (clean.mean(), *clean.quantile([0.5, 0.9, 0.99, 1])))
    print(f"Saving of {len(clean)} clean buildings (mean, median, 90th, 99th percentile, most): {spread}")
    _placebo("clean simulated buildings", placebo)


def _placebo(what, found):
    error, covered = found["error"].median(), found["covered"].mean()
    print(f"No fix, {len(found)} {what}: median error {error:.1%}; the band holds zero for {covered:.0%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--opendsm", help="a Python that has OpenDSM")
    main(parser.parse_args().opendsm)
