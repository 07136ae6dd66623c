"""A server with no users: closed by default, and opened by its start-up token."""

import pytest

from core import store
from dashboard.accounts import tokens, users


@pytest.fixture(autouse=True)
def datasets():
    for name, simulated in (("private", False), ("demo-regions", True), ("own simulation", True)):
        with store.edit(name, "regions", "Added", simulated=simulated) as draft:
            draft.put_document("note", 1)


def sees(visitor):
    visitor.open("data", tab="datasets")
    text = visitor.ask().text
    return {dataset.name for dataset in store.datasets() if dataset.name in text}


def test_a_visitor_on_this_machine_sees_the_demos_and_how_to_log_in(visit):
    visitor = visit()
    assert sees(visitor) == {"demo-regions"}
    assert "To log in" in visitor.client.get("/_dash-layout").text
    assert visitor.client.get("/export?dataset=private").status_code == 403
    assert visitor.edit("rename", name="private", to="mine").status_code == 403


def test_the_token_logs_in_on_any_page_and_outlasts_a_restart(visit):
    token = tokens.start_up_token()
    visitor = visit()
    visitor.client.get("/gcc?token=wrong")
    assert sees(visitor) == {"demo-regions"}
    visitor.client.get(f"/gcc?lag=3&token={token}")
    assert len(sees(visitor)) == 3
    assert "To log in" not in visitor.client.get("/_dash-layout").text

    restarted = visit()
    assert restarted.log_in("", "wrong").status_code == 401
    assert restarted.log_in("", token).status_code == 303
    assert len(sees(restarted)) == 3


def test_a_new_start_up_token_ends_the_old_ones_logins(visit, monkeypatch):
    visitor = visit(TOKEN="first")
    visitor.client.get("/?token=first")
    assert len(sees(visitor)) == 3
    monkeypatch.setenv("WATTLOOM_TOKEN", "second")
    assert sees(visitor) == {"demo-regions"}


def test_removing_the_last_user_opens_nothing(visit, accounts):
    visitor = visit()
    visitor.log_in("eda", accounts)
    for name in ("eda", "vic"):
        users.ROSTER.remove(name)
    assert sees(visitor) == {"demo-regions"}


def test_an_api_token_is_stored_hashed_limited_and_revoked(visit, wattloom, home):
    token = wattloom("token", "add", "billing", "--dataset", "private", "--json").json["token"]
    assert not any(token.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())
    listed = {"name": "billing", "role": "viewer", "limits": {"private": []}}
    assert wattloom("token", "list", "--json").json == {"tokens": [listed]}
    visitor = visit()
    visitor.client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
    store.rename("private", "renamed")
    assert sees(visitor) == {"renamed"}
    assert visitor.edit("delete", name="renamed").status_code == 403
    assert wattloom("token", "remove", "billing").code == 0
    assert visitor.ask().status_code == 401


def test_only_an_administrator_manages_users(visit, accounts):
    new = {"name": "Ola", "password": "long enough", "role": "editor", "access": store.dataset("private").id}
    editor = visit()
    editor.log_in("eda", accounts)
    assert "vic" not in str(editor.open("users"))
    editor.current = {"page": "users", "view": {}}
    assert editor.ask().status_code == 403
    assert "administrator" in editor.edit("add", **new).json["error"]

    owner = visit(owner=True)
    owner.open("users")
    assert owner.edit("add", **new | {"password": "short"}).json["field"] == "password"
    assert owner.edit("add", **new).json["message"] == "Added “Ola”."
    assert editor.log_in("ola", "long enough").status_code == 303
    assert sees(editor) == {"private"}
    assert "error" in owner.edit("change", name="Ola", role="admin").json
    owner.edit("limit", name="Ola", access="*", how="only")
    assert len(sees(editor)) == 3
