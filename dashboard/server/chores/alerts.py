"""Checking each alert when its dataset has changed, and sending what waits."""

import time
from datetime import UTC, datetime

from core import notify, store
from core.times import HOUR
from dashboard.report.alerts import check
from dashboard.server.scheduler import every, in_worker, once_at_a_time

REST_SECONDS = 600  # between two checks of anything but air, however often a feed imports

_checked: dict[notify.Alert, tuple[object, float]] = {}  # on what each was last checked, and when


@every(seconds=1)
def tend_alerts() -> None:
    fingerprints = {dataset.id: dataset.fingerprint for dataset in store.datasets()}
    now = datetime.now(UTC)
    alerts = [each for each in notify.alerts() if each.dataset_id in fingerprints and not each.is_quiet(now)]
    for alert in alerts:
        state = fingerprints[alert.dataset_id], now.timestamp() // HOUR
        before, when = _checked.get(alert, (None, -REST_SECONDS))
        rested = alert.topic == "air" or not before or time.monotonic() - when > REST_SECONDS
        # Digests take turns, so that they leave a worker for feeds and warnings.
        turn = alert if alert.topic == "air" else "digests"
        if state != before and rested and once_at_a_time(turn, in_worker, check, alert, now):
            _checked[alert] = state, time.monotonic()
        if notify.outbox_of(alert).is_due(now):
            once_at_a_time(("sending", alert.id), notify.deliver, alert, now)
