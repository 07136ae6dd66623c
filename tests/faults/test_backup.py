"""A backup holds everything that lasts, as of one moment, and a damaged one restores nothing."""

import hashlib
import json
import time
import zipfile

import pytest

from core import store
from core.runtime import workspace
from core.runtime.progress import reporting_to
from core.store import parts
from dashboard.accounts import users
from tests.faults import contents
from tests.faults.children import command, on_a_full_disk


@pytest.fixture
def backup(wattloom, export, tmp_path):
    """Of a workspace without users, where "site" has had two imports."""
    for name in ("north", "south"):
        wattloom(*export(name))
    assert wattloom("backup", tmp_path / "backup.zip", "--json").json["datasets"] == ["site"]
    return tmp_path / "backup.zip"


def test_datasets_history_bin_users_and_any_other_lasting_file_come_back(
    backup, wattloom, export, tmp_path, monkeypatch
):
    wattloom(*export("east", dataset="old"))
    store.delete("old")
    users.add("ana", "editor", "her password")
    for folder in ("layouts", "store/feeds"):
        (workspace.folder(folder) / "kept.json").write_text("{}")

    def everything():
        others = sorted(path.parent.name for path in workspace.home().rglob("kept.json"))
        return (
            contents.of_store(),
            store.binned(),
            store.changes(store.dataset("site")),
            users.verify("ana", "her password"),
            others,
        )

    before = everything()
    wattloom("backup", backup)
    assert backup.stat().st_mode & 0o077 == 0
    monkeypatch.setenv("WATTLOOM_HOME", str(tmp_path / "elsewhere"))
    assert wattloom("restore", backup).code == 0
    assert everything() == before
    store.undo(change=1)
    assert store.dataset("site").series_names("readings") == ["south 0", "south 1", "south 2"]


def test_it_is_of_one_moment_however_long_it_takes(backup, wattloom, monkeypatch):
    before = contents.of_store()
    now = time.time

    def meanwhile(step, fraction):
        if step == "Writing the backup" and not fraction:
            with store.edit("site", "meters", "Emptied") as draft:
                draft.drop("readings")
            monkeypatch.setattr(time, "time", lambda: now() + 40 * 86400)
            store.tidy()

    with reporting_to(meanwhile):
        store.back_up(backup)
    assert contents.of_store() != before
    assert wattloom("restore", backup, "--yes").code == 0
    assert contents.of_store() == before


def test_it_mends_a_damaged_workspace_and_asks_before_replacing_a_sound_one(
    backup, wattloom, home, monkeypatch
):
    before = contents.of_store()
    monkeypatch.setattr("sys.stdin.readline", lambda: "n\n")
    store.rename("site", "campus")
    assert wattloom("restore", backup).code == 1
    assert store.dataset("campus")
    for path in (home / "store/manifest.json", *parts.folder().iterdir()):
        path.write_text("?")
    assert wattloom("restore", backup).code == 0
    assert contents.of_store() == before


def with_another_file(backup, name):
    with zipfile.ZipFile(backup) as archive:
        held = {each: archive.read(each) for each in archive.namelist()}
    listing = json.loads(held["wattloom-backup.json"])
    listing["files"][name] = hashlib.sha256(b"").hexdigest()
    with zipfile.ZipFile(backup, "w") as archive:
        for each, content in (held | {name: b"", "wattloom-backup.json": json.dumps(listing)}).items():
            archive.writestr(each, content)


def with_a_flipped_bit(backup):
    content = bytearray(backup.read_bytes())
    content[len(content) // 2] ^= 4
    backup.write_bytes(content)


@pytest.mark.parametrize(
    "spoil",
    [
        with_a_flipped_bit,
        lambda backup: backup.write_bytes(backup.read_bytes()[:-100]),
        lambda backup: with_another_file(backup, "store/../../elsewhere"),
    ],
)
def test_a_damaged_backup_changes_nothing(spoil, backup, wattloom, home):
    spoil(backup)
    before = contents.of_files(home)
    assert "It is damaged" in wattloom("restore", backup, "--yes").err
    assert contents.of_files(home) == before


def test_a_backup_that_fails_leaves_the_earlier_one(backup, wattloom):
    earlier = backup.read_bytes()
    assert "no room for the backup" in command(on_a_full_disk, "backup", backup).err
    parts.path_of(store.dataset("site").parts["readings"][0]).write_text("?")
    assert "“site” is damaged" in wattloom("backup", backup).err
    assert backup.read_bytes() == earlier
