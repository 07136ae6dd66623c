"""Savings: accuracy where the truth is known, and how much of a real estate is judged."""

import numpy as np
import pandas as pd

from benchmarks import buildings_faults as faults
from benchmarks import cambridge
from benchmarks.harness import SHARED_DATA, import_public_buildings, limit, scratch_workspace, wattloom
from core import meters, store
from core.buildings.ranking import ranking


def main():
    with scratch_workspace():
        import_public_buildings()
        folder = SHARED_DATA / "buildings"
        tables = "--buildings", folder / "bdg1_buildings.csv", "--weather", folder / "bdg1_weather.zip"
        wattloom("import", "meters", folder / "bdg1_hourly_507.zip", *tables, "--unit=kWh", "--name=public")
        limit("Ranking 707 buildings, cold, as a command", wattloom("savings", "public"), "s", 10)
        estate(cambridge.imported())
        dataset = store.dataset("public")
        stations = meters.buildings(dataset)["weather"]
        clocks(dataset, stations[stations != ""])
        real_buildings(dataset)
        planted_faults()


def estate(dataset):
    for fuel in cambridge.FUELS:
        table = ranking(meters.within(dataset, fuel)).table
        half = table[table["id"].map(cambridge.reports)]
        unjudged = 100 * half["unjudged_kwh"].sum() / half["metered_kwh"].sum()
        limit(f"Cambridge's {fuel} that goes unjudged, reporting half", unjudged, "%", 10)
        counted = half[half["counted"]]
        share = counted["shown_kwh"].sum() / counted["annual_kwh"].sum()
        print(f"  {len(counted)} of {len(half)} buildings are counted, and show {share:.1%} to save")
    found = faults.planted_steps(dataset, filter(cambridge.reports, meters.buildings(dataset).index))
    print(f"Steps planted in its electricity, by share of the mean load, and found:\n{found.round(2)}")


def clocks(dataset, stations):
    shifted = set(stations.index[stations.isin(["weather7", "weather13"])])
    flagged = {row.id for row in ranking(dataset).table.itertuples() if "clock_shifted" in row.flags}
    print(f"\nClocks flagged: {len(flagged & shifted)} of {len(shifted)}; others: {len(flagged - shifted)}")
    others = sorted(set(stations.index) - shifted)[::3]
    for hours in (-8, -5, 3, 5, 8):
        print(f"  Other workplaces moved by {hours:+} h: {faults.shifted_clocks(dataset, others, hours):.0%}")


def real_buildings(dataset):
    total = ranking(dataset).totals()
    shown, suggested = (total[name] / total["annual_kwh"] for name in ("shown_kwh", "suggested_kwh"))
    print(f"\nOf the counted public buildings' energy, {shown:.1%} is shown and {suggested:.0%} suggested")
    for share in (0.1, 0.25, 0.5, 1):
        gain = faults.constant_load(dataset, share)
        added = f"A constant {share:.0%} of mean load, on {len(gain)} offices"
        print(f"{added}: median gain {gain.median():.0%}; {gain.between(0.3, 1).mean():.0%} gain 30-100%")


def planted_faults():
    ratios, clean = map(pd.concat, zip(*map(faults.planted, faults.SEEDS), strict=True))
    print("\nFound over planted energy: median, range, and buildings within 20%")
    for name, found in ratios.items():
        within = f"{(np.abs(found - 1) <= 0.2).sum()} of {len(found)}"
        print(f"  {name:<34} {found.median():.2f}  {found.min():.2f}-{found.max():.2f}  {within}")
    for name, shares in clean.items():
        spread = ", ".join(f"{share:.1%}" for share in (shares.mean(), *shares.quantile([0.5, 0.9, 0.99, 1])))
        print(f"{name} of {len(clean)} clean buildings (mean, median, 90th, 99th percentile, most): {spread}")


if __name__ == "__main__":
    main()
