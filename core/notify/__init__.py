"""Telling people: an alert composes messages into its outbox, which sends them. See docs/alerts.md."""

from core.notify.alert import TOPICS, Alert, Message
from core.notify.catalogue import add, alert, alerts, remove
from core.notify.outbox import Composer, Outbox, check, deliver, outbox_of
from core.notify.sending import send_test

__all__ = [
    "TOPICS",
    "Alert",
    "Composer",
    "Message",
    "Outbox",
    "add",
    "alert",
    "alerts",
    "check",
    "deliver",
    "outbox_of",
    "remove",
    "send_test",
]
