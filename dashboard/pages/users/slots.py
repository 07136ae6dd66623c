"""What fills each place on the page."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from core import store
from dashboard import theme
from dashboard.accounts import limits, tokens, users
from dashboard.accounts.roster import Limits
from dashboard.components import form
from dashboard.components.elements import plain_table
from dashboard.components.headline import Headline
from dashboard.components.page import Slots
from dashboard.components.view import address
from dashboard.pages.users.view import UsersView

ROLES = {"viewer": "Viewer", "editor": "Editor", "admin": "Administrator"}
EVERYTHING = "*"

slots = Slots()


@slots.fills("headline")
def headline(view: UsersView) -> Headline:
    everyone = users.ROSTER.read().values()
    if not everyone:
        return Headline("Only the start-up token logs in so far. Other visitors see the simulated demos.", [])
    limited = sum(user.limits is not None for user in everyone)
    return Headline(
        f"{theme.count(len(everyone), 'user')} can log in, {limited or 'none'} with limited access.", []
    )


@slots.fills("list")
def people(view: UsersView) -> Component:
    rows = [
        [
            html.A(user.name, href=address(user=user.name)),
            ROLES[user.role],
            limits.described(user.limits),
            form.edit_button("Remove", "remove", confirm=f"Remove “{user.name}”?", name=user.name),
        ]
        for user in users.ROSTER.read().values()
    ]
    return plain_table(["Name", "Role", "Sees", ""], rows, "Add the first user below.")


@slots.fills("chosen")
def chosen(view: UsersView) -> list[Component]:
    if not (user := users.ROSTER.find(view.user)):
        return [html.P("Click a name to change that person’s role, password or access.", className="weak")]
    about = {"name": user.name}
    details = [form.select("role", "Role", user.role, ROLES, width=140), _password("New password")]
    access = _access(user.limits)
    how = form.select("how", "As", "only", {"only": "All they see", "also": "An addition"}, width=130)
    return [
        html.P([html.B(user.name), f" sees: {limits.described(user.limits)}."]),
        form.form("change", details, about=about),
        form.form("limit", [access, how], "Set", about=about, primary=False),
    ]


@slots.fills("new")
def new_user(view: UsersView) -> Component:
    fields = [
        form.text("name", "Name"),
        _password("Password"),
        form.select("role", "Role", "viewer", ROLES, width=140),
        form.select("access", "Sees", EVERYTHING, _offers(), width=240),
    ]
    return form.form("add", fields, "Add", about={"after": str(len(users.ROSTER.read()))})


@slots.fills("tokens")
def api_tokens(view: UsersView) -> list[Component]:
    rows: list[list[Any]] = [
        [
            token.name,
            ROLES[token.role],
            limits.described(token.limits),
            form.edit_button("Remove", "remove-token", confirm=f"Remove “{token.name}”?", name=token.name),
        ]
        for token in tokens.ROSTER.read().values()
    ]
    fields = [
        form.text("name", "What it is for"),
        form.select(
            "role", "Role", "viewer", {role: ROLES[role] for role in ("viewer", "editor")}, width=140
        ),
        form.select("access", "Sees", EVERYTHING, _offers(), width=240),
    ]
    return [
        plain_table(["Name", "Role", "Sees", ""], rows, "There are none yet."),
        form.form("add-token", fields, "Make a token", about={"after": str(len(rows))}),
    ]


def _access(held: Limits | None) -> Component:
    """It opens on what is stored, so that saving it untouched never widens anyone's view."""
    offers = _offers()
    keys = [EVERYTHING] if held is None else limits.offer_keys(held)
    if len(keys) == 1 and keys[0] in offers:
        return form.select("access", "Access to", keys[0], offers, width=220)
    return form.select("access", "Access to", "", {"": "Choose…", **offers}, width=220)


def _password(label: str) -> Component:
    return form.text("password", label, type="password", autoComplete="new-password", width=150)


def _offers() -> dict[str, str]:
    return {EVERYTHING: "Every dataset", **limits.offers(store.datasets())}
