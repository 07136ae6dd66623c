"""From an MQTT reading to its air warning in the mailbox, with 400 rooms and half a year of their past."""

import json
import time
from datetime import UTC, datetime

from benchmarks import harness
from benchmarks.air import simulate
from core import feeds, notify, store
from core.pollutants import READINGS, SITE
from tests.browser import driver
from tests.servers import Mosquitto, Smtp, until

ROOMS = 400
WEEKS = 26
ROUNDS = 3


def bring_up_to_date() -> store.Dataset:
    """The simulated rooms as a real dataset, whose readings end an hour ago."""
    simulate("rooms", ROOMS, WEEKS)
    rooms = store.dataset("rooms")
    shift = int(time.time()) - 3600 - rooms.document(SITE)["latest"]
    with store.edit("school", "air", "Imported") as draft:
        moved = (
            (room, store.Series(series.start + shift, series.seconds, series.value))
            for room, series in rooms.iter_series(READINGS + "co2")
        )
        draft.add_series(READINGS + "co2", moved)
        latest = rooms.document(SITE)["latest"] + shift
        draft.put_document(SITE, {"timezone": "UTC", "latest": latest, "trained": latest})
    return draft.dataset


def warned_after(broker: Mosquitto, smtp: Smtp, alert: notify.Alert) -> float:
    """Every room reports, and one that is under no warning reports bad air."""
    rooms = [f"Room {index}" for index in range(ROOMS)]
    stuffy = next(room for room in rooms if room not in notify.outbox_of(alert).told)
    now = datetime.now(UTC).isoformat()
    seen = len(smtp.mails)
    started = time.perf_counter()
    broker.publish(
        [
            (f"school/{room}", json.dumps({"time": now, "co2": 4000 if room == stuffy else 420}))
            for room in rooms
        ]
    )
    until(
        lambda: any(f"{stuffy}:" in mail.get_body(["plain"]).get_content() for mail in smtp.mails[seen:]), 600
    )
    return time.perf_counter() - started


def main() -> None:
    with harness.scratch_workspace() as home, Mosquitto() as broker, Smtp() as smtp:
        alert = notify.add(bring_up_to_date(), smtp.address, "http://127.0.0.1/")
        feed = feeds.add("school", feeds.Mqtt(address=broker.address, topics=["school/+"]))
        with driver.serving(home, "--log", "warning"):
            # The first check trains the model, which is kept for a week.
            until(lambda: feeds.status_of(feed).tried and any((home / "store/kept").glob("*")), 600)
            slowest = max(warned_after(broker, smtp, alert) for _ in range(ROUNDS))
    harness.limit(f"MQTT reading to mailbox, {ROOMS} rooms, slowest of {ROUNDS}", slowest, "s", at_most=60)


if __name__ == "__main__":
    main()
