"""Taking a change back leaves what there would be had it never been made, or names what depends on it."""

import itertools
import time

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from core import store
from core.errors import InputError
from core.meters import Estate, storage
from core.runtime import author
from core.store import Series, draft, parts
from core.tariffs import editing
from core.tariffs.price_book import day_and_night, stored_book
from tests.faults import contents

DAY = 86400


def imported(meter, first, values, name="site", building=None, joins=""):
    count = len(values)
    series = Series((first + np.arange(count)) * 3600, np.full(count, 3600), np.array(values, float))
    row = {"timezone": "UTC"} | ({"building": building} if building else {})
    stated = Estate({building: {"use": "Office"}} if building else {}, {meter: row})
    with store.edit(name, "meters", f"Imported {meter}", joins=joins) as changed:
        storage.add(changed, stated, {meter: storage.Quantities(series)})
    return changed.change


def described(building, name="site", **fields):
    with store.edit(name, "meters", f"Edited {building}") as changed:
        Estate.of(changed.dataset).updated(Estate({building: fields})).save(changed)
    return changed.change


def noted(key, value, name="site", table="notes"):
    with store.edit(name, "meters", f"Noted {key}") as changed:
        changed.put_document(table, (changed.dataset.document(table) or {}) | {key: value})
    return changed.change


def values(meter):
    return store.dataset("site").series("readings", meter).value.tolist()


def estate():
    return Estate.of(store.dataset("site"))


@pytest.fixture
def days_later(monkeypatch):
    now = time.time
    return lambda days: monkeypatch.setattr(time, "time", lambda: now() + days * DAY)


def test_undo_after_importing_one_file_twice_keeps_the_dataset():
    first = imported("a", 0, [1, 2])
    second = imported("a", 0, [1, 2])
    with pytest.raises(InputError, match=f"later change {second} .* depends on it"):
        store.undo(change=first)
    assert store.undo().id == second
    assert values("a") == [1, 2]
    store.undo()
    assert (store.datasets(), [held.name for held in store.binned()]) == ([], ["site"])


def test_undo_takes_back_ones_own_change_and_never_a_colleagues(monkeypatch):
    for meter in "ab":
        imported(meter, 0, [1], building=meter.upper())
    for user, building in (("ana", "A"), ("ben", "B")):
        monkeypatch.setenv("SUDO_USER", user)
        described(building, area_m2=100.0)
    monkeypatch.setenv("SUDO_USER", "ana")
    assert store.undo().user == "ana"
    assert estate().buildings == {"A": {"use": "Office"}, "B": {"use": "Office", "area_m2": 100}}
    with pytest.raises(InputError, match="nothing to undo"):
        store.undo()


def test_a_demo_is_nobodys_change():
    own = imported("a", 0, [1])
    with store.edit("demo", "meters", "Simulated", simulated=True) as changed:
        changed.put_document("notes", {})
    assert store.changes(store.dataset("demo"))[0].user == author.WATTLOOM
    assert store.undo().id == own


def test_a_deletion_is_undone_after_other_changes_and_any_time(days_later):
    imported("a", 0, [1])
    before = store.dataset("site")
    deletion = store.delete("site")
    imported("b", 0, [2])
    days_later(400)
    store.tidy()
    with pytest.raises(InputError, match="Another dataset is now named “site”"):
        store.undo(change=deletion)
    store.rename("site", "other")
    store.undo(change=deletion)
    assert store.dataset("site") == before
    assert values("a") == [1]


def test_an_import_is_taken_back_from_beneath_later_ones_that_were_merged_with_it():
    imported("a", 0, [1, 1, 1])
    wrong = imported("a", 1, [99, 99, 99])
    for hour in range(3, 3 + 2 * draft.MERGED_AT_ONCE):
        imported("a", hour, [2])
    store.undo(change=wrong)
    assert values("a") == [1, 1, 1] + [2] * 2 * draft.MERGED_AT_ONCE


def test_a_meter_that_later_imports_continue_keeps_its_building():
    first = imported("a", 0, [1], building="Hall")
    second = imported("a", 1, [2])
    store.undo(change=first)
    assert values("a") == [2]
    assert estate() == Estate({"Hall": {"use": "Office"}}, {"a": {"timezone": "UTC", "building": "Hall"}})
    store.undo(change=second)
    assert not store.datasets()


@pytest.mark.parametrize(
    "later",
    [
        lambda: described("Hall", area_m2=5.0),
        lambda: noted("Hall", {"status": "done"}),
        lambda: noted("flat rate", ["b"]),
        lambda: store.delete("site"),
    ],
)
def test_a_later_change_that_depends_on_it_is_named(later):
    imported("a", 0, [1])
    earlier = imported("b", 0, [1], building="Hall")
    dependent = later()
    before = contents.of_store()
    with pytest.raises(InputError, match=f"later change {dependent} "):
        store.undo(change=earlier)
    assert contents.of_store() == before
    store.undo(change=dependent)
    store.undo(change=earlier)
    assert estate() == Estate({}, {"a": {"timezone": "UTC"}})


def test_tariffs_are_taken_back_one_by_one_unless_one_is_in_use():
    def added(tariff):
        editing.add("site", day_and_night(tariff, 0.3, 0.2, 23, 7))
        return store.changes(store.dataset("site"))[0].id

    imported("a", 0, [1])
    ids = {tariff: added(tariff) for tariff in ("old", "spare", "used")}
    editing.assign("site", "used")
    with pytest.raises(InputError, match="Put all meters on the tariff"):
        store.undo(change=ids["used"])
    store.undo(change=ids["spare"])
    assert [tariff.name for tariff in stored_book(store.dataset("site")).tariffs] == ["old", "used"]


