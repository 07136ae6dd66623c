"""Three ways in which Windows differs, each simulated."""

import io
import itertools
import mimetypes
import sys
from pathlib import Path

import pytest

from core import store
from core.runtime import files, jobs, workspace
from dashboard.server.factory import create_app
from tests.conftest import exit_code


@pytest.fixture
def held_by_others(monkeypatch):
    """Replacing a file or reading one succeeds only at the third try."""
    monkeypatch.setattr(files, "BUSY_SECONDS", 60)

    def refusing(method):
        tries = itertools.count(1)

        def attempt(path, *arguments):
            if path.is_relative_to(workspace.home()) and next(tries) % 3:
                raise PermissionError(13, "Access is denied", str(path))
            return method(path, *arguments)

        return attempt

    for name in ("replace", "read_bytes"):
        monkeypatch.setattr(Path, name, refusing(getattr(Path, name)))


def test_the_manifest_and_a_jobs_status_wait_for_their_readers(held_by_others, wattloom, export):
    assert wattloom(*export("north")).code == 0
    assert [dataset.name for dataset in store.datasets()] == ["site"]
    jobs._record(done := jobs.Status("job", "done"))
    assert jobs.status("job") == done


def test_a_script_is_a_script_whatever_the_registry_says(monkeypatch):
    mimetypes.init()
    for suffix in (".js", ".css"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    assert mimetypes.guess_type("a.js")[0] == "text/plain"
    client = create_app().server.test_client()
    assert client.get("/assets/00-wattloom.js").mimetype.endswith("/javascript")
    assert client.get("/assets/00-base.css").mimetype == "text/css"


def test_output_that_is_redirected_is_utf_8(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), "cp1252"))
    rooms = workspace.SHIPPED / "examples/air/rooms.csv"
    assert exit_code(["import", "air", rooms, "--timezone", "UTC", "--name", "CO₂ at school"]) == 0
    assert "CO₂ at school" in written.getvalue().decode()
