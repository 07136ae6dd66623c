"""Average precision on ten random sets of ten classrooms, and on all 26, after 1 May 2023."""

from dataclasses import replace

import numpy as np

from benchmarks.air_accuracy import FOLDER, QUESTION
from benchmarks.harness import scratch_workspace, wattloom
from core import store
from core.air.alarms import DEFAULT_BUDGET
from core.air.grid import Grid
from core.air.scores import evaluate
from core.air.source import grid_of
from core.air.track import follow
from core.air.training import train

SPLIT_SECOND = int(np.datetime64("2023-05-01", "s").astype(int))
SEEDS = range(10)  # tune on sets drawn with others
ROOMS = 10


def score(grid: Grid, rows: np.ndarray, name: str) -> float:
    """A site of these rooms alone: it learns from no other."""
    site = replace(
        grid,
        locations=tuple(grid.locations[row] for row in rows),
        level=grid.level[rows],
        indoor={channel: values[rows] for channel, values in grid.indoor.items()},
    )
    split = site.step_at(SPLIT_SECOND)
    found = evaluate(follow(train(site.before(split), QUESTION), site, split, site.steps), site)
    figures = f"{found.training_events} | {found.average_precision:.3f} | {found.band_coverage:.0%}"
    print(f"| {name} | {figures} | {found.outcomes[DEFAULT_BUDGET].false_per_week:.1f} |", flush=True)
    return found.average_precision


def main() -> None:
    with scratch_workspace():
        wattloom("import", "air", FOLDER / "hka_classrooms.zip", "--timezone", "UTC", "--name", "rooms")
        grid = grid_of(store.dataset("rooms"), "co2")
        rows = np.arange(len(grid.locations))
        print("| Rooms | Events in training | Average precision | Band held | False alarms a week |")
        sets = {
            seed: np.sort(np.random.default_rng(seed).choice(rows, ROOMS, replace=False)) for seed in SEEDS
        }
        mean = np.mean([score(grid, chosen, f"Set {seed}") for seed, chosen in sets.items()])
        print(f"| Mean of the sets | | {mean:.3f} | | |")
        score(grid, rows, "All")


if __name__ == "__main__":
    main()
