import io

from dashboard.accounts import users


def test_users_are_added_changed_listed_and_removed(wattloom, monkeypatch, home):
    monkeypatch.setattr("sys.stdin", io.StringIO("first secret\nsecond secret\r\n"))
    assert wattloom("user", "add", "Ana", "--role", "editor").code == 0
    assert wattloom("user", "add", "ana").out == "Changed the editor “ana”.\n"
    assert wattloom("user", "add", "bo", "--sso").code == 0
    listed = [{"name": "ana", "role": "editor"}, {"name": "bo", "role": "viewer"}]
    assert wattloom("user", "list", "--json").json == {"users": listed}
    assert users.verify("ana", "second secret").password_hash.startswith("scrypt:")
    assert not users.verify("ana", "first secret")
    assert not users.verify("bo", "")
    assert "secret" not in (home / "access/users.json").read_text()
    assert [wattloom("user", "remove", "bo").code for _ in range(2)] == [0, 2]


def test_a_short_or_missing_password_adds_nobody(wattloom, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("short\n"))
    for _ in range(2):
        assert "too short" in wattloom("user", "add", "ana").err
    assert not users.ROSTER.read()
