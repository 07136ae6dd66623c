"""The table that models learn from: a row per point, made only of what was known at that point."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from core.air.features import extras, history
from core.air.features.clock import WallClock
from core.air.features.paper import paper_features
from core.air.grid import Grid
from core.air.labels import Question
from core.progress import progress


def feature_table(
    grid: Grid, question: Question, row: np.ndarray, step: np.ndarray, families: Collection[str] = ()
) -> pd.DataFrame:
    """The history features, and any of "paper", "weather", "neighbours" and "indoor", at the given points.

    The points must be ordered by row. One location is in memory at a time.
    """
    margins = np.stack([question.margin(level).astype(np.float32) for level in grid.level])
    clock = WallClock(grid, question.steps)
    shared = clock.features() | history.whole_building(margins, clock, question.steps)
    if "weather" in families:
        shared |= extras.weather(grid)
    nearest = extras.nearest_rows(grid) if "neighbours" in families else {}

    def at_location(index: int) -> pd.DataFrame:
        progress("Reading each room's habits", index / len(margins))
        at, margin = step[row == index], margins[index].astype(np.float64)
        whole = shared | history.recent(margin) | history.habits(margin, clock, question.steps)
        if "neighbours" in families:
            whole |= extras.neighbours(margin, margins[nearest.get(grid.locations[index], [])])
        if "indoor" in families:
            whole |= extras.indoor(grid, index)
        columns = {name: values[at] for name, values in whole.items()}
        if "paper" in families:
            columns |= paper_features(grid.level[index], grid.slots, at)
        return pd.DataFrame(np.array(list(columns.values()), np.float32).T, columns=list(columns))

    return pd.concat([at_location(index) for index in np.unique(row)] or [at_location(0)], ignore_index=True)


def topic_of(feature: str) -> str:
    return feature.partition(".")[0]
