"""What an alert has told, and what it has yet to send. One file holds both, so a kill never parts them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import orjson

from core.errors import InputError
from core.notify.alert import Alert, Message
from core.notify.sending import send
from core.runtime.files import read_json, write_atomically
from core.runtime.locks import locked
from core.store import Dataset
from core.times import HOUR

FIRST_RETRY_SECONDS = 10
LONGEST_RETRY_SECONDS = HOUR / 4

Told = dict[str, Any]
Composer = Callable[[Alert, Dataset, Told, datetime], Message | None]
"""Gives what is news, if anything, and notes in `Told` that it has been said."""


@dataclass
class Outbox:
    """Times are Unix times, and 0 is never."""

    told: Told = field(default_factory=dict)
    waiting: list[Message] = field(default_factory=list)
    last_sent: float = 0
    last_title: str = ""
    tried: float = 0
    failures: int = 0  # in a row
    error: str = ""  # why it could not be sent
    refusal: str = ""  # why it could not be composed
    expired: int = 0  # messages that were of no use by the time they could be sent

    @property
    def is_failing(self) -> bool:
        return bool(self.refusal or (self.waiting and self.failures))

    def state(self, alert: Alert) -> str:
        """How the alert is doing, in a sentence or two."""
        if self.is_failing:
            return self.refusal or f"{self.error} Waiting, and being tried again: {len(self.waiting)}."
        moment = alert.local(datetime.fromtimestamp(self.last_sent, UTC))
        last = (
            f"Last sent {moment:%Y-%m-%d %H:%M}: {self.last_title}."
            if self.last_sent
            else "Nothing sent yet."
        )
        return f"{last} Dropped as too late: {self.expired}." if self.expired else last

    def is_due(self, now: datetime) -> bool:
        pause = min(FIRST_RETRY_SECONDS * 2 ** min(self.failures - 1, 10), LONGEST_RETRY_SECONDS)
        return bool(self.waiting) and (not self.failures or now.timestamp() >= self.tried + pause)


def outbox_of(alert: Alert) -> Outbox:
    held = read_json(alert.folder / "outbox.json", {})
    return Outbox(**held | {"waiting": [Message(**each) for each in held.get("waiting", [])]})


def check(alert: Alert, compose: Composer, now: datetime) -> None:
    """Put whatever is news into the outbox. In quiet hours it waits, to be told only if it still holds."""
    with _changing(alert) as outbox:
        told = dict(outbox.told)
        try:
            dataset = alert.dataset
            message = compose(alert, dataset, told, now) if dataset and not alert.is_quiet(now) else None
        except InputError as error:
            outbox.refusal = str(error)
        else:
            outbox.told = told
            outbox.refusal = ""
            outbox.waiting += filter(None, [message])


def deliver(alert: Alert, now: datetime) -> int:
    """Send what waits, in order, until one fails. Gives how many were sent."""
    sent = 0
    while not alert.is_quiet(now):
        with _changing(alert) as outbox:  # once for each, so that a kill repeats none that has gone
            if not outbox.waiting:
                break
            message = outbox.waiting[0]
            if message.expires and message.expires < now.timestamp():
                outbox.expired += 1
            elif _sent(alert, message, outbox, now):
                sent += 1
            else:
                break
            del outbox.waiting[0]
    return sent


def _sent(alert: Alert, message: Message, outbox: Outbox, now: datetime) -> bool:
    outbox.tried = now.timestamp()
    try:
        send(alert, message)
    except InputError as error:
        outbox.failures += 1
        outbox.error = str(error)
        return False
    outbox.failures = 0
    outbox.error = ""
    outbox.last_sent = outbox.tried
    outbox.last_title = message.title
    return True


@contextmanager
def _changing(alert: Alert) -> Iterator[Outbox]:
    with locked(f"alert-{alert.id}"):
        outbox = outbox_of(alert)
        before = orjson.dumps(outbox)
        yield outbox
        if (after := orjson.dumps(outbox)) != before and alert.folder.exists():
            write_atomically(alert.folder / "outbox.json", after)
