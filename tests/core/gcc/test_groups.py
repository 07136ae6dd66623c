"""Groups among buildings that all follow one week, one weather and one estate-wide swing."""

import numpy as np
import pandas as pd
import pytest

from core import gcc, meters, store
from core.gcc.copies import find_copies
from core.store import Series

DAYS = 364
STARTS = 1_704_067_200 + 86_400 * np.arange(DAYS)


def loads(count, seed=0, shared=1.0):
    random = np.random.default_rng(seed)
    celsius = 10 - 8 * np.cos(np.arange(DAYS) * 2 * np.pi / 365) + random.normal(0, 3, DAYS)
    week = np.tile([1, 1, 1, 1, 1, 0, 0], DAYS // 7)
    drivers = np.column_stack(
        [20 * week, np.maximum(15.5 - celsius, 0), 2 * shared * random.normal(size=DAYS)]
    )
    return 100 + drivers @ random.uniform(0.5, 1.5, (3, count)) + random.normal(size=(DAYS, count)), celsius


def clustered(totals, celsius=None, **settings):
    with store.edit("estate", "meters", "Test") as draft:
        days = np.full(DAYS, 86_400)
        draft.add_series(
            "readings", {f"b{n:02}": Series(STARTS, days, kwh) for n, kwh in enumerate(totals.T)}
        )
        if celsius is not None:
            draft.add_series("weather/temperature", {"station": Series(STARTS, 0 * days, celsius)})
    return gcc.cluster(draft.dataset, **settings)


def signal(seed):
    return np.random.default_rng(100 + seed).normal(0, 1.5, DAYS)


@pytest.mark.parametrize("has_weather", [True, False])
def test_planted_groups_are_found_with_their_delays_and_the_rest_move_alone(has_weather):
    totals, celsius = loads(30)
    totals[:, :3] += 2 * signal(0)[:, None]
    totals[:, 10:13] += np.column_stack([np.roll(signal(1), delay) for delay in (1, 0, 1)])
    result = clustered(totals, celsius if has_weather else None)
    assert result.groups == [["b00", "b01", "b02"], ["b10", "b11", "b12"]]
    assert result.grouping.groups[1].delays.tolist() == [1, 0, 1]
    assert result.names == ("b00 + b01 + b02", "b10 + b11 + b12", "Moving alone")
    assert result.assignments()["cluster"].value_counts().tolist() == [3, 3] + [1] * 24


@pytest.mark.parametrize("seed", range(3))
def test_a_week_the_weather_and_an_outage_that_all_share_make_no_group(seed):
    totals, celsius = loads(24, seed)
    totals[200:203] = 0
    result = clustered(totals, celsius)
    assert (result.groups, result.count) == ([], 1)


def test_among_a_few_buildings_the_weather_alone_makes_no_group():
    totals, celsius = loads(5, shared=0)
    assert clustered(totals, celsius).groups == []


def test_an_estate_that_is_nothing_but_groups_keeps_them_apart():
    totals, celsius = loads(12)
    totals += np.repeat([2 * signal(seed) for seed in range(4)], 3, axis=0).T
    assert sorted(clustered(totals, celsius).groups) == [
        [f"b{n + m:02}" for m in range(3)] for n in (0, 3, 6, 9)
    ]


def test_boilers_that_rest_all_summer_and_one_shared_spike_make_no_group():
    totals, celsius = loads(24)
    totals[110:290, :12] = 0
    totals[30, 20:22] *= 50
    assert clustered(totals, celsius).groups == []


def test_copies_are_named_and_are_no_group():
    totals, celsius = loads(12)
    totals[:, 5] = (0.3 * totals[:, 2]).round(2)
    result = clustered(totals, celsius)
    assert (result.panel.copies, result.groups) == ((("b02", "b05"),), [])
    assert result.names == ("b02 + b05", "Moving alone")


def test_copies_are_judged_on_the_days_they_share_and_close_neighbours_are_none():
    totals, _ = loads(4)
    totals[:, 1] = np.where(np.arange(DAYS) < 60, 2 * totals[:, 0], np.nan)
    totals[:, 3] = totals[:, 2] + np.random.default_rng(5).normal(size=DAYS)
    assert [same.tolist() for same in find_copies(totals)] == [[0, 1]]


def test_the_thesis_s_procedure_is_a_switch():
    totals, celsius = loads(9)
    result = clustered(totals, celsius, selection=gcc.Selection(method="thesis"), lag=0)
    changes = pd.DataFrame(totals).diff().diff(7).corr().to_numpy()[np.triu_indices(9, 1)]
    np.testing.assert_allclose(result.distances, 1 - changes**2, atol=1e-6)
    assert (result.count, result.groups) == (5, [])


def test_cambridge_s_copies_and_closest_neighbours(estate):
    result = gcc.cluster(estate)
    assert result.panel.copies == (("b118", "b60"), ("b70", "b71"))
    assert sorted(result.groups[:2]) == [["b36", "b37"], ["b57", "b58"]]
    assert max(map(len, result.groups)) < 5
    assert ("b113", "b114", "b119") in gcc.cluster(meters.within(estate, "gas")).panel.copies


def test_one_group_of_all_has_a_silhouette_of_zero():
    result = clustered(*loads(3, shared=3))
    assert (result.groups, result.silhouette) == ([["b00", "b01", "b02"]], 0)
