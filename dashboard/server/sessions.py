"""Who is logged in. It lies in the workspace, for all server processes."""

import hashlib
import secrets
from dataclasses import dataclass

from flask_login import UserMixin

from core.runtime import workspace
from core.runtime.disk_cache import DiskCache
from core.runtime.files import write_atomically
from core.runtime.locks import locked
from dashboard.server import users
from dashboard.server.users import User

LOGIN_SECONDS = 7 * 24 * 3600

_disk_cache = DiskCache("logins")


@dataclass(eq=False)
class Session(UserMixin):
    id: str  # all that the cookie holds
    user: User


def begin(user: User) -> Session:
    session = Session(secrets.token_urlsafe(32), user)
    _disk_cache.use(lambda disk: disk.set(digest(session.id), _owner(user), expire=LOGIN_SECONDS, retry=True))
    return session


def resume(token: str) -> Session | None:
    owner = _disk_cache.use(lambda disk: disk.get(digest(token), retry=True))
    return next((Session(token, user) for user in users.read().values() if _owner(user) == owner), None)


def end(session: Session) -> None:
    _disk_cache.use(lambda disk: disk.delete(digest(session.id), retry=True))


def signing_key() -> str:
    path = workspace.folder("access") / "secret"
    with locked("secret"):
        if not path.exists():
            write_atomically(path, secrets.token_hex(32).encode())
    return path.read_text()


def _owner(user: User) -> str:
    """A new password makes a new owner, which ends the user's sessions."""
    return digest(user.name, user.password_hash)


def digest(*texts: str) -> str:
    return hashlib.sha256(repr(texts).encode()).hexdigest()
