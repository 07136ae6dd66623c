import numpy as np
import pandas as pd
import pytest

from benchmarks.air import pandas_table
from core.air.features import Context, extras, feature_table
from core.air.features.moving import usual
from core.air.grid import STEPS_PER_DAY
from core.air.labels import Question
from tests.core.air import school


def everywhere(grid, question):
    row, step = np.nonzero(~np.isnan(grid.level))
    return feature_table(
        grid, Context.of(grid, question), row, step, ["paper", *extras.available(grid)]
    ).set_index([np.array(grid.locations)[row], step])


def test_the_papers_rolling_features_match_pandas():
    table = school.levels(3)[["A"]]
    table += np.random.default_rng(0).random(table.shape).astype(np.float32)
    table.iloc[[50, 51, 120]] = np.nan
    grid = school.grid(table)
    expected = pandas_table(pd.Series(grid.level[0].astype(float), table.index))
    ours = everywhere(grid, Question()).loc["A"].loc[table.index.get_indexer(expected.index)]
    rolling = [name for name in ours if ".rolling_" in name]
    assert len(rolling) == 27
    for name in rolling:
        _, statistic, hours = name.split("_")
        theirs = f"{'rate ' * name.startswith('rate')}{statistic} {4 * int(hours[:-1])}"
        assert ours[name].to_numpy() == pytest.approx(expected[theirs], rel=1e-3, abs=1e-3, nan_ok=True), name


def test_the_usual_value_matches_pandas_ewm():
    days = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 3))).mask(lambda values: values > 1)
    expected = days.ewm(halflife=4, ignore_na=True).mean().shift(1)
    assert usual(days.to_numpy().ravel(), 3, 4) == pytest.approx(expected.to_numpy().ravel(), nan_ok=True)


def test_yesterday_follows_the_wall_clock_through_a_clock_change():
    table = school.levels(23)[["A"]] * 0 + 500
    table.loc["2024-10-26 12:00"] = 2000
    yesterday = everywhere(school.grid(table), Question(hours=1)).loc["A", "usual.yesterday"]
    assert [f"{time:%d %H:%M}" for time in table.index[yesterday > 0]] == [
        f"27 11:{m:02}" for m in (0, 15, 30, 45)
    ]


def test_neighbours_are_the_five_nearest_on_the_ground():
    # At 60° north, a degree of longitude is half a degree of latitude.
    places = {"home": (60, 0), "north": (60.004, 0), **{f"east {n}": (60, n / 1000) for n in (1, 2, 3, 4, 7)}}
    grid = school.grid(school.levels(1)[["A"] * 7].set_axis(list(places), axis=1), coordinates=places)
    assert extras.nearest_rows(grid)["home"] == [2, 3, 4, 5, 6]


@pytest.mark.parametrize("hours", [8, 24])
@pytest.mark.parametrize("cut", [5, 9 * STEPS_PER_DAY + 41, 20 * STEPS_PER_DAY + 11, 21 * STEPS_PER_DAY + 9])
def test_no_feature_knows_anything_later(hours, cut):
    table = school.levels(24)
    table.iloc[: 12 * STEPS_PER_DAY, 3] = np.nan  # a room that joins late
    optional = {
        "indoor": {"humidity": table.to_numpy(np.float32).T / 20},
        "weather": {"temperature": np.arange(len(table), dtype=np.float32)},
        "coordinates": {room: (50, index / 1000) for index, room in enumerate(table)},
    }
    grid, question = school.grid(table, **optional), Question(hours=hours)
    early = everywhere(grid.before(cut), question)
    pd.testing.assert_frame_equal(early, everywhere(grid, question).loc[early.index], check_exact=True)
