"""Where everything stands on the page."""

from dash import html
from dash.development.base_component import Component

from dashboard.components import headline
from dashboard.components.cards import card, row
from dashboard.pages.users.view import UsersView


def layout(view: UsersView) -> list[Component]:
    roles = (
        "A viewer reads and downloads. An editor also imports and corrects. An administrator also manages "
        "users and tokens. Whoever is limited to a group gets analyses of those buildings alone."
    )
    tokens = "A program sends its token as “Authorization: Bearer”. It is shown once, and stored hashed."
    return [
        *headline.top("users", "Users", []),
        row(
            _card("list", "People", roles, 7),
            _card("chosen", "Change a user", "", 5),
            _card("new", "Add a user", "Under single sign-on, leave the password empty.", 12),
            _card("tokens", "API tokens", tokens, 12),
        ),
    ]


def _card(slot: str, title: str, how_to_read: str, span: int) -> Component:
    body = html.Div(id=f"users-{slot}", className="form-stack")
    return card(title, how_to_read, body, slot=f"users-{slot}", span=span)
