"""MQTT topics, in a lasting session: the broker keeps what is sent with QoS 1 while nobody listens."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Self

from paho.mqtt import client as paho
from paho.mqtt.enums import CallbackAPIVersion

from core.errors import InputError
from core.feeds import messages
from core.feeds.feed import Feed
from core.feeds.sources.source import TIMEOUT_SECONDS, Server
from core.runtime.files import read_json

LULL_SECONDS = 0.1  # the first one, beyond the way to the broker and back, ends what it had kept
QUIET_SECONDS = 1.5  # a single fetch ends with this long a lull
BUSY_SECONDS = 60  # after this long, a busy broker is taken to have caught up


@dataclass(frozen=True, kw_only=True)
class Mqtt(Server):
    key = "mqtt"
    usual_seconds = 10
    example = "mqtts://USER@HOST:8883"
    schemes = ("mqtts", "mqtt")

    topics: Sequence[str]

    def checked(self) -> Self:
        check_topics(self.topics)
        return super().checked()

    @property
    def shown(self) -> str:
        return f"{super().shown}, {', '.join(self.topics)}"

    def fetch(self, feed: Feed) -> None:
        """Take what the broker has kept."""
        self._listen(feed, lambda session: session.is_drained)

    def subscribe(self, feed: Feed) -> None:
        """From now on the broker keeps messages for this feed."""
        self._listen(feed, lambda session: session.is_subscribed)

    def stay_tuned(self, feed: Feed) -> None:
        """Listen in the background until the connection fails or the feed changes; the next call says why."""
        path = feed.secrets / "source.json"
        held = read_json(path)
        self.subscribe(feed)

        def listen() -> None:
            with suppress(InputError):
                self._listen(feed, lambda _: read_json(path) != held)

        threading.Thread(target=listen, daemon=True).start()

    def _listen(self, feed: Feed, is_over: Callable[["_Session"], bool]) -> None:
        """Unless another thread or process is listening."""
        with feed.lock("listening", patience=0) as alone, self.naming_failures():
            if not alone:
                return
            session = _Session(self, feed)
            port = self.parts.port or (8883 if self.parts.scheme == "mqtts" else 1883)
            session.client.connect(str(self.parts.hostname), port, keepalive=TIMEOUT_SECONDS)
            try:
                while not is_over(session):
                    session.poll()
            finally:
                session.client.disconnect()


def check_topics(topics: Sequence[str]) -> None:
    if not topics:
        raise InputError("The topic is missing", "Give one such as school/+")
    for topic in topics:
        levels = topic.split("/")
        if not topic or "#" in levels[:-1] or any({*"+#"} & {*level} and level[1:] for level in levels):
            raise InputError(f"“{topic}” is no topic", "+ stands for one whole level, and # for the rest")


class _Session:
    """A message is confirmed to the broker only once it is in the journal."""

    def __init__(self, source: Mqtt, feed: Feed) -> None:
        self.source = source
        self.feed = feed
        self.opened = time.monotonic()
        self.heard = self.opened
        self.round_trip = 0.0
        self.is_subscribed = False
        self.has_caught_up = False
        name = f"wattloom-{feed.id}-{int(feed.added * 1000) % 16**8:x}"
        self.client = paho.Client(CallbackAPIVersion.VERSION2, name, clean_session=False)
        self.client.on_connect = self._connected
        self.client.on_subscribe = self._subscribed
        self.client.on_message = self._received
        if source.user:
            self.client.username_pw_set(source.user, source.secret)
        if source.parts.scheme == "mqtts":
            self.client.tls_set()

    @property
    def age(self) -> float:
        return time.monotonic() - self.opened

    @property
    def lull(self) -> float:
        return time.monotonic() - self.heard

    @property
    def is_drained(self) -> bool:
        """A busy broker never is, so half a minute must do."""
        return self.is_subscribed and (self.lull > QUIET_SECONDS or self.age > TIMEOUT_SECONDS)

    def poll(self) -> None:
        if failure := self.client.loop(LULL_SECONDS):
            raise ConnectionError(paho.error_string(failure))
        if self.is_subscribed:
            self.has_caught_up |= self.lull > LULL_SECONDS + self.round_trip or self.age > BUSY_SECONDS
        elif self.lull > TIMEOUT_SECONDS / 2:
            raise TimeoutError("The broker does not answer")

    def _connected(self, client: paho.Client, _: Any, flags: Any, reason: Any, __: Any) -> None:
        if reason.is_failure:
            raise ConnectionError(str(reason))
        self.round_trip = self.age
        self.has_caught_up = not flags.session_present
        client.subscribe([(topic, 1) for topic in self.source.topics])

    def _subscribed(self, client: paho.Client, _: Any, id: int, reasons: Any, __: Any) -> None:
        if any(reason.is_failure for reason in reasons):
            raise ConnectionError("The broker refuses the topic")
        self.is_subscribed = True
        # A slow look-up, handshake or login lengthens only the first exchange, and would hide every lull.
        self.round_trip = min(self.round_trip, self.age - self.round_trip)
        self.heard = time.monotonic()

    def _received(self, client: paho.Client, _: Any, message: paho.MQTTMessage) -> None:
        if message.payload:  # an empty one clears a topic
            arrived = datetime.now(UTC) if self.has_caught_up and not message.retain else None
            payload = bytes(message.payload) if len(message.payload) <= messages.LARGEST_BYTES else b""
            has_heading = self.feed.holds != "occupancy" and not payload.lstrip().startswith((b"{", b"["))
            envelope = _envelope(message.topic, self.source.topics, has_heading)._replace(arrived=arrived)
            messages.note(self.feed, messages.rows_in(self.feed, payload, envelope))
        self.heard = time.monotonic()


def _envelope(topic: str, patterns: Sequence[str], has_heading: bool) -> messages.Envelope:
    """The name is what the wildcards stand for, or among several patterns the whole topic.

    has_heading: the last level says what is measured, unless it is all that could name the meter.
    """
    levels = topic.split("/")
    pattern = patterns[0].split("/")
    free = [at for at in range(len(levels)) if at >= len(pattern) or pattern[at] in ("+", "#")]
    if len({each.rpartition("/")[0] if has_heading else each for each in patterns}) > 1:
        free = list(range(len(levels)))
    heading = levels.pop() if has_heading and free != [len(levels) - 1] else "value"
    name = "/".join(level for at, level in enumerate(levels) if at in free)
    return messages.Envelope(None, name, "/".join(levels), heading)
