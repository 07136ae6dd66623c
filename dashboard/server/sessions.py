"""Who is logged in, and who has been guessing. Both lie in the workspace, for all server processes."""

import hashlib
import secrets
from dataclasses import dataclass

import diskcache
from flask_login import UserMixin

from core.runtime import workspace
from core.runtime.disk_cache import DiskCache
from core.runtime.files import write_atomically
from core.runtime.locks import locked
from dashboard.server import users
from dashboard.server.users import User

LOGIN_SECONDS = 7 * 24 * 3600
THROTTLE_SECONDS = 300

_disk_cache = DiskCache("logins")


@dataclass(eq=False)
class Session(UserMixin):
    id: str  # all that the cookie holds
    user: User


def begin(user: User) -> Session:
    session = Session(secrets.token_urlsafe(32), user)
    _disk_cache.use(
        lambda disk: disk.set(_digest(session.id), _owner(user), expire=LOGIN_SECONDS, retry=True)
    )
    return session


def resume(token: str) -> Session | None:
    owner = _disk_cache.use(lambda disk: disk.get(_digest(token), retry=True))
    return next((Session(token, user) for user in users.read().values() if _owner(user) == owner), None)


def end(session: Session) -> None:
    _disk_cache.use(lambda disk: disk.delete(_digest(session.id), retry=True))


def may_try(address: str, name: str) -> bool:
    """Count an attempt before its password is checked, so that simultaneous guesses gain nothing."""

    def count(disk: diskcache.Cache) -> bool:
        allowed = _allowances(address, name)
        with disk.transact(retry=True):
            if any(disk.get(key, 0) >= most for key, most in allowed.items()):
                return False
            for key in allowed:
                disk.add(key, 0, expire=THROTTLE_SECONDS)
                disk.incr(key)
        return True

    return _disk_cache.use(count)


def forgive(address: str, name: str) -> None:
    """The attempt was right, so it does not count."""

    def uncount(disk: diskcache.Cache) -> None:
        with disk.transact(retry=True):
            for key in _allowances(address, name):
                if key in disk:
                    disk.decr(key)

    _disk_cache.use(uncount)


def signing_key() -> str:
    path = workspace.folder("access") / "secret"
    with locked("secret"):
        if not path.exists():
            write_atomically(path, secrets.token_hex(32).encode())
    return path.read_text()


def _allowances(address: str, name: str) -> dict[str, int]:
    """Wrong passwords allowed in `THROTTLE_SECONDS`. One address cannot use up a name's share."""
    name = users.key_of(name)
    return {_digest(address, name): 5, _digest(address, ""): 50, _digest("", name): 30}


def _owner(user: User) -> str:
    """A new password makes a new owner, which ends the user's sessions."""
    return _digest(user.name, user.password_hash)


def _digest(*texts: str) -> str:
    return hashlib.sha256(repr(texts).encode()).hexdigest()
