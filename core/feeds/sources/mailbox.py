"""The attachments in an IMAP mailbox. No mail is changed, moved or marked as read."""

import imaplib
import ssl
from dataclasses import dataclass
from urllib.parse import unquote

import imap_tools

from core.feeds import inbox
from core.feeds.feed import Feed
from core.feeds.sources.source import TIMEOUT_SECONDS, Server
from core.ingest.files import is_data

_NO_READINGS = (".gif", ".svg", ".ics", ".vcf", ".p7s", ".asc", ".htm", ".eml")  # signatures and the like


@dataclass(frozen=True, kw_only=True)
class Mailbox(Server):
    key = "imap"
    usual_seconds = 300
    example = "imaps://USER@HOST/INBOX"
    schemes = ("imaps", "imap")

    sender: str = ""  # an address or a domain; other mail is passed over

    @property
    def shown(self) -> str:
        return super().shown + (f", from {self.sender}" if self.sender else "")

    def fetch(self, feed: Feed) -> None:
        folder = unquote(self.parts.path.strip("/")) or "INBOX"
        with self.naming_failures(imaplib.IMAP4.error, imap_tools.ImapToolsError), self._connected() as box:
            box.login(self.user, self.secret, initial_folder=None)
            edition = box.folder.status(folder, ["UIDVALIDITY"])["UIDVALIDITY"]
            box.folder.set(folder, readonly=True)
            # Numbers hold for one edition of the mailbox. In a new one, the inbox knows the files again.
            known_edition, last = feed.recall("seen", [edition, 0])
            last = last if known_edition == edition else 0
            for uid in sorted(uid for uid in map(int, box.uids(f"UID {last + 1}:*")) if uid > last):
                for mail in box.fetch(f"UID {uid}", mark_seen=False):
                    self._receive(feed, mail)
                feed.keep("seen", [edition, uid])

    def _connected(self) -> imap_tools.BaseMailBox:
        """A password leaves this machine only encrypted, and to a server whose certificate holds."""
        host = str(self.parts.hostname)
        port = self.parts.port
        if self.parts.scheme == "imaps":
            return imap_tools.MailBox(
                host, port or 993, TIMEOUT_SECONDS, ssl_context=ssl.create_default_context()
            )
        if self.is_on_this_machine:
            return imap_tools.MailBoxUnencrypted(host, port or 143, TIMEOUT_SECONDS)
        return imap_tools.MailBoxStartTls(host, port or 143, TIMEOUT_SECONDS, ssl.create_default_context())

    def _receive(self, feed: Feed, mail: imap_tools.MailMessage) -> None:
        address = mail.from_.lower()
        if self.sender and self.sender.lower().lstrip("@") not in (address, address.rpartition("@")[2]):
            return
        for attachment in mail.attachments:
            name = attachment.filename
            if name and is_data(name) and not name.lower().endswith(_NO_READINGS):
                inbox.receive(feed, name, [attachment.payload])
