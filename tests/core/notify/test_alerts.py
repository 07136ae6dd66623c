"""Alerts, against a real mail server."""

import io
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from core import changes, notify, store
from core.demo import meters
from core.errors import InputError
from core.ingest.export import export
from core.notify import digests
from core.pollutants import READINGS, SITE
from dashboard.report.alerts import check
from tests.browser import driver
from tests.core.changes.estates import day, office, plus, stored
from tests.servers import Smtp, until

SITE_ADDRESS = "https://example.org/energy"
NOON = datetime(2026, 1, 5, 12, tzinfo=UTC)
QUARTER = timedelta(minutes=15)


@pytest.fixture
def smtp():
    with Smtp() as server:
        yield server


def readings(end, **rooms):
    """Each room's CO₂ for some quarter-hours, the last of which ends at `end`."""
    last = int(end.timestamp()) - 60
    with store.edit("school", "air", "Imported") as draft:
        for room, levels in rooms.items():
            start = last - 900 * np.arange(len(levels))[::-1]
            draft.add_series(
                READINGS + "co2", {room: store.Series(start, 0 * start, np.array(levels, float))}
            )
        site = draft.dataset.document(SITE) or {"timezone": "Europe/Berlin", "trained": last}
        draft.put_document(SITE, site | {"latest": last})
    return draft.dataset


def school(end=NOON):
    return readings(end, Hall=[450] * 300, Lab=[450] * 299 + [1500])


def run(alert, now):
    check(alert, now)
    return notify.deliver(alert, now)


def text_of(mail):
    return mail.get_body(["plain"]).get_content()


def test_a_room_is_warned_of_once_until_it_has_been_calm(smtp):
    alert = notify.add(school(), smtp.address, SITE_ADDRESS)
    assert [run(alert, NOON), run(alert, NOON)] == [1, 0]
    assert smtp.mails[0]["Subject"] == "Air warning for Lab, school"
    assert "Lab: Above 1,000 ppm now" in text_of(smtp.mails[0])
    assert f"{SITE_ADDRESS}/air?dataset={alert.dataset_id}" in text_of(smtp.mails[0])

    readings(NOON + QUARTER, Hall=[1200], Lab=[1600])
    assert run(alert, NOON + QUARTER) == 1
    assert smtp.mails[1]["Subject"] == "Air warning for Hall, school"
    readings(NOON + 14 * QUARTER, Hall=[450] * 13, Lab=[450] * 12 + [1500])
    assert run(alert, NOON + 14 * QUARTER) == 1
    assert smtp.mails[2]["Subject"] == "Air warning for Lab, school"


def test_old_readings_warn_of_nothing(smtp):
    assert run(notify.add(school(), smtp.address, SITE_ADDRESS), NOON + timedelta(days=1)) == 0


def test_quiet_hours_are_on_the_sites_clock_and_may_span_midnight(smtp):
    alert = notify.add(school(), smtp.address, SITE_ADDRESS, quiet="22:00-13:30")  # it is 13:00 in Berlin
    assert [run(alert, NOON + steps * QUARTER) for steps in range(4)] == [0, 0, 1, 0]


def test_a_failed_message_is_shown_and_tried_again_unless_it_is_too_late(smtp):
    first, second = (notify.add(school(), smtp.address, SITE_ADDRESS) for _ in range(2))
    smtp.stop()
    assert [run(first, NOON), run(second, NOON)] == [0, 0]
    outbox = notify.outbox_of(first)
    assert "could not be reached" in outbox.state(first)
    assert [outbox.is_due(NOON + timedelta(seconds=later)) for later in (5, 10)] == [False, True]
    smtp.start()
    assert [run(first, NOON + QUARTER), run(second, NOON + timedelta(hours=9))] == [1, 0]
    assert not notify.outbox_of(first).is_failing
    assert "too late" in notify.outbox_of(second).state(second)


