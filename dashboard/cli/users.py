"""`wattloom user` and `wattloom token`: who may log in or call, and what they see."""

from __future__ import annotations

import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from core.errors import InputError
from dashboard.cli.shared import AsJson, app, emit

if TYPE_CHECKING:
    from dashboard.accounts.roster import Account, Roster

user_app = typer.Typer(help="Say who may log in.", no_args_is_help=True, rich_markup_mode=None)
token_app = typer.Typer(help="Make tokens for programs.", no_args_is_help=True, rich_markup_mode=None)
app.add_typer(user_app, name="user")
app.add_typer(token_app, name="token")

UserName = Annotated[str, typer.Argument(metavar="NAME", help="The name to log in with.")]
TokenName = Annotated[str, typer.Argument(metavar="NAME", help="What the token is for.")]
Datasets = Annotated[list[str] | None, typer.Option("--dataset", help="Only this dataset; repeatable.")]
Groups = Annotated[list[str] | None, typer.Option("--group", help="Only this group of it; repeatable.")]


@user_app.command("add")
def add_user(
    name: UserName,
    role: Annotated[
        Literal["viewer", "editor", "admin"] | None,
        typer.Option(help="A viewer, the default for a new user, can change nothing."),
    ] = None,
    sso: Annotated[bool, typer.Option("--sso", help="No password: the proxy signs this user on.")] = False,
    datasets: Datasets = None,
    groups: Groups = None,
    as_json: AsJson = False,
) -> None:
    """Add a user, or change one. The password is asked for, or read from standard input."""
    from dashboard.accounts import limits, users

    verb = "Changed" if users.ROSTER.find(name) else "Added"
    allowed = limits.named(datasets or (), groups or ())
    user = users.add(name, role, None if sso else _password(), allowed)
    emit(as_json, _described(user), f"{verb} the {user.role} “{user.name}”.")


@user_app.command("limit")
def limit_user(
    name: UserName,
    datasets: Datasets = None,
    groups: Groups = None,
    also: Annotated[bool, typer.Option("--also", help="Add to what the user may see already.")] = False,
    lift: Annotated[bool, typer.Option("--lift", help="Let the user see every dataset.")] = False,
    as_json: AsJson = False,
) -> None:
    """Limit a user to datasets, or to groups of buildings within one."""
    from dashboard.accounts import limits, users

    user = users.ROSTER.named(name)
    allowed = limits.named(datasets or (), groups or ())
    if lift == (allowed is not None):
        raise InputError("Say what the user may see", "Give either --dataset or --lift")
    user = users.ROSTER.put(
        replace(user, limits=limits.widened(user.limits, allowed) if also and allowed else allowed)
    )
    emit(as_json, _described(user), f"“{user.name}” sees: {limits.described(user.limits)}.")


@user_app.command("remove")
def remove_user(name: UserName, as_json: AsJson = False) -> None:
    """Remove a user, who is logged out at once."""
    from dashboard.accounts import users

    users.ROSTER.remove(name)
    emit(as_json, {"removed": name}, f"Removed “{name}”.")


@user_app.command("list")
def list_users(as_json: AsJson = False) -> None:
    """List the users, their roles and what they see."""
    from dashboard.accounts import users

    _list(users.ROSTER, as_json, "There are no users: only the start-up token logs in.")


@token_app.command("add")
def add_token(
    name: TokenName,
    role: Annotated[
        Literal["viewer", "editor"], typer.Option(help="A viewer can change nothing.")
    ] = "viewer",
    datasets: Datasets = None,
    groups: Groups = None,
    as_json: AsJson = False,
) -> None:
    """Make an API token and print it, this once. Send it as `Authorization: Bearer TOKEN`."""
    from dashboard.accounts import limits, tokens

    token = tokens.add(name, role, limits.named(datasets or (), groups or ()))
    emit(as_json, _described(tokens.ROSTER.named(name)) | {"token": token}, token)


@token_app.command("remove")
def remove_token(name: TokenName, as_json: AsJson = False) -> None:
    """Remove a token, which stops working at once."""
    from dashboard.accounts import tokens

    tokens.ROSTER.remove(name)
    emit(as_json, {"removed": name}, f"Removed “{name}”.")


@token_app.command("list")
def list_tokens(as_json: AsJson = False) -> None:
    """List the tokens' names, their roles and what they see."""
    from dashboard.accounts import tokens

    _list(tokens.ROSTER, as_json, "There are no API tokens.")


def _list(roster: Roster, as_json: bool, if_empty: str) -> None:
    from dashboard.accounts import limits

    accounts = roster.read().values()
    lines = "\n".join(f"{each.name:<32} {each.role:<8} {limits.described(each.limits)}" for each in accounts)
    emit(as_json, {f"{roster.noun}s": [_described(each) for each in accounts]}, lines or if_empty)


def _described(account: Account) -> dict[str, Any]:
    from dashboard.accounts import limits

    limited = {} if account.limits is None else {"limits": limits.by_name(account.limits)}
    return {"name": account.name, "role": account.role, **limited}


def _password() -> str:
    if sys.stdin.isatty():
        return typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    return sys.stdin.readline().rstrip("\r\n")
