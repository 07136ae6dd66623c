"""Posting to a feed, who sees what of feeds, and servers that run them."""

import io
import json
import subprocess
import sys
from contextlib import ExitStack

import pytest
from openapi_spec_validator import validate

from core import feeds, store
from core.demo import meters
from core.floor import storage
from core.runtime import jobs, workspace
from core.runtime.cache import deferring
from dashboard.accounts import limits, tokens, users
from dashboard.pages import all_pages
from dashboard.server.api import posting
from dashboard.server.chores.warming import warm
from tests.browser.driver import ROOT, serving
from tests.core.feeds.readings import DAILY, ZONE, air, day, totals
from tests.dashboard.visitor import drawn, errors
from tests.servers import until


@pytest.fixture
def post(visit, monkeypatch):
    monkeypatch.setattr(posting, "in_worker", lambda function, *args: function(*args))
    client = visit().client
    editor = tokens.add("sender", "editor")

    def post(id, token=editor, **body):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return client.post(f"/api/feeds/{id}", headers=headers, **body)

    post.client = client
    return post


def test_a_posted_file_is_imported_once_or_waits(post):
    feeds.add("site", feeds.Post(), options=ZONE)
    as_curl = {"data": day(1), "content_type": "application/x-www-form-urlencoded"}
    assert [each["total_kwh"] for each in post(1, **as_curl).json["imported"]] == [DAILY]
    again = post(1, **as_curl)
    assert (again.status_code, again.json["imported"]) == (200, [])
    assert post(1, data={"file": (io.BytesIO(day(2).encode()), "two.csv")}).status_code == 200
    asked = post(1, data=day(3, "Barn"), query_string={"name": "three.csv"})
    assert (asked.status_code, "unit" in asked.json["waiting"][0]["problem"]) == (202, True)
    assert totals() == {"Mill": 2 * DAILY}


def test_posted_readings_are_imported(post):
    feeds.add("school", feeds.Post(), holds="air")
    readings = [{"time": 1704103200, "room": "Hall", "co2": 700}, {"room": "Lab", "co2": 812.125}]
    assert post(1, json=readings).status_code == 200
    assert air() == {"Hall": [700], "Lab": [812.125]}
    assert post(1, json=["co2"]).status_code == post(1).status_code == 400


def test_a_sensors_state_holds_from_one_post_to_the_next(post, wattloom):
    wattloom("import", "occupancy", workspace.SHIPPED / "examples/occupancy", "--name", "office")
    feeds.add("office", feeds.Post())
    for at, state in (("08:00:05", "on"), ("08:02:10", "off"), ("08:05:00", "on")):
        sent = post(1, json={"time": f"2025-06-02T{at}", "sensor": "motion_1", "state": state})
        assert sent.status_code == 200, sent.json
    dataset = store.dataset("office")
    stored = storage.load_day(dataset, storage.load_floor(dataset), "2025-06-02")
    assert stored.clock.tolist() == [8 * 3600 + 60 * minute for minute in range(6)]
    assert stored.readings[:, 0].tolist() == [1, 1, 1, 0, 0, 1]


def test_only_an_editor_of_the_dataset_may_post(post, tmp_path_factory):
    for name in ("site", "other"):
        assert post(feeds.add(name, feeds.Post(), options=ZONE).id, data=day(1)).status_code == 200
    feeds.add("site", feeds.Folder(str(tmp_path_factory.mktemp("drop"))))
    limited = tokens.add("limited", "editor", limits.named(["other"]))
    tried = [
        (1, ""),
        (1, "wrong"),
        (1, tokens.add("reader", "viewer")),
        (1, limited),
        (3, limited),
        (2, limited),
    ]
    assert [post(*who, data=day(2)).status_code for who in tried] == [403, 401, 403, 404, 404, 200]
    assert post(3, data=day(2)).status_code == 404
    assert (totals(), totals("other")) == ({"Mill": DAILY}, {"Mill": 2 * DAILY})
    description = post.client.get("/api/openapi.json").json
    validate(description)
    assert "post" in description["paths"]["/feeds/{id}"]


def test_only_an_administrator_sees_or_names_a_source(visit, accounts, tmp_path, wattloom):
    (tmp_path / "1.csv").write_text(day(1))
    for name in ("site", "other"):
        wattloom("import", "meters", tmp_path / "1.csv", "--name", name, "--timezone", "UTC")
    database = f"sqlite:///file:{tmp_path}/private.db?uri=true&key=hunter2"
    feeds.run(feeds.add("site", feeds.Query(address=database, query="select * from private_table")))
    users.add("ada", "admin", accounts)
    users.add("lim", "editor", accounts, limits.named(["other"]))

    def as_user(name):
        visitor = visit()
        visitor.log_in(name, accounts)
        layout = visitor.open("data", tab="feeds")
        reply = visitor.paint()
        assert not errors(reply)
        return visitor, json.dumps([layout, drawn(reply)])

    _, shown = as_user("ada")
    assert ("private.db" in shown, "no such table" in shown, "hunter2" in shown) == (True, True, False)
    assert "SQL feed" not in as_user("lim")[1]
    for name in ("vic", "eda"):
        editor, shown = as_user(name)
        assert ("Failing" in shown, "private" in shown) == (True, False)
    for edit in ("feed-add", "feed-remove", "feed-password"):
        refused = editor.edit(edit, feed="1", into="site", address=str(tmp_path), password="x")
        assert "Only an administrator" in refused.json["error"]
    assert "no feed 1" in as_user("lim")[0].edit("feed-run", feed="1").json["error"]


@pytest.mark.slow
def test_a_warmed_page_needs_no_job():
    with store.edit("site", "meters", "Imported") as draft:
        meters.simulate(draft, size=12)
    page = all_pages()["benchmark"]
    view = page.view_of({}, store.dataset("site"))
    with pytest.raises(jobs.Pending), deferring(start_jobs=False):
        page.slots["headline"].draw(view)
    warm(page, view.data)
    with deferring(start_jobs=False):
        assert page.slots["headline"].draw(view).finding


@pytest.mark.slow
def test_an_unvisited_gunicorn_takes_over_the_feeds_of_a_server_that_ends(home, tmp_path):
    (drop := tmp_path / "drop").mkdir()
    feed = feeds.add("site", feeds.Folder(str(drop), settle_seconds=0), options=ZONE, seconds=1)

    def delivers(number):
        (drop / "new.tmp").write_text(day(number))
        (drop / "new.tmp").rename(drop / f"{number}.csv")
        until(lambda: totals() == {"Mill": number * DAILY} and not feeds.deliveries(feed))

    with ExitStack() as first, ExitStack() as second:
        first.enter_context(serving(home))
        delivers(1)
        command = [sys.executable, "-m", "gunicorn", "--bind", "127.0.0.1:0", "--preload", "--workers", "2"]
        gunicorn = second.enter_context(
            subprocess.Popen([*command, "--no-control-socket", "app:server"], cwd=ROOT)
        )
        second.callback(gunicorn.terminate)
        delivers(2)
        first.close()
        delivers(3)
    assert [each.file for each in feeds.status_of(feed).imports] == ["3.csv", "2.csv", "1.csv"]
