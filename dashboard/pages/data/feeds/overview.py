"""Each feed and how it is doing. Only an administrator sees where it reads from, or why that fails."""

from typing import Any

import flask
from dash import html
from dash.development.base_component import Component

from core import feeds
from core.feeds import Feed, Status, answers
from core.feeds.sources.source import Server
from dashboard import theme
from dashboard.components import form, states
from dashboard.components.access import can_edit, check_admin, is_admin
from dashboard.components.edits import Edits, Saved, Typed
from dashboard.components.elements import badge
from dashboard.components.page import Slots
from dashboard.pages.data.feeds import fields, rounds
from dashboard.pages.data.listing import actions, listing
from dashboard.pages.data.view import DataView, page_of

STATES = {
    "working": ("Working", "good"),
    "new": ("Nothing yet", "neutral"),
    "paused": ("Dataset in the bin", "neutral"),
    "waiting": ("Needs an answer", "warning"),
    "silent": ("Silent", "warning"),
    "failing": ("Failing", "bad"),
}

slots = Slots()
edits = Edits()


@slots.fills("feeds", tab="feeds")
def feeds_list(view: DataView) -> Any:
    advice = "Add one below" if is_admin() else "An administrator can add one"
    lack = f"There is no feed yet. {advice}, and new readings will come in by themselves."
    return list(map(_feed, rounds.settled_feeds())) or html.P(lack, className="weak")


def _feed(feed: Feed) -> Component:
    status = feeds.status_of(feed)
    name = html.A(dataset.name, href=page_of(dataset)) if (dataset := feed.dataset) else feed.dataset_name
    heading = html.H3([feed.label, badge(*STATES[feeds.state_of(feed)])])
    route = [f"{feeds.HOLDS[feed.holds]} for ", name, _origin(feed) if is_admin() else None]
    title = html.Div([heading, html.Span(route, className="weak")])
    parts = [
        html.Div([title, actions(_tools(feed))], className="feed-heading"),
        *_news(feed, status),
        fields.folded("Details", details) if can_edit() and (details := _details(feed, status)) else None,
    ]
    return html.Div(parts, className="feed-file", key=str(feed.id))


def _origin(feed: Feed) -> Any:
    is_posted = feed.source == feeds.Post.key
    place = flask.url_for("api.receive", id=feed.id) if is_posted else feeds.source_of(feed).shown
    return html.Span([", sent to " if is_posted else ", from ", html.Code(place)])


def _tools(feed: Feed) -> list[Component | None]:
    id = str(feed.id)
    question = f"Remove {feed.label} and its inbox? What it has imported stays."
    fetches = feed.source != feeds.Post.key and not feed.is_paused
    return [
        form.edit_button("Fetch now", "feed-run", feed=id) if fetches else None,
        form.edit_button("Remove", "feed-remove", confirm=question, feed=id) if is_admin() else None,
    ]


def _news(feed: Feed, status: Status) -> list[Component]:
    news: list[Component] = []
    trouble = feeds.trouble_of(feed)
    if trouble and trouble.state == "failing":
        cause = status.error if is_admin() else "An administrator can see why."
        news.append(
            states.notice(f"It has failed since {theme.moment(trouble.since)}, and is tried again. {cause}")
        )
    elif trouble and trouble.state == "silent":
        news.append(states.notice(trouble.sentence, "warning"))
    news += [
        html.P(f"Last import, {theme.moment(last.moment)}: {last.headline}.") for last in status.imports[:1]
    ]
    left_out = (f"Messages left out ({count:,}): {why}." for why, count in status.left_out.items())
    return news + [html.P(sentence, className="data-aside") for sentence in left_out]


def _details(feed: Feed, status: Status) -> list[Component | None]:
    about = {"feed": str(feed.id)}
    rows = [
        [
            theme.moment(each.moment),
            each.file,
            [f"{each.headline}.", html.P(" ".join(each.notes), className="weak")],
        ]
        for each in status.imports
    ]
    details: list[Component | None] = [listing(("When", "File", "Imported"), rows)] if rows else []
    if given := answers.given(feed):
        forget = form.edit_button("Ask again", "feed-forget", feed=str(feed.id))
        details.append(
            html.Div([f"Answers given in the inbox: {'; '.join(given)}.", forget], className="feed-answers")
        )
    if is_admin() and isinstance(feeds.source_of(feed), Server):
        box = form.text("password", "New password", type="password", autoComplete="new-password", width=220)
        details.append(form.form("feed-password", [box], about=about, primary=False))
    return details


@edits.saves("feed-run")
def fetch(view: DataView, typed: Typed) -> Saved:
    rounds.start(feed := feeds.feed(typed["feed"]))
    return Saved(f"Running {feed.label}.")


@edits.saves("feed-forget")
def forget(view: DataView, typed: Typed) -> Saved:
    answers.forget(feeds.feed(typed["feed"]))
    return Saved("The next file that raises a question will wait in the inbox.")


@edits.saves("feed-password")
def change_password(view: DataView, typed: Typed) -> None:
    check_admin()
    typed.text("password")
    feeds.change_password(feed := feeds.feed(typed["feed"]), typed.texts["password"])
    rounds.start(feed)


@edits.saves("feed-remove")
def remove(view: DataView, typed: Typed) -> Saved:
    check_admin()
    feeds.remove(feed := feeds.feed(typed["feed"]))
    return Saved(f"Removed {feed.label}.")
