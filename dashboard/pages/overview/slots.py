"""What fills each place on the page: the other pages' findings and charts, at their defaults."""

from functools import partial
from typing import Any

from dash import html
from dash.development.base_component import Component

from core.errors import InputError
from core.runtime.jobs import Pending
from core.store import KINDS, Kind
from dashboard import theme
from dashboard.components.chart import Chart
from dashboard.components.elements import badge
from dashboard.components.headline import Headline, Tile
from dashboard.components.page import Slots
from dashboard.components.states import notice
from dashboard.components.view import address
from dashboard.pages import changes
from dashboard.pages.overview import figures
from dashboard.pages.overview.topics import TOPICS, Topic
from dashboard.pages.overview.view import OverviewView

slots = Slots()


@slots.fills("headline")
def headline(view: OverviewView) -> Headline:
    """It shows whatever is ready; the cards are the ones that wait."""
    tiles: list[Tile] = []
    said: dict[bool, list[str]] = {False: [], True: []}  # by whether it is simulated
    for topic in (topic for topic in TOPICS if topic.tiles):
        try:
            found = view.headline_of(topic.page)
        except (Pending, InputError) as obstacle:
            note = "Being worked out" if isinstance(obstacle, Pending) else "Nothing to show yet"
            tiles += [Tile(label or topic.page.label, theme.NO_VALUE, note) for label in topic.tiles.values()]
            continue
        is_simulated = view.opening(topic.page).data.simulated
        for position, label in topic.tiles.items():
            tile = found.tiles[position]
            note = f"{tile.note} (simulated)" if is_simulated else tile.note
            tiles.append(Tile(label or tile.label, tile.value, note, _link(view, topic)))
        said[is_simulated].append(found.finding)
    return Headline(_sentence(said[False], said[True]), tiles)


def _sentence(own: list[str], simulated: list[str]) -> str:
    """The first finding that there is. The reader's own data comes before any that is simulated."""
    if own or simulated:
        return own[0] if own else f"Simulated data. {simulated[0]}"
    return "The findings appear here as soon as there are any."


@slots.fills("changes")
def what_changed(view: OverviewView) -> Component | None:
    try:
        finding = view.headline_of(changes.PAGE).finding
    except InputError:
        return None
    dataset = view.opening(changes.PAGE).data
    link = html.A("See what changed →", href=address("changes", dataset=dataset.name))
    return notice(["Simulated data. " * dataset.simulated, f"{finding} ", link], "neutral")


def chart(topic: Topic, view: OverviewView) -> Chart:
    return figures.leading_to(_link(view, topic), topic.chart(view.opening(topic.page)))


def answer(topic: Topic, view: OverviewView) -> list[Component]:
    dataset = view.opening(topic.page).data
    source = badge("Simulated", "warning") if dataset.simulated else badge(theme.shortened(dataset.name))
    link = html.A(f"Open the {topic.page.label} page →", href=_link(view, topic), className="onward")
    said = topic.answer(view.opening(topic.page)) if topic.answer else view.headline_of(topic.page).finding
    return [html.P(said), html.Div([link, source])]


def picker(kind: Kind, view: OverviewView) -> dict[str, Any]:
    names = view.names(kind)
    return {"options": names, "placeholder": next(iter(names), "None yet"), "disabled": not names}


def _link(view: OverviewView, topic: Topic) -> str:
    return address(topic.page.name, dataset=view.opening(topic.page).dataset)


for each_topic in TOPICS:
    slots.fills(f"{each_topic.page.name}-chart")(partial(chart, each_topic))
    slots.fills(f"{each_topic.page.name}-answer")(partial(answer, each_topic))
for each_kind in KINDS:
    slots.fills(each_kind)(partial(picker, each_kind))
