"""The start-up token, which logs in the workspace's owner, and API tokens, which are stored hashed."""

import hashlib
import os
import secrets
from dataclasses import replace

from core.errors import InputError
from core.runtime import author, workspace
from core.runtime.files import write_atomically
from core.runtime.locks import locked
from dashboard.accounts.roster import Account, Limits, Role, Roster

ROSTER = Roster("token")


def lasting_secret(name: str) -> str:
    """A random text that is made once for the workspace, and so outlasts a restart."""
    path = workspace.folder("access") / name
    if not path.exists():
        with locked(name):
            if not path.exists():
                write_atomically(path, secrets.token_hex(32).encode())
    return path.read_text().strip()


def start_up_token() -> str:
    return os.environ.get("WATTLOOM_TOKEN") or lasting_secret("token")


def owner() -> Account:
    """Whoever has the start-up token. Their changes carry the same name as their commands' do."""
    return Account(author.name(), "admin", _hash(start_up_token()))


def add(name: str, role: Role, limits: Limits | None = None) -> str:
    """Make an API token, which cannot be shown again."""
    if role == "admin":
        raise InputError("A token cannot be an administrator", "Choose viewer or editor")
    if ROSTER.find(name):
        raise InputError(f"There is already a token named “{name}”", "Remove it, or choose another name")
    token = f"wl_{secrets.token_hex(32)}"
    ROSTER.put(Account(name, role, _hash(token), limits))
    return token


def verify(token: str) -> Account | None:
    """The account that an API token or the start-up token stands for."""
    given = _hash(token)
    if not token:
        return None
    accounts = [owner(), *(replace(each, name=f"{each.name} (token)") for each in ROSTER.read().values())]
    return next((each for each in accounts if secrets.compare_digest(each.password_hash, given)), None)


def _hash(token: str) -> str:
    """A token is random and long, so it needs no slow hash."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
