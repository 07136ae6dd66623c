"""Who may log in. The file is read for every request, so a change takes effect at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import orjson
from werkzeug.security import check_password_hash, generate_password_hash

from core.errors import InputError
from core.runtime import workspace
from core.runtime.files import write_atomically
from core.runtime.locks import locked

Role = Literal["viewer", "editor"]

SHORTEST_PASSWORD = 8
LONGEST_NAME = 128
HOW_TO_ADD = "Add a user first: wattloom user add NAME --role editor"


@dataclass(frozen=True)
class User:
    name: str
    role: Role = "viewer"
    password_hash: str = ""  # scrypt; none for a user of single sign-on


def read() -> dict[str, User]:
    """Everyone, by `key_of` their name."""
    try:
        return {key_of(entry["name"]): User(**entry) for entry in orjson.loads(_path().read_bytes())}
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        remedy = "Restore it from a backup, or delete it and add the users again"
        raise InputError("The list of users is unreadable", remedy, file=str(_path())) from error


def key_of(name: str) -> str:
    return name.strip().casefold()


def find(name: str) -> User | None:
    return read().get(key_of(name))


def verify(name: str, password: str) -> User | None:
    user = find(name)
    if user and user.password_hash:
        return user if check_password_hash(user.password_hash, password) else None
    generate_password_hash(password)  # take as long, so that the delay does not tell which names exist
    return None


def add(name: str, role: Role | None, password: str | None) -> User:
    """Add a user, or give one a new password and, if there is one, a new role."""
    if not name.strip() or len(name) > LONGEST_NAME or not name.isprintable():
        raise InputError(f"{name!r} cannot name a user", f"Use 1 to {LONGEST_NAME} printable characters")
    if password is not None and len(password) < SHORTEST_PASSWORD:
        raise InputError("The password is too short", f"Use at least {SHORTEST_PASSWORD} characters")
    with _changing() as everyone:
        role = role or everyone.get(key_of(name), User(name)).role
        user = User(name.strip(), role, generate_password_hash(password) if password else "")
        everyone[key_of(name)] = user
    return user


def remove(name: str) -> None:
    with _changing() as everyone:
        if not everyone.pop(key_of(name), None):
            raise InputError(f"There is no user named “{name}”", "`wattloom user list` shows them all")


@contextmanager
def _changing() -> Iterator[dict[str, User]]:
    with locked("users"):
        everyone = read()
        yield everyone
        listed = [everyone[key] for key in sorted(everyone)]
        write_atomically(_path(), orjson.dumps(listed, option=orjson.OPT_INDENT_2))


def _path() -> Path:
    return workspace.folder("access") / "users.json"
