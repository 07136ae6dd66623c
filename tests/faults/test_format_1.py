"""A workspace that format 1 wrote, from the simulated examples. Never make it again: users have such ones."""

import itertools
import json
import os
import shutil
from datetime import date
from pathlib import Path

import pytest

from core import store, tariffs
from core.buildings import settings
from core.floor import storage
from core.store import manifest
from tests.faults import contents
from tests.faults.children import killed_at

KEPT = Path(__file__).with_name("format-1")


@pytest.fixture(autouse=True)
def restored(home):
    shutil.copytree(KEPT / "store", home / "store")


def test_every_table_holds_what_was_written():
    assert contents.of_store() == json.loads((KEPT / "digests.json").read_text())


def test_what_users_set_is_understood_and_can_be_undone():
    campus = store.dataset("campus")
    assert tariffs.currency(campus) == "CHF"
    assert settings.statuses(campus) == {"Aravaca Works": settings.Status("done", date(2024, 9, 2))}
    assert settings.correction(campus, "Aravaca Market").shift_hours == 1
    assert settings.schedules(campus)["Aravaca Works"].week[0] == (8, 18)
    store.undo()
    assert store.dataset("site").fingerprint == campus.fingerprint


def test_it_is_migrated_when_it_is_first_opened_and_no_part_is_touched(home):
    parts = contents.of_files(home / "store/parts")
    ids = [dataset.id for dataset in store.datasets()]
    assert json.loads(manifest.path().read_text())["format"] == 2
    assert len(set(ids)) == 4
    assert contents.of_files(home / "store/parts") == parts


def test_a_dataset_that_was_deleted_last_is_in_the_bin():
    old = json.loads(manifest.path().read_text())
    old |= {"previous": dict(old["datasets"]), "action": "Deleted “rooms”"}
    del old["datasets"]["rooms"]
    manifest.path().write_text(json.dumps(old))
    for part in manifest.path().parent.glob("parts/*"):
        os.utime(part, (0, 0))  # a new part is never swept
    store.tidy()
    assert [dataset.name for dataset in store.binned()] == ["rooms"]
    store.undo()
    test_every_table_holds_what_was_written()


@pytest.mark.slow
def test_a_kill_at_any_line_of_the_migration_loses_nothing(home):
    watched = ("store/migration.py", "store/history.py", "runtime/files.py")
    for point in itertools.count(step=2):
        shutil.rmtree(home)
        shutil.copytree(KEPT / "store", home / "store")
        if not killed_at(point, store.datasets, watched):
            break
        assert store.undo().action == "Renamed “site” to “campus”"
        assert [dataset.size_bytes > 0 for dataset in store.datasets()] == [True] * 4
    assert point > 40


@pytest.mark.slow
def test_every_kind_is_read_by_its_analysis(wattloom):
    assert wattloom("shapes", "campus", "--json").json["buildings"] == 4
    assert wattloom("gcc", "regions", "--json").json["series"] == 24
    assert "Classroom 1.04" in str(wattloom("air", "rooms", "--model", "level", "--json").json)
    floor = storage.load_floor(dataset := store.dataset("floor"))
    days = [storage.load_day(dataset, floor, name) for name in storage.day_names(dataset)]
    assert [day.has_counts for day in days] == [True] * 3
