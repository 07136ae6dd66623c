from datetime import UTC, datetime

from core.runtime import workspace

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
