"""Handing a message to Apprise, which speaks mail, Teams, Slack, webhooks and more."""

import logging
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from core.errors import InputError
from core.notify.alert import TOPICS, Alert, Message
from core.runtime.files import read_whole, write_atomically

if TYPE_CHECKING:
    from apprise import Apprise

logging.getLogger("apprise").disabled = True  # its entries quote addresses, which hold passwords


def service_of(address: str) -> str:
    """The name of the service that an address leads to. It contacts nothing."""
    return str(_client(address)[0].service_name)


def keep_address(alert: Alert, address: str) -> None:
    write_atomically(alert.secrets / "address", address.strip().encode())


def send(alert: Alert, message: Message) -> None:
    """Raises `InputError` unless the service took it."""
    from apprise import NotifyFormat

    client = _client(read_whole(alert.secrets / "address").decode())
    with tempfile.TemporaryDirectory() as scratch:
        file = None
        if message.attachment and client[0].attachment_support:
            name, text = message.attachment
            file = Path(scratch) / name
            file.write_text(text, encoding="utf-8")
        title = " ".join(message.title.split())
        taken = client.notify(message.body, title, body_format=NotifyFormat.TEXT, attach=file and str(file))
    if not taken:
        raise InputError(f"{alert.service} could not be reached, or refused the message", "Check its address")


def send_test(alert: Alert) -> None:
    """At once, even in quiet hours."""
    dataset = alert.dataset
    subject = ", ".join(filter(None, [dataset.name if dataset else "", alert.group]))
    body = f"This address is set to get “{TOPICS[alert.topic]}” for {subject}.\n\n{alert.site}"
    send(alert, Message("A test from Wattloom", body))


def _client(address: str) -> "Apprise":
    from apprise import Apprise

    client = Apprise()
    if not client.add(address.strip()) or len(client) != 1:
        remedy = "Give one Apprise URL, such as mailtos://user:password@host?to=team@example.org"
        raise InputError("That is no address of a service", remedy)
    return client
