"""The table that models learn from: a row per point, made only of what was known at that point.

The history features work on the margin to the limit (`Question.margin`), so one set serves every pollutant.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.air.features import activity, extras, recent
from core.air.features.clock import WallClock
from core.air.features.habits import habits
from core.air.features.moving import Columns
from core.air.features.paper import paper_features
from core.air.grid import Grid
from core.air.labels import Question
from core.runtime.progress import progress


@dataclass(frozen=True)
class Context:
    """What all locations share. It takes a pass over the whole grid, so it is worth keeping."""

    question: Question
    clock: WallClock
    columns: Columns

    @staticmethod
    def of(grid: Grid, question: Question) -> "Context":
        margins = [question.margin(level).astype(np.float32) for level in grid.level]
        clock = WallClock(grid, question.steps)
        return Context(question, clock, clock.features() | activity.in_building(margins, clock))


def feature_table(
    grid: Grid, context: Context, row: np.ndarray, step: np.ndarray, families: Collection[str] = ()
) -> pd.DataFrame:
    """The history features, and any of "paper", "weather", "neighbours" and "indoor", at the given points.

    The points must be ordered by row. One location is in memory at a time.
    """
    question = context.question
    shared = context.columns | (extras.weather(grid) if "weather" in families else {})
    nearest = extras.nearest_rows(grid) if "neighbours" in families else {}

    def at_location(index: int) -> pd.DataFrame:
        progress("Reading each room's habits", index / len(grid.locations))
        at = step[row == index]
        margin = question.margin(grid.level[index])
        whole = shared | recent.present(margin) | recent.last_days(margin)
        whole |= habits(margin, context.clock, question.steps) | activity.in_room(margin, context.clock)
        if "neighbours" in families:
            theirs = grid.level[nearest.get(grid.locations[index], [])]
            whole |= extras.neighbours(margin, question.margin(theirs))
        if "indoor" in families:
            whole |= extras.indoor(grid, index)
        columns = {name: values[at] for name, values in whole.items()}
        if "paper" in families:
            columns |= paper_features(grid.level[index], grid.slots, at)
        return pd.DataFrame(np.array(list(columns.values()), np.float32).T, columns=list(columns))

    # Without points, the first location still gives the columns.
    return pd.concat([at_location(index) for index in np.unique(row).tolist() or [0]], ignore_index=True)


def topic_of(feature: str) -> str:
    return feature.partition(".")[0]
