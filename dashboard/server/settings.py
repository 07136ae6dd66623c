"""How the server is reached, and whom it believes. docs/deployment.md lists every setting."""

import os
import re
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Self

from core.errors import InputError
from dashboard.accounts import users


@dataclass(frozen=True)
class Settings:
    prefix: str = "/"
    proxies: tuple[IPv4Network | IPv6Network, ...] = ()
    user_header: str = ""  # for single sign-on: where a trusted proxy names the user

    @classmethod
    def from_environment(cls) -> Self:
        settings = cls(
            _prefix(os.environ.get("WATTLOOM_PREFIX", "")),
            _networks(os.environ.get("WATTLOOM_TRUSTED_PROXY", "")),
            os.environ.get("WATTLOOM_USER_HEADER", ""),
        )
        if settings.user_header and not settings.proxies:
            raise InputError(
                f"Anyone could send the header {settings.user_header}",
                "Name the proxy that sets it, with --trusted-proxy or WATTLOOM_TRUSTED_PROXY",
            )
        return settings

    def has_logins(self) -> bool:
        return bool(self.user_header or users.ROSTER.read())

    def trusts(self, peer: str | None) -> bool:
        address = _address(peer)
        return address is not None and any(address in network for network in self.proxies)


def _address(text: str | None) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text or "")
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _prefix(given: str) -> str:
    steps = [step for step in given.split("/") if step]
    if not all(re.fullmatch(r"[\w~-][\w.~-]*", step, re.ASCII) for step in steps):
        raise InputError(f"“{given}” cannot be a prefix", "Use a path of letters and digits, like /energy/")
    return "/".join(["", *steps, ""])


def _networks(given: str) -> tuple[IPv4Network | IPv6Network, ...]:
    try:
        return tuple(ip_network(part, strict=False) for part in given.replace(",", " ").split())
    except ValueError as error:
        remedy = "Use addresses or networks, such as 127.0.0.1 or 10.0.0.0/24"
        raise InputError(f"“{given}” cannot name a trusted proxy", remedy) from error