def test_a_value_that_was_set_again_depends_on_the_earlier_setting():
    imported("a", 0, [1])
    first = noted("a", 1)
    second = noted("a", 2)
    with pytest.raises(InputError, match=f"later change {second} "):
        store.undo(change=first)


def test_an_undo_is_a_change_that_can_be_taken_back():
    imported("a", 0, [1])
    change = noted("a", 1)
    for expected in (None, {"a": 1}, None):
        store.undo(change=store.changes(store.dataset("site"))[0].id)
        assert store.dataset("site").document("notes") == expected
    with pytest.raises(InputError, match="taken back already"):
        store.undo(change=change)
    actions = [record.action for record in store.changes(store.dataset("site"))]
    assert actions == [
        "Took back: Noted a",
        "Made again: Noted a",
        "Took back: Noted a",
        "Noted a",
        "Imported a",
    ]


def test_a_rename_is_taken_back_beneath_an_import():
    imported("a", 0, [1])
    rename = store.rename("site", "campus")
    imported("a", 1, [2], "campus")
    store.undo(change=rename)
    assert values("a") == [1, 2]


def test_the_first_day_of_a_floor_goes_and_the_floor_stays():
    ids = []
    for days in (["mon"], ["mon", "tue"]):
        with store.edit("floor", "occupancy", "Imported") as changed:
            changed.put_frame(f"day/{days[-1]}", pd.DataFrame({"clock": [len(days)]}))
            changed.put_document("days", days)
            changed.put_document("floor", {"areas": 3})
        ids.append(changed.change)
    store.undo(change=ids[0])
    floor = store.dataset("floor")
    assert floor.tables() == ["day/tue", "days", "floor"]
    assert floor.document("days") == ["tue"]


def test_after_thirty_days_a_change_stays_listed_and_its_space_is_freed(days_later):
    imported("a", 0, [1])
    noted("a", 1)
    (replaced,) = store.dataset("site").parts["notes"]
    old = noted("a", 2)
    days_later(29)
    store.tidy()
    assert parts.path_of(replaced).exists()
    days_later(31)
    noted("b", 1)
    assert not parts.path_of(replaced).exists()
    assert [record.can_undo for record in store.changes(store.dataset("site"))] == [True, False, False, False]
    with pytest.raises(InputError, match="over 30 days old"):
        store.undo(change=old)


def test_an_undo_of_an_import_that_has_since_expired_stays_in_force(days_later):
    imported("a", 0, [1])
    wrong = imported("a", 1, [99])
    days_later(20)
    later = imported("a", 2, [3])
    store.undo(change=wrong)
    days_later(40)
    store.tidy()
    store.undo(change=later)
    assert values("a") == [1]


def test_a_feeds_imports_make_one_change_a_day_and_few_parts(monkeypatch):
    clock = [(time.time() // DAY + 1) * DAY]
    monkeypatch.setattr(time, "time", lambda: clock[0])
    imported("a", 0, [1])
    for hour in range(1, 41):
        clock[0] += DAY / 21
        imported("a", hour, [2], joins="feed")
    second, first, _ = store.changes(store.dataset("site"))
    store.tidy()
    assert len(list(parts.folder().iterdir())) < 30
    store.undo(change=first.id)
    assert values("a") == [1] + [2] * 20
    assert imported("a", 41, [3], joins="feed") > second.id  # nothing joins across another change
    store.undo(change=second.id)
    assert values("a") == [1, 3]


def test_a_damaged_history_ends_early_and_the_dataset_goes_on(home):
    imported("a", 0, [1])
    noted("a", 1)
    (part,) = store.dataset("site").parts["notes"]
    damaged = noted("a", 2)
    (path,) = (home / "store/history").iterdir()
    path.write_text(path.read_text().replace(part, part[::-1]))
    later = noted("b", 1)
    assert [record.id for record in store.changes(store.dataset("site"))] == [later]
    with pytest.raises(InputError, match="no change"):
        store.undo(change=damaged)
    store.undo()
    assert store.dataset("site").document("notes") == {"a": 2}


METERS = st.sampled_from("ab")
STEPS = st.one_of(
    st.tuples(
        st.just(imported), METERS, st.integers(0, 3), st.lists(st.integers(1, 9), min_size=1, max_size=3)
    ),
    st.tuples(st.just(noted), st.sampled_from("xyz"), st.integers(0, 99)),
    st.tuples(st.just(None), st.integers(0, 20)),
)
NUMBERS = itertools.count()


@pytest.mark.slow
@settings(max_examples=20, phases=[Phase.generate])
@given(st.lists(STEPS, min_size=4, max_size=10))
def test_any_undos_leave_what_the_other_changes_alone_would(steps):
    name = f"site {next(NUMBERS)}"
    imported("first", 0, [1], name)
    made = {}
    for step, *arguments in steps:
        if step:
            made[step(*arguments, name=name)] = step, arguments
        elif changes := store.changes(store.dataset(name))[:-1]:
            try:
                store.undo(change=changes[arguments[0] % len(changes)].id)
            except InputError as refusal:
                assert any(why in refusal.cause for why in ("depends", "already", "no longer fits"))
    imported("first", 0, [1], f"{name} afresh")
    for record in reversed(store.changes(store.dataset(name))):
        if record.id in made and not record.undone_by:
            step, arguments = made[record.id]
            step(*arguments, name=f"{name} afresh")
    undone, afresh = (
        contents.of_dataset(store.dataset(each), by_key=True) for each in (name, f"{name} afresh")
    )
    assert undone == afresh
