"""Who is at work, and what they may see: the user who is logged in on a page, or else the system's."""

import getpass
import os
from collections.abc import Mapping
from contextvars import ContextVar

WATTLOOM = "Wattloom"  # for what nobody asked for, such as a demo

logged_in: ContextVar[str] = ContextVar("logged_in", default="")

Limits = Mapping[str, tuple[str, ...]]

limits: ContextVar[Limits | None] = ContextVar("limits", default=None)
"""By id, the datasets that the user may see, each with its groups or () for the whole. None: all."""


def name() -> str:
    """Under sudo it is whoever called sudo, since all administrators run as the service's user."""
    try:
        return logged_in.get() or os.environ.get("SUDO_USER") or getpass.getuser()
    except (KeyError, OSError, ImportError):  # a container's user may have no name
        return "unknown"
