"""Against real servers, each of which is stopped and started again on the way."""

import json
import shutil
import time
from datetime import UTC, datetime, timedelta

import pytest
from paho.mqtt.client import Client

from core import feeds, store
from core.feeds import messages
from tests.core.feeds.readings import DAILY, ZONE, air, day, totals
from tests.servers import PASSWORD, Dovecot, Mosquitto, Postgres, until

pytestmark = pytest.mark.slow

START = datetime(2024, 1, 1, tzinfo=UTC)


@pytest.fixture
def server(request, unavailable):
    if cause := request.param.missing():
        unavailable(cause)
    with request.param() as running:
        yield running


def against(kind):
    return pytest.mark.parametrize("server", [kind], indirect=True)


def imported(feed):
    done = feeds.run(feed)
    assert not done.error
    return [each["file"] for each in done.imported]


def fails_while_stopped(server, feed):
    server.stop()
    assert "refused" in feeds.run(feed).error
    assert feeds.state_of(feed) == "failing"
    server.start()


def reading(topic, quarter, **fields):
    return topic, json.dumps({"time": (START + timedelta(minutes=15 * quarter)).isoformat(), **fields})


@against(Dovecot)
def test_a_mailbox(server):
    source = feeds.Mailbox(address=server.address, password=PASSWORD, sender="supplier.example")
    feed = feeds.add("site", source, options=ZONE)
    assert imported(feed) == []
    server.deliver({"one.csv": day(1), "logo.png": "picture", "../two.csv": day(2)})
    server.deliver({"other.csv": day(9)}, sender="someone@not-supplier.example")
    assert imported(feed) == ["one.csv", "two.csv"]
    server.deliver({"one.csv": day(1), "three.csv": day(3)})
    fails_while_stopped(server, feed)
    assert imported(feed) == ["three.csv"]
    with server.client() as client:
        client.select("INBOX")
        assert client.search(None, "UNSEEN")[1] == [b"1 2 3"]
    server.stop()
    shutil.rmtree(server.folder / "mail")  # a new mailbox numbers its mail from 1 again
    server.start()
    server.deliver({"three.csv": day(3), "four.csv": day(4)})
    assert imported(feed) == ["four.csv"]
    assert totals() == {"Mill": 4 * DAILY}
    feeds.change_password(feed, "hunter2")
    assert "Authentication failed" in feeds.run(feed).error


@against(Postgres)
def test_a_database(server, home, wattloom, monkeypatch, caplog):
    def insert(meter, first, last):
        hours = f"generate_series(timestamptz '{first} 00:00Z', '{last} 23:00Z', '1 hour')"
        server.execute(f"insert into readings select '{meter}', {hours}, 1.234")

    server.execute("create table readings (meter text, start timestamptz, kwh numeric)")
    insert("007", "2024-01-01", "2024-01-20")
    query = "select * from readings where start >= :since order by 1, 2"
    monkeypatch.setenv("WATTLOOM_FEED_PASSWORD", PASSWORD)
    wattloom("feed", "add", "site", "--sql", server.address, "--query", query, "--timezone", "UTC")
    feed = feeds.feed(1)
    assert imported(feed) == ["query.csv"]
    insert("007", "2024-01-21", "2024-02-20")
    insert("late", "2024-01-15", "2024-01-16")
    fails_while_stopped(server, feed)
    imported(feed)
    [last_week] = feeds.run(feed).imported
    assert last_week["first_start"].startswith("2024-02-13")
    assert imported(feed) == []
    insert("backlog", "2024-01-02", "2024-01-03")
    monkeypatch.setattr("core.feeds.sources.query.CATCH_UP_EVERY_SECONDS", 0)
    assert imported(feed) == ["query.csv"]
    held = server.execute("select meter, sum(kwh)::float from readings group by 1")
    assert totals() == pytest.approx(dict(held))

    writing = feeds.Query(address=server.address, password=PASSWORD, query="delete from readings returning *")
    assert feeds.run(feeds.add("site", writing)).error
    assert server.execute("select meter, sum(kwh)::float from readings group by 1") == held

    feeds.change_password(feed, "hunter2")
    shown = wattloom("feed", "run").out + wattloom("feed", "list", "--json").out + caplog.text
    assert "password authentication failed" in shown
    kept = b"".join(path.read_bytes() for path in (home / "store").rglob("*") if path.is_file())
    assert not any(secret in shown or secret.encode() in kept for secret in ("hunter2", PASSWORD))


@against(Mosquitto)
def test_a_broker_keeps_dated_readings_through_an_outage(server, wattloom):
    wattloom("feed", "add", "school", "--kind", "air", "--mqtt", server.address, "--topic", "school/+/air")
    feed = feeds.feed(1)
    server.publish([reading(f"school/{room}/air", at, co2=500 + at) for room in "ab" for at in range(40)])
    server.publish([("school/a/air", '{"co2": 999}'), ("school/a/air", "online"), ("other", "1")])
    fails_while_stopped(server, feed)
    server.publish([reading("school/a/air", 40, co2=540, battery={"level": 80})])
    imported(feed)
    assert air() == {"a": list(range(500, 541)), "b": list(range(500, 540))}
    assert feeds.status_of(feed).left_out == {messages.UNDATED: 1, messages.UNREADABLE: 1}


@against(Mosquitto)
def test_a_register_sent_a_reading_at_a_time_loses_no_interval(server):
    feed = feeds.add("site", feeds.Mqtt(address=server.address, topics=["meters/+"]), options=ZONE)
    imported(feed)
    values = [5000, 5000, 5002.125, 5007]
    for at, value in enumerate(values):
        server.publish([reading("meters/mill", at, kWh=value)])
        imported(feed)
        if at == 1:
            [asking] = feeds.held(feed)
            feeds.answer(asking, {"register": True})
    assert totals() == {"mill": 7}
    assert len(store.changes(store.dataset("site"))) == 1


@against(Mosquitto)
def test_a_lasting_listener_dates_bare_numbers_and_comes_back_after_an_outage(server, monkeypatch):
    def connect_slowly(client, *args, connect=Client.connect, **settings):
        time.sleep(1 if "keepalive" in settings else 0)  # only the listener names it
        return connect(client, *args, **settings)

    monkeypatch.setattr(Client, "connect", connect_slowly)
    feed = feeds.add("school", feeds.Mqtt(address=server.address, topics=["school/#"]), holds="air")

    def hears(room):
        feeds.run(feed, stays=True)
        time.sleep(0.5)  # a lull, which tells new messages from those that the broker had kept
        server.publish([(f"school/{room}/co2", "640"), (f"school/{room}/temperature", "21.5")])
        return room in air() and room in air(measure="temperature")

    server.publish([("school/stale/co2", "1500")], retain=True)
    until(lambda: hears("hall"), seconds=45)
    server.stop()
    until(lambda: feeds.run(feed, stays=True).error)
    server.start()
    until(lambda: hears("lab"), seconds=45)
    assert {room: set(values) for room, values in air().items()} == {"hall": {640}, "lab": {640}}
    feeds.remove(feed)
    with feed.lock("listening", patience=60) as has_ended:
        assert has_ended
