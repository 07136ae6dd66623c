"""A full disk is called that, loses nothing, and can be emptied."""

import errno
import io
import os

import pytest

from core import store
from core.errors import InputError
from core.ingest.uploads import Upload
from core.runtime.disk_cache import DiskCache
from core.store import manifest
from tests.faults import contents
from tests.faults.children import command, in_child, on_a_full_disk

MARKER = "Hidden Hall"


def files_with_marker(home):
    return [
        path for path, content in contents.of_files(home).items() if content and MARKER.encode() in content
    ]


def test_a_full_disk_is_not_taken_for_damage_and_ends_no_login():
    in_child(lambda: None, lambda: DiskCache("logins").use(lambda disk: disk.set("session", "ana")))
    with pytest.raises(InputError, match=r"full|cannot be used"):
        in_child(on_a_full_disk, lambda: DiskCache("logins").use(lambda disk: disk.set("another", "ben")))
    assert DiskCache("logins").use(lambda disk: disk.get("session")) == "ana"


@pytest.mark.parametrize("disk", [lambda: None, on_a_full_disk], ids=["with room", "full"])
def test_a_purge_leaves_nothing_in_the_store_the_cache_or_the_uploads(disk, wattloom, export, home):
    wattloom(*export("north", dataset="kept"))
    before = contents.of_store()
    wattloom(*export(MARKER))
    wattloom("shapes", "site")
    (Upload.new().folder / "readings.csv").write_text(MARKER)
    wattloom("delete", "site", "--yes")
    assert {path.relative_to(home).parts[0] for path in files_with_marker(home)} == {
        "store",
        "cache",
        "uploads",
    }
    assert command(disk, "purge", "--json").json["purged"] == ["site"]
    assert files_with_marker(home) == []
    assert (contents.of_store(), store.binned()) == (before, [])
    store.undo("kept")
    assert manifest.purge_marks() == []
    assert "site" not in manifest.path().read_text()


def test_a_purge_spares_files_that_wait_to_be_imported(wattloom, export):
    wattloom(*export("north"))
    (waiting := Upload.new()).receive("files", [("south.csv", 4)], io.BytesIO(b"time"))
    wattloom("delete", "site", "--yes", "--purge")
    assert waiting.names() == ["south.csv"]


def test_on_a_full_disk_a_dataset_can_be_removed_without_the_bin(wattloom, export, home):
    wattloom(*export(MARKER))
    assert "disk is full" in command(on_a_full_disk, "delete", "site", "--yes").err
    assert command(on_a_full_disk, "delete", "site", "--yes", "--purge").code == 0
    assert files_with_marker(home) == store.datasets() == []


def test_deleting_makes_room_for_itself_from_the_cache(wattloom, export, home, monkeypatch):
    wattloom(*export("north"))
    wattloom("shapes", "site")
    flush = os.fsync

    def full_while_there_is_a_cache(descriptor):
        if any((home / "cache").iterdir()):
            raise OSError(errno.ENOSPC, "No space left on device")
        flush(descriptor)

    monkeypatch.setattr(os, "fsync", full_while_there_is_a_cache)
    store.delete("site")
    assert [dataset.name for dataset in store.binned()] == ["site"]
