"""`wattloom user add`, `remove` and `list`."""

import sys
from typing import Annotated, Literal

import typer

from dashboard.cli.shared import AsJson, app, emit

user_app = typer.Typer(help="Say who may log in.", no_args_is_help=True, rich_markup_mode=None)
app.add_typer(user_app, name="user")

UserName = Annotated[str, typer.Argument(metavar="NAME", help="The name to log in with.")]


@user_app.command()
def add(
    name: UserName,
    role: Annotated[
        Literal["viewer", "editor"] | None,
        typer.Option(help="A viewer, the default for a new user, can change nothing."),
    ] = None,
    sso: Annotated[bool, typer.Option("--sso", help="No password: the proxy signs this user on.")] = False,
    as_json: AsJson = False,
) -> None:
    """Add a user, or change one. The password is asked for, or read from standard input."""
    from dashboard.server import users

    verb = "Changed" if users.find(name) else "Added"
    user = users.add(name, role, None if sso else _password())
    emit(as_json, {"name": user.name, "role": user.role}, f"{verb} the {user.role} “{user.name}”.")


@user_app.command()
def remove(name: UserName, as_json: AsJson = False) -> None:
    """Remove a user, who is logged out at once."""
    from dashboard.server import users

    users.remove(name)
    last = " Nobody is left: a running server refuses everyone, and a new one serves this machine only."
    emit(as_json, {"removed": name}, f"Removed “{name}”.{'' if users.read() else last}")


@user_app.command("list")
def list_users(as_json: AsJson = False) -> None:
    """List the users and their roles."""
    from dashboard.server import users

    listed = [{"name": user.name, "role": user.role} for user in users.read().values()]
    lines = "\n".join("{name:<32} {role}".format(**user) for user in listed)
    emit(as_json, {"users": listed}, lines or f"Only this machine's browser is served. {users.HOW_TO_ADD}")


def _password() -> str:
    if sys.stdin.isatty():
        return typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    return sys.stdin.readline().rstrip("\r\n")
