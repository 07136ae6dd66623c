from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import store
from core.errors import InputError
from core.store import Series, draft, parts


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


def test_many_small_imports_stay_in_few_parts():
    for hour in range(30):
        add("a", hours(hour, [hour, -1]))
        assert len(store.dataset("site").parts["readings"]) < draft.MERGED_AT_ONCE + 2
    assert store.dataset("site").series("readings", "a").value.tolist() == [*range(30), -1]


def test_a_series_key_changes_exactly_when_its_readings_do():
    def key():
        return store.dataset("site").series_keys("readings")["a"]

    add("a", hours(0, [1, 2, 3]))
    first = key()
    for hour in range(draft.MERGED_AT_ONCE + 1):
        add("b", hours(hour, [hour]))
        assert key() == first
    add("a", hours(1, [2, 3]))
    assert key() == first
    add("a", hours(3, [4]))
    longer = key()
    add("a", hours(0, [1, 2, 3, 4]), "at once")
    assert longer == store.dataset("at once").series_keys("readings")["a"] != first
    add("a", hours(0, [2, 1]))
    assert key() not in (first, longer)


def test_recent_readings_are_read_without_the_older_parts():
    add("a", hours(0, [1, 2]))
    add("a", hours(2, [3, 4]))
    dataset = store.dataset("site")
    dataset.series_names("readings")
    parts.path_of(dataset.parts["readings"][0]).unlink()
    assert dict(dataset.iter_series("readings", since=3 * 3600))["a"].value.tolist() == [4]


def test_an_id_survives_a_rename_and_not_a_deletion():
    add("a", hours(0, [1]))
    id = store.dataset("site").id
    store.rename("site", "campus")
    assert store.dataset("campus").id == id
    store.delete("campus")
    add("a", hours(0, [1]), "campus")
    assert store.dataset("campus").id != id


def test_what_is_kept_is_no_change_and_goes_with_a_purge():
    add("a", hours(0, [1]))
    dataset = store.dataset("site")
    store.keep(dataset.only(("readings",)), "model", b"weights")
    store.tidy()
    assert store.kept(dataset, "model") == b"weights"
    assert len(store.changes(dataset)) == 1
    store.purge([dataset])
    assert store.kept(dataset, "model") is None


def test_a_name_keeps_its_kind():
    add("a", hours(0, [1]))
    with pytest.raises(InputError, match="holds meters data"), store.edit("site", "air", "Imported"):
        pass
