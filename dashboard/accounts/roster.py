"""A list of accounts in the workspace. It is read for every request, so a change takes effect at once."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, get_args

import orjson

from core.errors import InputError
from core.runtime import workspace
from core.runtime.files import write_atomically
from core.runtime.locks import locked

Role = Literal["viewer", "editor", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)
Limits = Mapping[str, Sequence[str]]  # by a dataset's id: its groups, or none for all of it

LONGEST_NAME = 128


@dataclass(frozen=True)
class Account:
    name: str
    role: Role = "viewer"
    password_hash: str = ""  # of the password or the token; none for a user of single sign-on
    limits: Limits | None = None  # None: every dataset


@dataclass(frozen=True)
class Roster:
    noun: str  # "user" or "token"

    def read(self) -> dict[str, Account]:
        """Every account, by `key_of` its name."""
        try:
            entries = orjson.loads(self._path.read_bytes())
            return {key_of(entry["name"]): Account(**entry) for entry in entries}
        except FileNotFoundError:
            return {}
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            remedy = f"Restore it from a backup, or delete it and add the {self.noun}s again"
            raise InputError(
                f"The list of {self.noun}s is unreadable", remedy, file=str(self._path)
            ) from error

    def find(self, name: str) -> Account | None:
        return self.read().get(key_of(name))

    def named(self, name: str) -> Account:
        if not (account := self.find(name)):
            raise InputError(
                f"There is no {self.noun} named “{name}”", f"Choose from the list of {self.noun}s"
            )
        return account

    def put(self, account: Account) -> Account:
        """Add an account, or replace the one of that name."""
        if not account.name.strip() or len(account.name) > LONGEST_NAME or not account.name.isprintable():
            remedy = f"Use 1 to {LONGEST_NAME} printable characters"
            raise InputError(f"{account.name!r} cannot name a {self.noun}", remedy)
        if account.role == "admin" and account.limits is not None:
            raise InputError("An administrator sees every dataset", "Choose another role, or lift the limits")
        account = replace(account, name=account.name.strip())
        with self._changing() as everyone:
            everyone[key_of(account.name)] = account
        return account

    def remove(self, name: str) -> None:
        with self._changing() as everyone:
            del everyone[key_of(self.named(name).name)]

    @contextmanager
    def _changing(self) -> Iterator[dict[str, Account]]:
        with locked(f"{self.noun}s"):
            everyone = self.read()
            yield everyone
            listed = [everyone[key] for key in sorted(everyone)]
            write_atomically(self._path, orjson.dumps(listed, option=orjson.OPT_INDENT_2))

    @property
    def _path(self) -> Path:
        return workspace.folder("access") / f"{self.noun}s.json"


def key_of(name: str) -> str:
    return name.strip().casefold()
