import re

import pytest

from core import store
from core.runtime import jobs
from dashboard.components.page import Slot
from dashboard.pages import all_pages
from tests.core.runtime.test_cache import poll, until_released
from tests.dashboard.visitor import errors


def every_route(app):
    for rule in app.server.url_map.iter_rules():
        for method in rule.methods & {"GET", "POST", "PUT", "DELETE"}:
            yield method, re.sub(r"<.*?>", "x", rule.rule)


def test_an_unreadable_list_of_users_admits_nobody_and_tells_nothing(visit, accounts, home):
    client = visit().client
    (home / "access/users.json").write_text("{")
    response = client.get("/")
    assert response.status_code == 503
    assert str(home) not in response.text


def test_no_route_answers_without_a_login(visit, accounts):
    visitor = visit()
    answers = {
        (method, path): visitor.client.open(path, method=method) for method, path in every_route(visitor.app)
    }
    assert {path for (_, path), response in answers.items() if response.status_code == 200} == {
        "/login",
        "/healthz",
    }
    assert {response.status_code for response in answers.values()} == {200, 302, 303, 401}
    assert answers["GET", "/healthz"].json == {"status": "ok"}
    assert visitor.route("benchmark").status_code == 401


def test_a_viewer_may_post_only_what_reads(visit, accounts):
    visitor = visit()
    visitor.log_in("vic", accounts)
    assert visitor.route("benchmark").status_code == 200
    for method, path in every_route(visitor.app):
        if method != "GET" and path not in (
            "/login",
            "/logout",
            "/paint",
            "/download/x/x.csv",
            "/_dash-update-component",
        ):
            assert visitor.client.open(path, method=method).status_code == 403


@pytest.mark.parametrize(("name", "left"), [("vic", 1), ("eda", 0)])
def test_not_even_a_careless_page_lets_a_viewer_edit(name, left, visit, accounts, monkeypatch):
    with store.edit("site", "meters", "Added") as draft:
        draft.put_document("note", 1)
    page = all_pages()["benchmark"]
    for slot in list(page.slots):
        monkeypatch.delitem(page.slots, slot)
    monkeypatch.setitem(page.slots, "careless", Slot(lambda view: store.delete("site"), None))
    monkeypatch.setitem(vars(page), "layout", lambda view: [])
    visitor = visit()
    visitor.log_in(name, accounts)
    visitor.open("benchmark")
    assert len(errors(visitor.paint())) == len(store.datasets()) == left


def test_a_viewer_can_cancel_an_analysis_but_not_an_import(visit, accounts, home):
    analysis, import_ = poll(until_released, until=bool), jobs.start(until_released)
    visitor = visit()
    visitor.log_in("vic", accounts)
    visitor.current = {"page": "benchmark", "view": {"dataset": ""}}
    assert visitor.ask(cancel=import_.id).status_code == 403
    assert visitor.ask(cancel=analysis.id).status_code == 200
    assert [jobs.status(job.id).state for job in (analysis, import_)] == ["cancelled", "running"]
    (home / "release").touch()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Sec-Fetch-Site": "same-origin", "Origin": "https://behind.a.proxy.test"}, 200),
        ({"Origin": "http://localhost"}, 200),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "http://example.test"}, 403),
        ({"Origin": "null"}, 403),
        ({"Referer": "http://example.test/page"}, 403),
    ],
)
def test_posts_from_other_sites_are_refused(headers, status, visit):
    assert visit().route("benchmark", {"headers": headers}).status_code == status


def test_single_sign_on_believes_only_the_named_proxy(visit, accounts):
    visitor = visit(TRUSTED_PROXY="192.0.2.0/24", USER_HEADER="X-Remote-User")

    def status(name, address, method="GET"):
        headers = {"X-Remote-User": name, "X-Forwarded-For": "192.0.2.7"}
        request = {"method": method, "headers": headers, "environ_base": {"REMOTE_ADDR": address}}
        return visitor.client.open("/", **request).status_code

    assert [status("eda", address) for address in ("192.0.2.7", "127.0.0.1", "198.51.100.1")] == [
        200,
        403,
        403,
    ]
    assert [status(name, "192.0.2.7") for name in ("newcomer", "")] == [200, 403]
    # Only an editor gets far enough to learn that this address takes no post.
    assert [status(name, "192.0.2.7", "POST") for name in ("EDA", "newcomer")] == [405, 403]
    assert visitor.log_in("eda", accounts).status_code == 403
