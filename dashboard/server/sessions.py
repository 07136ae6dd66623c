"""Who is logged in. It lies in the workspace, for all server processes."""

import hashlib
import secrets
from dataclasses import dataclass

from flask_login import UserMixin

from core.runtime.disk_cache import DiskCache
from dashboard.accounts import tokens, users
from dashboard.accounts.roster import Account

LOGIN_SECONDS = 7 * 24 * 3600

_disk_cache = DiskCache("logins")


@dataclass(eq=False)
class Session(UserMixin):
    id: str  # all that the cookie holds
    user: Account


def begin(user: Account) -> Session:
    session = Session(secrets.token_urlsafe(32), user)
    _disk_cache.use(lambda disk: disk.set(digest(session.id), _owner(user), expire=LOGIN_SECONDS, retry=True))
    return session


def resume(token: str) -> Session | None:
    owner = _disk_cache.use(lambda disk: disk.get(digest(token), retry=True))
    everyone = [*users.ROSTER.read().values(), tokens.owner()]
    return next((Session(token, user) for user in everyone if _owner(user) == owner), None)


def end(session: Session) -> None:
    _disk_cache.use(lambda disk: disk.delete(digest(session.id), retry=True))


def _owner(user: Account) -> str:
    """A new password or start-up token makes a new owner, which ends the user's sessions."""
    return digest(user.name, user.password_hash)


def digest(*texts: str) -> str:
    return hashlib.sha256(repr(texts).encode()).hexdigest()
