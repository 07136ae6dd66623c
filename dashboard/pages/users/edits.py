"""What the page's forms do."""

from dataclasses import replace

from core.errors import InputError
from dashboard.accounts import limits, tokens, users
from dashboard.accounts.roster import ROLES, Limits, Role
from dashboard.components.access import has_single_sign_on
from dashboard.components.edits import Edits, Saved, Typed
from dashboard.pages.users.slots import EVERYTHING
from dashboard.pages.users.view import UsersView

edits = Edits()


@edits.saves("add")
def add(view: UsersView, typed: Typed) -> Saved:
    with typed.about("name"):
        if users.ROSTER.find(typed.text("name")):
            raise InputError("There is a user of this name already")
    password = typed.texts.get("password", "")
    with typed.about("password" if len(password) < users.SHORTEST_PASSWORD else ""):
        signed_on = has_single_sign_on() and not password
        user = users.add(typed["name"], _role(typed), None if signed_on else password, _access(typed))
    return Saved(f"Added “{user.name}”.")


@edits.saves("change")
def change(view: UsersView, typed: Typed) -> None:
    user = users.ROSTER.named(typed["name"])
    password = typed.texts.get("password")
    with typed.about("password" if password else "role"):
        if password:
            users.add(user.name, _role(typed), password)
        else:
            users.ROSTER.put(replace(user, role=_role(typed)))


@edits.saves("limit")
def limit(view: UsersView, typed: Typed) -> None:
    user = users.ROSTER.named(typed["name"])
    access = _access(typed)
    if access and typed["how"] == "also":
        access = limits.widened(user.limits, access)
    users.ROSTER.put(replace(user, limits=access))


@edits.saves("remove")
def remove(view: UsersView, typed: Typed) -> Saved:
    users.ROSTER.remove(typed["name"])
    return Saved(f"Removed “{typed['name']}”.")


@edits.saves("add-token")
def add_token(view: UsersView, typed: Typed) -> Saved:
    with typed.about("name"):
        token = tokens.add(typed.text("name"), _role(typed), _access(typed))
    return Saved(f"Copy the token now; it is not shown again: {token}", lasting=True)


@edits.saves("remove-token")
def remove_token(view: UsersView, typed: Typed) -> Saved:
    tokens.ROSTER.remove(typed["name"])
    return Saved(f"Removed “{typed['name']}”.")


def _role(typed: Typed) -> Role:
    return next((role for role in ROLES if role == typed["role"]), "viewer")


def _access(typed: Typed) -> Limits | None:
    id, _, group = typed.text("access").partition(":")
    return None if id == EVERYTHING else {id: [group] if group else []}
