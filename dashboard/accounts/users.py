"""People, who log in with a password or through the proxy's single sign-on."""

from dataclasses import replace

from werkzeug.security import check_password_hash, generate_password_hash

from core.errors import InputError
from dashboard.accounts.roster import Account, Limits, Role, Roster

SHORTEST_PASSWORD = 8

ROSTER = Roster("user")


def verify(name: str, password: str) -> Account | None:
    user = ROSTER.find(name)
    if user and user.password_hash:
        return user if check_password_hash(user.password_hash, password) else None
    generate_password_hash(password)  # take as long, so that the delay does not tell which names exist
    return None


def add(name: str, role: Role | None, password: str | None, limits: Limits | None = None) -> Account:
    """Add a user, or give one a new password. A role or limits that are not given stay as they were."""
    if password is not None and len(password) < SHORTEST_PASSWORD:
        raise InputError("The password is too short", f"Use at least {SHORTEST_PASSWORD} characters")
    before = ROSTER.find(name) or Account(name)
    return ROSTER.put(
        replace(
            before,
            name=name,
            role=role or before.role,
            password_hash=generate_password_hash(password) if password else "",
            limits=before.limits if limits is None else limits,
        )
    )
