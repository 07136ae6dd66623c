"""Root in the service's workspace, a workspace that is read-only, and nowhere to keep compiled code."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from dashboard.accounts import users
from dashboard.server.factory import create_app
from tests.dashboard.visitor import Visitor, drawn, errors
from tests.faults import contents
from tests.faults.children import NOBODY, command, in_child, unprivileged
from tests.faults.test_format_1 import KEPT


@pytest.fixture
def home(monkeypatch):
    """A format-1 workspace of an ordinary user, in a folder that any user can reach."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        shutil.copytree(KEPT / "store", Path(folder, "home/store"))
        for path in Path(folder).rglob("*") if os.geteuid() == 0 else ():
            os.chown(path, NOBODY, NOBODY)
        monkeypatch.setenv("WATTLOOM_HOME", f"{folder}/home")
        yield Path(folder, "home")


@pytest.fixture
def root(unavailable):
    if os.geteuid() != 0:
        unavailable("Only root can act as two users")


def owners(home):
    return {path.stat().st_uid for path in (home, *home.rglob("*"))}


def make_read_only(home):
    for path in (home, *home.rglob("*")):
        path.chmod(0o555 if path.is_dir() else 0o444)


def test_what_root_writes_belongs_to_the_workspaces_owner(root, wattloom, export, home):
    assert wattloom(*export("north")).code == wattloom("shapes", "site").code == 0
    users.add("ana", "editor", None)
    assert owners(home) == {NOBODY}
    assert not (home / "cache").exists()  # whose pickles root must not load
    assert command(unprivileged, "undo", "--id", "2").code == 0


def test_a_file_that_root_left_is_not_called_damaged(root, wattloom, home):
    wattloom("datasets")
    os.chown(home / "store/manifest.json", 0, 0)
    refused = command(unprivileged, "datasets")
    assert refused.code == 2
    assert "manifest.json: It belongs to the user root" in refused.err


@pytest.mark.parametrize("folder_is_there", [True, False])
def test_what_root_restores_belongs_to_the_service(root, folder_is_there, wattloom, home):
    before = contents.of_store()
    wattloom("backup", home.with_name("backup.zip"))
    shutil.rmtree(home)
    if folder_is_there:
        home.mkdir()
        os.chown(home, NOBODY, NOBODY)
    assert wattloom("restore", home.with_name("backup.zip")).code == 0
    assert owners(home) == {NOBODY}
    assert in_child(unprivileged, contents.of_store) == before


def test_a_read_only_workspace_is_read_and_refuses_changes_in_one_sentence(home, wattloom, export, tmp_path):
    with pytest.MonkeyPatch.context() as patch:  # so that the child need not read the libraries
        patch.setenv("WATTLOOM_HOME", str(tmp_path / "other"))
        wattloom(*export("north"))
        for arguments in (
            ["shapes", "site"],
            ["backup", tmp_path / "backup.zip"],
            ["user", "add", "ana", "--sso"],
        ):
            wattloom(*arguments)
    make_read_only(home)
    before = contents.of_files(home)
    assert command(unprivileged, "shapes", "campus", "--json").json["buildings"] == 4
    assert command(unprivileged, "backup", home.with_name("backup.zip")).code == 0
    for arguments in (["rename", "campus", "x"], ["undo"], ["purge"], ["user", "add", "ana", "--sso"]):
        refused = command(unprivileged, *arguments)
        assert refused.code == 2
        assert refused.err.endswith("The workspace is read-only; nothing was changed. Make it writable.\n")
    assert contents.of_files(home) == before


@pytest.mark.slow
def test_a_read_only_workspace_is_served(home):
    Visitor(create_app().server.test_client()).open("data")  # a server has run on it before
    make_read_only(home)  # which does not stop root, who is sent to the same temporary folder as a guest
    visitor = Visitor(create_app().server.test_client())
    visitor.open("benchmark", tab="mix", field="timezone", dataset="campus")
    reply = visitor.settle()
    assert drawn(reply)["benchmark-finding"]["children"] and not errors(reply)
    assert not list(home.glob("cache/*/*"))


@pytest.mark.slow
def test_compiled_code_goes_to_the_workspace_if_there_is_no_other_place(tmp_path):
    (tmp_path / "kernel.py").write_text("import core, numba\nprint(numba.njit(cache=True)(lambda: 6 * 7)())")
    for name in ("__pycache__", "cache"):  # not even root can make a folder where a file is
        (tmp_path / name).touch()
    places = {"XDG_CACHE_HOME": tmp_path / "cache", "WATTLOOM_HOME": tmp_path / "home", "NUMBA_CACHE_DIR": ""}
    environment = os.environ | {name: str(place) for name, place in places.items()}
    ended = subprocess.run(
        [sys.executable, tmp_path / "kernel.py"], env=environment, capture_output=True, text=True
    )
    assert ended.stdout == "42\n", ended.stderr
    assert list((tmp_path / "home/compiled").rglob("*.nbc"))