def test_the_address_stays_secret_and_goes_with_the_dataset(wattloom, home, caplog, smtp):
    dataset = school()
    address = smtp.address.replace("//", "//user:hunter2@", 1)
    caplog.set_level(1)
    outcomes = [
        wattloom("notify", *words) for words in (["add", "school", address], ["test", 1], ["list", "--json"])
    ]
    assert [outcome.code for outcome in outcomes] == [0, 2, 0]  # this server takes no logins
    export(dataset, archive := io.BytesIO())
    ours = [record.getMessage() for record in caplog.records if not record.name.startswith("mail.")]
    assert "hunter2" not in str([outcomes, ours, archive.getvalue()])

    def holders():
        return [
            path.parent.parent.parent.name
            for path in home.rglob("*")
            if path.is_file() and b"hunter2" in path.read_bytes()
        ]

    assert holders() == ["access"]
    store.purge([dataset])
    assert (holders(), notify.alerts()) == ([], [])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"address": "team@example.org"}, "no address of a service"),
        ({"site": "example.org"}, "Wattloom's address"),
        ({"topic": "report"}, "cannot give"),
        ({"quiet": "night"}, "no span of hours"),
        ({"group": "North"}, "no groups"),
    ],
)
def test_a_bad_alert_is_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        notify.add(school(), **{"address": "json://127.0.0.1:9/", "site": SITE_ADDRESS} | changes)
    assert not notify.alerts()


@pytest.mark.slow
def test_a_change_is_told_once_and_so_is_a_groups_month(smtp):
    with store.edit("site", "meters", "Imported") as draft:
        meters.simulate(draft, size=12)
    name = draft.dataset.series_names("readings")[0]
    recent = draft.dataset.series("readings", name)[-6 * 24 :]
    with store.edit("site", "meters", "Imported") as draft:
        draft.add_series("readings", {name: store.Series(recent.start, recent.seconds, 0 * recent.value)})
    weekly = notify.add(draft.dataset, smtp.address, SITE_ADDRESS)
    afternoon = NOON + timedelta(hours=4)
    assert [run(weekly, afternoon + timedelta(days=days)) for days in (0, 1, 7)] == [1, 0, 0]
    assert f"{name}: " in text_of(smtp.mails[0])
    assert "&change=" in text_of(smtp.mails[0])

    monthly = notify.add(draft.dataset, smtp.address, SITE_ADDRESS, "report", group="education")
    assert [run(monthly, afternoon + timedelta(days=days)) for days in (0, 1)] == [1, 0]
    assert smtp.mails[1]["Subject"] == "Monthly report for December 2025, site, Education"
    assert "Education" in next(smtp.mails[1].iter_attachments()).get_content()


@pytest.mark.slow
def test_a_server_sends_each_warning_once_across_its_own_and_the_mail_servers_restart(smtp, home):
    now = datetime.now(UTC)
    alert = notify.add(school(now - QUARTER), smtp.address, SITE_ADDRESS)
    smtp.stop()
    with driver.serving(home):
        until(lambda: notify.outbox_of(alert).failures)
    smtp.start()
    with driver.serving(home):
        until(lambda: notify.outbox_of(alert).last_sent)
    with driver.serving(home):
        readings(now, Hall=[1400], Lab=[1600])
        until(lambda: len(smtp.mails) > 1)
    assert [mail["Subject"].split()[3] for mail in smtp.mails] == ["Lab,", "Hall,"]


def test_a_fix_that_fails_is_told_once_more_and_an_acknowledged_change_never(smtp):
    kwh = plus(office(), 10, 70)
    site = stored({"a": kwh[:76], "b": kwh[:76]})
    alert = notify.add(site, smtp.address, SITE_ADDRESS)
    told = {}

    def news(days):
        message = digests.compose(
            alert, stored({"a": kwh[:days], "b": kwh[:days]}), told, NOON + timedelta(days)
        )
        return [line for line in message.body.splitlines() if line[:2] in ("a:", "b:")] if message else []

    first, second = sorted(changes.week(site).changes, key=lambda change: change.building)
    changes.mark("site", second, day(75), "acknowledged")
    assert [line[0] for line in news(76)] == ["a"]
    changes.mark("site", first, day(75), "fixed")
    assert not news(83)
    assert [line.endswith("but goes on.") for line in news(97)] == [True]
    assert not news(104)
