"""What all sources share, and what those on another server do."""

import ipaddress
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import ClassVar, Self
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlsplit

from core.errors import InputError
from core.feeds.feed import Feed

TIMEOUT_SECONDS = 30
_LONGEST_CAUSE = 300


@dataclass(frozen=True)
class Source:
    key: ClassVar[str]
    usual_seconds: ClassVar[float]  # between two fetches

    def checked(self) -> Self:
        """As it is to be stored. Refuses what cannot work, without contacting anything."""
        return self

    def fetch(self, feed: Feed) -> None:
        """Put what is new into the feed's inbox or journal. Raises `InputError` if it cannot be had."""

    @property
    def shown(self) -> str:
        """For administrators: where it reads from, without any secret."""
        raise NotImplementedError


@dataclass(frozen=True)
class Post(Source):
    """Files and readings that a script sends to the API."""

    key = "post"
    usual_seconds = 60

    @property
    def shown(self) -> str:
        return "Sent to the API"


@dataclass(frozen=True, kw_only=True)
class Server(Source):
    example: ClassVar[str]
    schemes: ClassVar[tuple[str, ...]] = ()

    address: str = field(repr=False)
    password: str = field(default="", repr=False)  # or else the one in the address

    def checked(self) -> Self:
        try:
            is_sound = self.parts.scheme in self.schemes and self.parts.hostname and self.parts.port != 0
        except ValueError:
            is_sound = False
        if not is_sound or "@" in "".join(self.parts[2:]):  # or part of a password would pass for the host
            remedy = f"Write it as {self.example}, and give a password with signs in it apart"
            raise InputError("This is no such address", remedy)
        return self

    @property
    def parts(self) -> SplitResult:
        return urlsplit(self.address)

    @property
    def user(self) -> str:
        return unquote(self.parts.username or "")

    @property
    def secret(self) -> str:
        return self.password or unquote(self.parts.password or "")

    @property
    def shown(self) -> str:
        user = f"{self.user}@" if self.user else ""
        return f"{self.parts.scheme}://{user}{self.parts.netloc.rpartition('@')[2]}{self.parts.path}"

    @property
    def is_on_this_machine(self) -> bool:
        try:
            return ipaddress.ip_address(self.parts.hostname or "").is_loopback
        except ValueError:
            return self.parts.hostname == "localhost"

    @contextmanager
    def naming_failures(self, *kinds: type[Exception]) -> Iterator[None]:
        """A library's error becomes a message without secrets. The error itself goes no further."""
        failures: tuple[type[Exception], ...] = (OSError, UnicodeError, *kinds)
        try:
            yield
        except failures as error:
            cause = self._without_secrets(str(getattr(error, "orig", None) or error) or type(error).__name__)
            raise InputError(f"It could not be read: {' '.join(cause.split())[:_LONGEST_CAUSE]}") from None

    def _without_secrets(self, text: str) -> str:
        settings = [value for _, value in parse_qsl(self.parts.query) if len(value) > 3]
        secrets = {self.secret, unquote(self.parts.password or ""), quote(self.secret), *settings} - {""}
        pattern = "|".join(map(re.escape, sorted(secrets, key=len, reverse=True)))
        return re.sub(pattern, "…", text) if secrets else text
