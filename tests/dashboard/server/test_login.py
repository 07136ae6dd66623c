import time

import pytest

from dashboard.accounts import users
from dashboard.server import sessions, throttle


def is_in(visitor):
    return visitor.client.get(f"{visitor.root}_dash-layout").status_code == 200


def test_logging_in_leads_to_the_page_that_was_asked_for(visit, accounts):
    client = visit(PREFIX="energy").client
    form = client.get("/energy/benchmark?dataset=B%C3%A2timent&k=4").location
    assert form.startswith("/energy/login?")
    done = client.post(form, data={"username": "Vic ", "password": accounts})
    assert done.location == "/energy/benchmark?dataset=B%C3%A2timent&k=4"


@pytest.mark.parametrize(
    "target", ["//example.test", "/example.test", "https://example.test", "\\x", "a?\r\nb"]
)
def test_logging_in_never_leads_elsewhere(target, visit, accounts):
    assert visit().log_in("vic", accounts, query_string={"next": target}).location == "/"


def test_a_wrong_name_and_a_wrong_password_look_alike_and_are_not_logged(visit, accounts, caplog):
    visitor = visit()
    wrong = {name: visitor.log_in(name, "hunter222") for name in ("vic", "nobody")}
    assert {response.status_code for response in wrong.values()} == {401}
    assert wrong["vic"].text.replace('"vic"', '"nobody"') == wrong["nobody"].text
    assert not is_in(visitor)
    assert "failed" in caplog.text
    assert "hunter" not in caplog.text and "nobody" not in caplog.text
    assert "<b>" not in visitor.log_in('"><b>', "x").text


def test_guessing_is_throttled_across_server_processes_and_for_a_while(visit, accounts, monkeypatch):
    visitors = visit(), visit()
    assert [visitors[turn % 2].log_in("vic", "guess").status_code for turn in range(6)] == [401] * 5 + [429]
    assert visitors[0].log_in("VIC", accounts, headers={"X-Forwarded-For": "192.0.2.1"}).status_code == 429
    assert visitors[0].log_in("vic", accounts, environ_base={"REMOTE_ADDR": "192.0.2.1"}).status_code == 303
    assert {visitors[0].log_in("eda", accounts).status_code for _ in range(7)} == {303}
    later = time.time() + throttle.THROTTLE_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert visitors[1].log_in("vic", accounts).status_code == 303


def test_behind_a_trusted_proxy_each_client_has_its_own_allowance(visit, accounts):
    visitor = visit(TRUSTED_PROXY="127.0.0.1")
    clients = ["192.0.2.1"] * 6 + ["192.0.2.2"]
    tries = [visitor.log_in("vic", "guess", headers={"X-Forwarded-For": client}) for client in clients]
    assert [response.status_code for response in tries[-2:]] == [429, 401]


def test_the_cookie_is_safe(visit, accounts):
    visitor = visit(PREFIX="/energy/")
    plain = set(visitor.log_in("vic", accounts).headers["Set-Cookie"].split("; ")[1:])
    assert plain == {"HttpOnly", "Path=/energy/", "SameSite=Lax"}
    secure = visitor.log_in("vic", accounts, headers={"X-Forwarded-Proto": "https"})
    assert "; Secure" in secure.headers["Set-Cookie"]


@pytest.mark.parametrize("ending", ["logout", "removal", "new password", "time"])
def test_a_copied_cookie_dies_with_its_login(ending, visit, accounts, monkeypatch):
    owner, copier = visit(), visit()
    owner.log_in("vic", accounts)
    copier.client.set_cookie("wattloom", owner.client.get_cookie("wattloom").value)
    assert is_in(copier)
    later = time.time() + sessions.LOGIN_SECONDS + 1
    {
        "logout": lambda: owner.client.post("/logout"),
        "removal": lambda: users.ROSTER.remove("vic"),
        "new password": lambda: users.add("vic", None, "another one"),
        "time": lambda: monkeypatch.setattr(time, "time", lambda: later),
    }[ending]()
    assert not is_in(owner)
    assert not is_in(copier)
