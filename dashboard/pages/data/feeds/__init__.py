"""The Feeds tab: the inbox, how each feed is doing, and for administrators a form that adds one."""

from dash import html
from dash.development.base_component import Component

from dashboard.components.access import is_admin
from dashboard.components.cards import card
from dashboard.components.edits import Edits
from dashboard.components.page import Slots
from dashboard.pages.data.feeds import adding, inbox, overview
from dashboard.pages.data.view import DataView

slots = Slots(inbox.slots | overview.slots | adding.slots)
edits = Edits(inbox.edits | overview.edits | adding.edits)


def cards(view: DataView) -> list[Component]:
    inbox_help = (
        "Nothing is guessed: a file that raises a question waits here. An answer about its layout holds for "
        "the feed's other files of that layout too, now and later."
    )
    feeds_help = (
        "A feed imports new readings by itself, each file once. It is silent when nothing has come for half "
        "as long again as its longest recent pause. A day's imports are one change in the dataset's history."
    )
    return [
        card("Inbox", inbox_help, html.Div(id="data-inbox"), slot="data-inbox"),
        card("Feeds", feeds_help, html.Div(id="data-feeds"), slot="data-feeds"),
        *([adding.adding_card(view)] if is_admin() else []),
    ]
