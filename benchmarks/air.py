"""The air forecast's training against the paper's recipe in pandas, and at the paper's size."""

import numpy as np
import pandas as pd

from benchmarks.harness import in_fresh_process, limit, scratch_workspace, seconds, speedup
from core import demo, store
from core.air.grid import STEP_SECONDS, STEPS_PER_WEEK
from core.air.labels import Question
from core.air.source import grid_of
from core.air.training import train
from core.pollutants import READINGS, SITE

QUESTION = Question("co2", 1000, 8)


def simulate(name: str, locations: int, weeks: int) -> None:
    """The demo's rooms, with their weeks shuffled, and a size and noise of their own."""
    source = grid_of(demo.install("air"), "co2")
    random = np.random.default_rng(0)
    whole = source.steps // STEPS_PER_WEEK
    start = source.start + STEP_SECONDS * np.arange(weeks * STEPS_PER_WEEK)

    def room(index: int) -> tuple[str, store.Series]:
        own = source.level[index % len(source.level), : whole * STEPS_PER_WEEK].reshape(whole, STEPS_PER_WEEK)
        added = (own[random.integers(whole, size=weeks)].ravel() - 400) * random.uniform(0.8, 1.2)
        level = 400 + added * random.lognormal(0, 0.02, len(added))
        return f"Room {index}", store.Series(start, 0 * start, level)[~np.isnan(level)]

    with store.edit(name, "air", "Simulated", simulated=True) as draft:
        draft.add_series(READINGS + "co2", map(room, range(locations)))
        draft.put_document(SITE, {"timezone": "UTC", "latest": int(start[-1]), "trained": int(start[-1])})


def pandas_table(level: pd.Series) -> pd.DataFrame:
    rate = level.diff()
    columns = {
        "level": level,
        "hour": level.index.hour + level.index.minute / 60,
        "day": level.index.day_of_week,
    }
    for steps in (4, 16, 32):
        for name in ("mean", "median", "max", "std"):
            columns[f"{name} {steps}"] = level.rolling(steps, min_periods=1).agg(name)
        for name in ("mean", "median", "std", "skew", "kurt"):
            columns[f"rate {name} {steps}"] = rate.rolling(steps, min_periods=1).agg(name)
    columns["peak"] = level.rolling(32, min_periods=24).max().shift(-32)
    return pd.DataFrame(columns).dropna(subset=["level", "peak"])


def recipe_in_pandas(levels: pd.DataFrame) -> None:
    """Rolling features, then ten default classifiers on all positives and as many negatives."""
    from lightgbm import LGBMClassifier

    table = pd.concat([pandas_table(levels[room]) for room in levels], ignore_index=True)
    label = table.pop("peak") > QUESTION.threshold
    positives = table[label]
    negatives = table[~label]
    for seed in range(10):
        both = pd.concat([positives, negatives.sample(len(positives), random_state=seed)])
        LGBMClassifier(verbose=-1).fit(both.to_numpy(), label[both.index])


def train_from_the_store(name: str, model: str) -> None:
    train(grid_of(store.dataset(name), "co2"), QUESTION, model)


def main() -> None:
    with scratch_workspace():
        simulate("year", 100, 52)
        grid = grid_of(store.dataset("year"), "co2")
        train(grid.before(2 * STEPS_PER_WEEK), QUESTION)  # neither side pays for loading the libraries
        theirs = seconds(
            lambda: recipe_in_pandas(pd.DataFrame(grid.level.T, grid.times_of(np.arange(grid.steps))))
        )
        for model in ("blend", "vote"):
            ours = seconds(lambda model=model: train(grid, QUESTION, model))
            speedup(
                f"Air: features and training of {model}, 100 locations × 1 year", ours, "pandas", theirs, 3
            )
        simulate("paper", 400, 104)
        for model in ("blend", "vote"):
            taken, gigabytes = in_fresh_process(train_from_the_store, "paper", model)
            limit(f"Air: training of {model}, 400 locations × 2 years", taken, "s", 300)
            limit("…its memory", gigabytes, "GB", 4)


if __name__ == "__main__":
    main()
