"""A kill, a full disk or a second writer leaves the old dataset or the new one, whole."""

import errno
import itertools
import multiprocessing
import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from core import store
from core.ingest.importer import importer
from core.ingest.report import Report
from core.runtime.locks import locked
from tests.faults import contents
from tests.faults.children import killed_at

WATTLOOM = Path(sys.executable).with_name("wattloom")
WRITING_CODE = tuple(f"store/{name}.py" for name in ("writing", "restoring", "editing", "sweeping"))


def importing(path):
    meters = importer("meters")
    parsed = meters.parse([Path(path)], "site", meters.options(unit="kWh", timezone="UTC"), Report())

    def save():
        with store.edit("site", "meters", "Imported") as draft:
            parsed.save(draft)

    return save


def state():
    return contents.of_store(), [dataset.name for dataset in store.binned()]


@pytest.mark.slow
@pytest.mark.parametrize("what", ["import", "rename", "undo", "purge", "restore"])
def test_a_kill_at_any_line_leaves_the_old_or_the_new(what, wattloom, export, home, tmp_path):
    wattloom(*export("north", days=2))
    store.back_up(tmp_path / "backup.zip")
    wattloom(*export("east", days=2))
    shutil.copytree(home, tmp_path / "before")
    change = {
        "import": importing(export("south", days=2)[2]),
        "rename": lambda: store.rename("site", "x"),
        "undo": lambda: store.undo(change=1),
        "purge": lambda: store.purge([store.dataset("site")]),
        "restore": lambda: store.restore(tmp_path / "backup.zip"),
    }[what]
    old = state()
    change()
    new = state()
    outcomes = []
    for point in itertools.count(step=3):
        shutil.rmtree(home)
        shutil.copytree(tmp_path / "before", home)
        if not killed_at(point, change, (*WRITING_CODE, "runtime/files.py")):
            break
        outcomes.append([old, new].index(state()))
        if not outcomes[-1] and point % 24 == 0:
            change()
            assert state() == new
            assert not [*home.rglob("*.tmp"), *(home / "locks").iterdir()]
    assert outcomes == sorted(outcomes)
    assert set(outcomes) == {0, 1}


@pytest.mark.parametrize("room", [1000, 30_000])
def test_an_import_that_fills_the_disk_says_so_and_changes_nothing(room, wattloom, export, home):
    wattloom(*export("north"))
    before = contents.of_files(home)
    ended = subprocess.run(
        [WATTLOOM, *export("south", meters=20)],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )
    assert ended.stderr == "The workspace's disk is full; nothing was changed. Free some space.\n"
    assert ended.returncode == 2
    assert contents.of_files(home) == before


def test_whichever_file_fills_the_disk_the_message_is_true(wattloom, export, home, monkeypatch):
    wattloom(*export("north"))
    before, command, flush = contents.of_files(home), export("south"), os.fsync
    for room in itertools.count():
        flushes = itertools.count()

        def fill(descriptor, room=room, flushes=flushes):
            if next(flushes) >= room:
                raise OSError(errno.ENOSPC, "No space left on device")
            flush(descriptor)

        monkeypatch.setattr(os, "fsync", fill)
        if (ended := wattloom(*command)).code == 0:
            break
        assert "disk is full" in ended.err
        assert contents.of_files(home) == before
    assert room > 2
    assert len(store.dataset("site").series_names("readings")) == 6


def test_two_imports_at_once_both_survive(export):
    saves = [importing(export(name)[2]) for name in ("north", "south")]  # both are read before either writes
    both = [multiprocessing.get_context("fork").Process(target=save) for save in saves]
    with locked("store"):
        for process in both:
            process.start()
    for process in both:
        process.join()
    dataset = store.dataset("site")
    meters = [f"{name} {number}" for name in ("north", "south") for number in range(3)]
    assert dataset.series_names("readings") == meters
    assert sorted(dataset.frame("meters")["meter"]) == meters
