"""The files that wait for an editor's answer."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from core import feeds
from core.errors import InputError
from core.feeds import Delivery, Feed
from core.feeds.inbox import Problem
from core.ingest.importer import importer
from core.ingest.options import Choice
from core.ingest.report import counted
from dashboard import theme
from dashboard.components import form, states
from dashboard.components.access import can_edit
from dashboard.components.edits import Edits, Saved, Typed
from dashboard.components.elements import attributes
from dashboard.components.encoding import to_json
from dashboard.components.page import Slots
from dashboard.pages.data.feeds import fields, rounds
from dashboard.pages.data.importing.verdict import choice_button
from dashboard.pages.data.listing import actions
from dashboard.pages.data.view import DataView

SHOWN = 3  # of each feed's files, since one answer often settles the rest

slots = Slots()
edits = Edits()


@slots.fills("inbox", tab="feeds")
def waiting_files(view: DataView) -> list[Component] | None:
    return [part for feed in rounds.settled_feeds() if can_edit() for part in _of_feed(feed)] or None


def _of_feed(feed: Feed) -> list[Component]:
    held = feeds.held(feed)
    parts = [_file(delivery, delivery.problem) for delivery in held[:SHOWN] if delivery.problem]
    if held[SHOWN:]:
        question = f"Discard all {len(held):,} files? They will not be taken again."
        discard = form.edit_button("Discard all", "feed-discard", confirm=question, feed=str(feed.id))
        more = html.Span(f"{feed.label} has {counted(len(held) - SHOWN, 'files')} more.", className="weak")
        parts.append(html.Div([more, discard], className="feed-heading feed-file"))
    return parts


def _file(delivery: Delivery, problem: Problem) -> Component:
    feed = delivery.feed
    about: dict[str, Any] = {"feed": str(feed.id), "file": delivery.id}
    origin = f"{feed.label}, for “{feed.dataset_name}”, {theme.moment(delivery.received)}"
    question = f"Discard {delivery.name}? It will not be taken again."
    tools = [
        form.edit_button("Try again", "feed-answer", **about),
        form.edit_button("Discard", "feed-discard", confirm=question, **about),
    ]
    title = html.Div([html.H3(delivery.name), html.Span(origin, className="weak")])
    settings = [*fields.option_fields(feed.kind), *fields.role_fields(feed.kind, problem.headings)]
    said = [problem.wording, _answers(feed, problem, about)]
    parts = [
        html.Div([title, actions(tools)], className="feed-heading"),
        states.notice(said, "warning" if problem.asks else "bad"),
        fields.folded("Correct how it is read", [form.form("feed-answer", settings, "Import", about=about)]),
    ]
    return html.Div(parts, className="feed-file", key=delivery.id)


def _answers(feed: Feed, problem: Problem, about: dict[str, str]) -> Any:
    if problem.choices:
        return html.Div([_choice(choice, about) for choice in problem.choices], className="data-choices")
    if not problem.asks:
        return None
    option = importer(feed.kind).options.declared()[problem.asks]
    if option.control in fields.TYPED_CONTROLS:
        return form.form("feed-answer", [fields.option_field(problem.asks, option)], "Import", about=about)
    if option.control == "roles":
        return " Choose its role under “Correct how it is read”."
    return f" Import one such file under this name on the Import tab, with its {option.label.lower()}."


def _choice(choice: Choice, about: dict[str, str]) -> Component:
    sent = to_json(about | {"choice": choice.arguments})
    return html.Form(choice_button(choice), **attributes(data_edit="feed-answer", data_about=sent))


@edits.saves("feed-answer")
def answer(view: DataView, typed: Typed) -> Saved:
    [delivery] = _named(typed)
    choices = delivery.problem.choices if delivery.problem else []
    chosen = next((choice.options for choice in choices if choice.arguments == typed["choice"]), None)
    feeds.answer(delivery, chosen or fields.options_in(typed, delivery.feed.kind))
    rounds.start(delivery.feed)
    return Saved(f"Reading {delivery.name} again.")


@edits.saves("feed-discard")
def discard(view: DataView, typed: Typed) -> Saved:
    named = _named(typed) if typed["file"] else feeds.held(feeds.feed(typed["feed"]))
    for delivery in named:
        delivery.finish()
    return Saved(f"Discarded {counted(len(named), 'files')}.")


def _named(typed: Typed) -> list[Delivery]:
    if found := [each for each in feeds.held(feeds.feed(typed["feed"])) if each.id == typed["file"]]:
        return found
    raise InputError("This file has just been answered for, replaced or discarded", "Look at the inbox again")
