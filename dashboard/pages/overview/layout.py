"""Where everything stands on the page. It is the same whatever the data, so an import never rebuilds it."""

from dash import html
from dash.development.base_component import Component

from dashboard.components import controls, headline, states
from dashboard.components.access import can_edit
from dashboard.components.cards import chart_card, row
from dashboard.components.view import address
from dashboard.pages.overview.topics import TOPICS, Topic
from dashboard.pages.overview.view import OverviewView

PICKERS = {"meters": "Buildings", "air": "Air sensors", "occupancy": "Floor", "regions": "Regions"}
WHAT_IT_IS = (
    "Wattloom reads the meter, occupancy and air files that you already have, "
    "and shows what to fix first. Your data never leaves this server."
)


def layout(view: OverviewView) -> list[Component]:
    pickers = [
        controls.select(f"overview-{kind}", label, getattr(view, kind), [getattr(view, kind)])
        for kind, label in PICKERS.items()
    ]
    bar = [html.P(WHAT_IT_IS, className="introduction"), controls.more("Datasets", pickers, "database")]
    if can_edit():
        bar.append(states.link_button("Import data", address("data"), primary=True))
    news = html.Div(id="overview-changes")
    return [*headline.top("overview", "Overview", bar), news, row(*map(_card, TOPICS))]


def _card(topic: Topic) -> Component:
    name = f"overview-{topic.page.name}"
    return chart_card(
        f"{name}-chart",
        topic.question,
        topic.how_to_read,
        span=4,
        height=205,
        footer=html.Div(id=f"{name}-answer", className="answer"),
    )
