from datetime import UTC, datetime

import pytest

from core import store
from core.runtime import workspace
from tests.faults import contents

READINGS = workspace.SHIPPED / "examples/regions/load.csv"


def test_history_undo_and_purge(wattloom, monkeypatch):
    began = datetime.now(UTC).replace(microsecond=0)
    for user, command in [
        ("ana", ["import", "regions", READINGS, "--name", "grid"]),
        ("ben", ["rename", "grid", "france"]),
        ("ana", ["delete", "france", "--yes"]),
    ]:
        monkeypatch.setenv("SUDO_USER", user)
        assert wattloom(*command).code == 0
    changes = wattloom("history", "france", "--json").json["changes"]
    assert [(change["id"], change["user"], change["action"]) for change in changes] == [
        (3, "ana", "Deleted “france”"),
        (2, "ben", "Renamed “grid” to “france”"),
        (1, "ana", "Imported load.csv into “grid”"),
    ]
    assert began <= datetime.fromisoformat(changes[0]["time"]) <= datetime.now(UTC)
    assert "the later change 3 (Deleted “france”, by ana) depends on it" in wattloom("undo", "--id", 2).err
    assert wattloom("undo", "france", "--json").json["changes"][0]["id"] == 3
    assert "Delete it first" in wattloom("purge", "france").err
    assert wattloom("undo", 2).out == "Undone: Renamed “grid” to “france”.\n"
    assert "(taken back by change 5)" in wattloom("history", "grid").out
    wattloom("undo")
    assert wattloom("datasets", "--json").json == {"datasets": [], "bin": ["grid"]}
    assert wattloom("purge", "--json").json["purged"] == ["grid"]
    assert wattloom("history", "grid").code == 2


@pytest.mark.parametrize("kind", store.KINDS)
def test_undo_after_importing_one_file_twice_takes_back_only_the_second(kind, wattloom):
    zone = ["--timezone", "Europe/Berlin"] if kind == "air" else []
    for _ in range(2):
        assert wattloom("import", kind, READINGS.parents[1] / kind, "--name", "own", *zone).code == 0
    twice = contents.of_store()
    assert wattloom("undo", "--json").json["changes"][0]["id"] == 2
    assert contents.of_store() == twice != {}
