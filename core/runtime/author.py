"""Who is making a change: the user who is logged in on a page, or else the system's."""

import getpass
import os
from contextvars import ContextVar

WATTLOOM = "Wattloom"  # for what nobody asked for, such as a demo

logged_in: ContextVar[str] = ContextVar("logged_in", default="")


def name() -> str:
    """Under sudo it is whoever called sudo, since all administrators run as the service's user."""
    try:
        return logged_in.get() or os.environ.get("SUDO_USER") or getpass.getuser()
    except (KeyError, OSError, ImportError):  # a container's user may have no name
        return "unknown"
