from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import store
from core.errors import InputError
from core.store import Series, editing, parts


def hours(first, values):
    count = len(values)
    return Series((first + np.arange(count)) * 3600, np.full(count, 3600), np.array(values, float))


def add(name, series, dataset="site"):
    with store.edit(dataset, "meters", f"Imported {name}") as draft:
        draft.add_series("readings", {name: series})


def test_irregular_series_come_back_exactly():
    rng = np.random.default_rng(0)
    written = Series(
        rng.integers(1, 4, 20_000).cumsum() * 900, rng.choice([0, 900], 20_000), rng.random(20_000)
    )
    add("Bâtiment 東/../x", written)
    read = store.dataset("site").series("readings", "Bâtiment 東/../x")
    for field in ("start", "seconds", "value"):
        np.testing.assert_array_equal(getattr(read, field), getattr(written, field))


def test_frames_and_documents_come_back_exactly():
    frame = pd.DataFrame(
        {
            "id": ["007", None],
            "area": [1.5, np.nan],
            "floors": np.array([1, 2], np.int16),
            "lit": [True, False],
            "built": pd.to_datetime(["2020-01-01", None]),
        }
    )
    with store.edit("site", "meters", "Edited") as draft:
        draft.put_frame("buildings", frame)
        draft.put_frame("nothing", frame[:0])
        draft.put_document("tariff", {"day": 0.3})
    dataset = store.dataset("site")
    pd.testing.assert_frame_equal(dataset.frame("buildings"), frame)
    pd.testing.assert_frame_equal(dataset.frame("nothing"), frame[:0])
    assert dataset.document("tariff") == {"day": 0.3}
    assert dataset.document("absent") is None


@given(st.lists(st.dictionaries(st.integers(0, 20), st.floats(0, 9), min_size=1), min_size=2, max_size=4))
def test_the_newer_reading_wins_as_in_a_dictionary(imports):
    merged, expected = hours(0, []), {}
    for readings in imports:
        starts = np.array(sorted(readings))
        values = np.array([readings[start] for start in starts])
        merged = merged.updated(Series(starts * 3600, np.full(len(starts), 3600), values))
        expected |= readings
    assert list(zip(merged.start // 3600, merged.value, strict=True)) == sorted(expected.items())


def test_finer_readings_replace_the_coarse_one_that_they_cover():
    quarters = Series(3600 + np.arange(4) * 900, np.full(4, 900), np.ones(4))
    assert hours(0, [5, 6, 7]).updated(quarters).value.tolist() == [5, 1, 1, 1, 1, 7]


def test_a_snapshot_outlives_later_changes():
    add("a", hours(0, [1]))
    snapshot = store.dataset("site")
    add("a", hours(0, [2]))
    store.delete("site")
    add("b", hours(0, [3]), "other")
    assert snapshot.series("readings", "a").value.tolist() == [1]


def test_parts_that_nothing_names_are_removed_in_time(monkeypatch):
    monkeypatch.setattr(editing, "GRACE_SECONDS", -1)
    add("a", hours(0, [1]))
    (deleted,) = store.dataset("site").parts["readings"]
    store.delete("site")
    for value in (2, 3):
        add("b", hours(0, [value]), "other")
    assert not parts.path_of(deleted).exists()
    assert store.dataset("other").series("readings", "b").value.tolist() == [3]


def test_a_failed_edit_changes_nothing():
    add("a", hours(0, [1]))
    before = store.dataset("site")
    with pytest.raises(InputError), store.edit("site", "meters", "Imported") as draft:
        draft.add_series("readings", {"b": hours(0, [2])})
        raise InputError("Bad row")
    assert store.datasets() == [before]


def test_simultaneous_writers_all_survive():
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: add(name, hours(0, [1])), "abcdefgh"))
    assert store.dataset("site").series_names("readings") == list("abcdefgh")


def test_many_small_imports_stay_in_few_parts(monkeypatch):
    monkeypatch.setattr(editing, "MOST_PARTS", 3)
    for hour in range(10):
        add("a", hours(hour, [hour, -1]))
    dataset = store.dataset("site")
    assert len(dataset.parts["readings"]) <= 3
    assert dataset.series("readings", "a").value.tolist() == [*range(10), -1]


def test_undo_takes_back_the_last_change_only():
    add("a", hours(0, [1]))
    store.rename("site", "campus")
    store.delete("campus")
    assert store.undo() == "Deleted “campus”"
    assert [dataset.name for dataset in store.datasets()] == ["campus"]
    with pytest.raises(InputError, match="nothing to undo"):
        store.undo()


def test_a_name_keeps_its_kind():
    add("a", hours(0, [1]))
    with pytest.raises(InputError, match="holds meters data"), store.edit("site", "air", "Imported"):
        pass
