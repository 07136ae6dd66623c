"""The list of changes, and all that is known of the chosen one."""

from datetime import datetime
from typing import Any

from dash import html
from dash.development.base_component import Component

from core import changes
from core.changes import Change, Mark, Week
from core.changes.episodes import FALL, RISE
from dashboard import theme
from dashboard.components.access import can_edit
from dashboard.components.buildings import building_link
from dashboard.components.elements import attributes, badge
from dashboard.components.states import notice
from dashboard.components.view import address
from dashboard.pages.changes import figures
from dashboard.pages.changes.edits import mark_form
from dashboard.pages.changes.view import ChangesView

MOST_LISTED = 40
TONES = {RISE: "bad", FALL: "good"}
IF_EMPTY = {
    "attention": "Nothing needs attention.",
    "fresh": "Nothing new was raised in this week.",
    "open": "No change is open.",
    "closed": "No change has closed in the last eight weeks.",
}


def listing(view: ChangesView) -> list[Component]:
    listed = view.listed
    chosen = view.chosen
    if not listed:
        return [html.P(IF_EMPTY[view.show], className="weak")]
    entries = [_entry(change, view.week, change is chosen) for change in listed[:MOST_LISTED]]
    if (rest := len(listed) - MOST_LISTED) > 0:
        entries.append(html.Li(f"The table below has {rest:,} more.", className="weak"))
    return [html.Ol(entries, className="change-list")]


def detail(view: ChangesView, change: Change) -> list[Component]:
    parts: list[Component] = []
    if view.change and view.change != change.id:
        parts.append(
            notice("The change in the link is not among these; this is the first that is.", "neutral")
        )
    parts += [html.H3([_building(view, change), f" · {change.title}"]), html.P(change.sentence)]
    if change.members:
        members = {each.building: html.Li(_building(view, each)) for each in change.members}
        summary = html.Summary(theme.count(len(members), "building"))
        parts.append(html.Details([summary, html.Ul(list(members.values()), className="change-members")]))
    events = [("Raised", theme.day(change.raised), "")] + [_event(mark) for mark in change.history]
    if change.ended:
        events.append((view.week.status_of(change).capitalize(), theme.day(change.ended), ""))
    history = [
        html.Li([html.B(what), html.Span(f" {when}", className="weak"), html.P(note)])
        for what, when, note in events
    ]
    parts.append(html.Ol(history, className="change-history", **attributes(aria_label="History")))
    return parts + ([mark_form(change)] if can_edit() else [])


def _entry(change: Change, week: Week, is_chosen: bool) -> Component:
    status = week.status_of(change)
    is_news = week.is_fresh(change) and change.state == changes.NEW and not change.ended
    heading = [
        html.B(change.name),
        badge(change.title, TONES.get(change.family, "warning")),
        html.Span(
            [f"{change.fuel.capitalize()} · ", html.Em(status) if is_news else status], className="weak"
        ),
    ]
    money: list[Any] = []
    if change.money_per_week is not None:
        money = [
            html.B(theme.money(change.money_per_week, week.currency)),
            html.Span("a week", className="weak"),
        ]
    parts = [
        html.Span(heading, className="change-heading"),
        html.Span(change.sentence, className="change-sentence"),
        html.Img(src=figures.sparkline(change), alt=""),
        html.Span(money, className="change-money"),
    ]
    return html.Li(
        html.A(parts, href=address(change=change.id), **attributes(aria_current=str(is_chosen).lower()))
    )


def _building(view: ChangesView, change: Change) -> Component:
    if not change.building:
        return html.Span(change.name)
    link = building_link(view.dataset, change.building, fuel=change.fuel, group=view.group)
    return html.A(change.name, href=link)


def _event(mark: Mark) -> tuple[str, str, str]:
    when = theme.moment(datetime.fromisoformat(mark.time))
    return mark.state.capitalize() or "Note", f"{when}, by {mark.user}", mark.note
