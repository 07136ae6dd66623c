from datetime import date
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import arrays

from core import store
from core.errors import InputError
from core.gcc import Selection, results
from core.gcc.gaps import fill_days, fullest_window
from core.regions import table_of
from core.store import Series

START = int(np.datetime64("2024-01-01", "s").astype(int))
DAY = 86_400


def noise(days, slots=24, seed=0):
    return np.random.default_rng(seed).normal(100, 5, size=(days, slots))


def as_series(values, first_day=0):
    step = DAY // values.shape[1]
    start = START + first_day * DAY + step * np.arange(values.size)
    return Series(start, np.full(values.size, step), values.ravel())[~np.isnan(values.ravel())]


def stored(kind="regions", table=None, **series):
    with store.edit("test", kind, "Test") as draft:
        draft.add_series(table or table_of("definitive"), series)
    return draft.dataset


def panel_of(dataset, **selection):
    return results.panel(dataset, Selection(**selection))


def test_series_are_named_by_region_and_time_and_days_count_before_differencing():
    panel = panel_of(stored(North=as_series(noise(60, 48))))
    assert panel.members.names[17] == "North 08:30"
    np.testing.assert_array_equal(panel.levels, noise(60, 48))
    assert panel.scores.shape == (52, 48)
    assert panel.max_lag == 16
    np.testing.assert_allclose(panel.scores.std(axis=0), 1)


@pytest.mark.parametrize(("differences", "days"), [((), 60), ((1,), 59), ((7,), 53)])
def test_each_difference_can_be_switched_off(differences, days):
    assert len(panel_of(stored(A=as_series(noise(60))), differences=differences).scores) == days


def test_the_default_is_the_longest_span_that_the_chosen_regions_cover():
    broken = noise(200, seed=1)
    broken[50:60] = np.nan
    dataset = stored(A=as_series(noise(150)), Évreux=as_series(broken))
    assert panel_of(dataset).dates[[0, -1]].tolist() == [date(2024, 3, 1), date(2024, 5, 29)]
    assert len(panel_of(dataset, only=("evreux",)).dates) == 140
    assert len(panel_of(dataset, last=date(2024, 3, 20)).dates) == 50
    assert panel_of(dataset, first=date(2024, 6, 1)).left_out == {"A": "has no data in these dates"}


def test_short_gaps_are_filled_and_counted():
    values = noise(60)
    values[10, 3:5] = values[20:22] = np.nan
    panel = panel_of(stored(A=as_series(values)))
    assert panel.filled == {"A": 50}
    np.testing.assert_allclose(panel.levels[10, 2:6], np.linspace(values[10, 2], values[10, 5], 4))


def test_a_filled_weekend_looks_like_a_weekend():
    week = np.tile([9.0, 9, 9, 9, 9, 2, 1], 5)[:, None]
    gappy = week.copy()
    gappy[12:14] = np.nan
    np.testing.assert_allclose(fill_days(gappy), week)


def test_better_ranked_data_wins_even_if_it_came_first():
    stored(A=as_series(noise(40)))
    dataset = stored(table=table_of("real-time"), A=as_series(noise(40, seed=1), first_day=20))
    np.testing.assert_array_equal(panel_of(dataset).levels, np.vstack([noise(40), noise(40, seed=1)[20:]]))


def test_finer_regions_are_averaged_to_the_coarsest_step():
    panel = panel_of(stored(A=as_series(noise(40, 96)), B=as_series(noise(40))))
    np.testing.assert_allclose(panel.levels[:, :24], noise(40, 96).reshape(40, 24, 4).mean(axis=2))


def test_series_without_information_are_left_out_and_named():
    values = noise(90)
    values[:, 2], values[:, 3] = 0.1, np.arange(90) * 0.1
    values[:, 4] = np.arange(90) % 5
    assert panel_of(stored(A=as_series(values), Flat=as_series(np.ones((90, 24))))).left_out == {
        "A 02:00": "is constant",
        "A 03:00": "is constant once differenced",
        "A 04:00": "is constant for nearly all days, or repeats itself exactly",
        "Flat": "is constant",
    }


def test_buildings_of_different_years_get_the_fullest_window():
    spans = {"a": (0, 100), "b": (0, 100), "c": (10, 100), "d": (10, 80), "old": (-400, 300)}
    readings = {name: as_series(noise(days, seed=days), first) for name, (first, days) in spans.items()}
    panel = panel_of(stored("meters", "readings", **readings))
    assert panel.members.names.tolist() == ["a", "b", "c", "d"]
    assert panel.left_out == {"old": "does not cover 2024-01-11 to 2024-03-30"}
    np.testing.assert_allclose(panel.levels[:, 3], noise(80, seed=80).sum(axis=1))


@given(arrays(bool, (9, 4)))
def test_the_fullest_window_beats_every_other(known):
    def cells(days):
        return known[days].all(axis=0).sum() * (days.stop - days.start)

    best = max(cells(slice(*ends)) for ends in combinations(range(10), 2))
    assert cells(fullest_window(known, 1, 1)) == best


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        ({}, "share 10 days.*B 00:00 has the fewest"),
        ({"only": ("Nowhere",)}, "nothing called 'Nowhere'"),
        ({"first": date(2030, 1, 1)}, "runs from 2024-01-01"),
        ({"first": date(2024, 2, 1), "last": date(2024, 1, 1)}, "comes after"),
    ],
)
def test_an_impossible_selection_says_why(selection, message):
    dataset = stored(A=as_series(noise(60)), B=as_series(noise(40), first_day=50))
    with pytest.raises(InputError, match=message):
        panel_of(dataset, **selection)


def test_too_many_series_are_refused():
    dataset = stored(**{f"R{number}": as_series(noise(1, 48)) for number in range(51)})
    with pytest.raises(InputError, match="2,448 series, and the limit is 2,400"):
        panel_of(dataset)
