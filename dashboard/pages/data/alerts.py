"""The Alerts tab: who is told of what. Only an administrator sees it filled, or changes it."""

from typing import Any

import flask
from dash import html
from dash.development.base_component import Component

from core import notify, store
from core.errors import InputError
from core.notify.catalogue import checked_site, checked_topic, quiet_hours
from core.notify.sending import service_of
from core.pollutants import POLLUTANTS
from dashboard import theme
from dashboard.accounts import limits
from dashboard.components import form, states
from dashboard.components.access import check_admin, is_admin
from dashboard.components.cards import card
from dashboard.components.edits import Edits, Saved, Typed
from dashboard.components.elements import badge, plain_table
from dashboard.components.page import Slots
from dashboard.pages.data.view import DataView

ADDRESSES = {
    "Mail": "mailtos://user:password@host?to=team@example.org",
    "Teams": "The address of the channel’s workflow",
    "Slack": "slack://TokenA/TokenB/TokenC",
    "Webhook": "jsons://host/path",
}
HIDDEN = "An address holds a password, so it is never shown. Any other Apprise URL works too."

slots = Slots()
edits = Edits()


def cards(view: DataView) -> list[Component]:
    sent_once = "Each warning, change and report is sent once. One that fails is tried again, and shown here."
    return [card("Alerts", sent_once, html.Div(id="data-alerts", className="form-stack"), slot="data-alerts")]


@slots.fills("alerts", tab="alerts")
def alerts(view: DataView) -> Any:
    if not is_admin():
        return states.notice("An administrator sets up alerts by mail, Teams, Slack or webhook.", "neutral")
    listed = notify.alerts()
    headings = ["For", "What", "By", "Quiet", "State", ""]
    table = plain_table(headings, [_row(alert) for alert in listed], "Nobody is told of anything yet.")
    subjects = limits.offers([each for each in store.datasets() if each.kind in ("meters", "air")])
    if not subjects:
        return table
    fields = [
        form.select("subject", "For", next(iter(subjects)), subjects, width=170),
        form.select("topic", "Send", "", {"": "Air warnings or weekly changes", **notify.TOPICS}, width=255),
        form.text("address", "To the address", type="password", autoComplete="new-password", width=260),
        form.text("quiet", "Quiet hours", placeholder="22:00-07:00", width=120),
        form.text("threshold", "Air limit", placeholder="The usual", width=100),
        form.text(
            "site",
            "Links lead to",
            flask.request.host_url[:-1] + flask.current_app.config["PREFIX"],
            width=220,
        ),
    ]
    adding = form.form("add-alert", fields, "Add", about={"after": str(len(listed))})
    examples = [html.Div([html.B(f"{service}: "), address]) for service, address in ADDRESSES.items()]
    return [table, adding, html.Div([html.P(HIDDEN), *examples], className="weak small alert-addresses")]


@edits.saves("add-alert")
def add(view: DataView, typed: Typed) -> Saved:
    check_admin()
    for field, check in (("address", service_of), ("quiet", quiet_hours), ("site", checked_site)):
        with typed.about(field):
            check(typed[field])
    id, _, group = typed["subject"].partition(":")
    if not (dataset := next((each for each in store.datasets() if each.id == id), None)):
        raise InputError("That dataset has been deleted", "Choose another")
    with typed.about("topic"):
        topic = checked_topic(dataset, typed["topic"], group)
    details = {"group": group, "quiet": typed["quiet"], "threshold": typed["threshold"]}
    with typed.about("threshold" if typed["threshold"] else ""):
        notify.add(dataset, typed["address"], typed["site"], topic, **details)
    return Saved("Added. “Test” sends a message now.")


@edits.saves("test-alert")
def test(view: DataView, typed: Typed) -> Saved:
    check_admin()
    notify.send_test(alert := notify.alert(typed["id"]))
    return Saved(f"{alert.service} took the test message.")


@edits.saves("remove-alert")
def remove(view: DataView, typed: Typed) -> Saved:
    check_admin()
    notify.remove(notify.alert(typed["id"]))
    return Saved("Removed the alert.")


def _row(alert: notify.Alert) -> list[Any]:
    outbox = notify.outbox_of(alert)
    hours = f"{theme.clock(alert.quiet_from)}–{theme.clock(alert.quiet_until)}"
    buttons = [
        form.edit_button("Test", "test-alert", id=str(alert.id)),
        form.edit_button("Remove", "remove-alert", confirm="Remove this alert?", id=str(alert.id)),
    ]
    return [
        ": ".join(filter(None, [alert.dataset_name, alert.group])),
        notify.TOPICS[alert.topic] + _limit(alert),
        alert.service,
        hours if alert.quiet_from != alert.quiet_until else "Never",
        html.Div(
            [badge("Failing", "bad") if outbox.is_failing else None, " ", outbox.state(alert)],
            className="wrapped",
        ),
        html.Div(buttons, className="data-actions"),
    ]


def _limit(alert: notify.Alert) -> str:
    if alert.threshold is None:
        return ""
    pollutant = POLLUTANTS[alert.pollutant]
    return f" ({pollutant.name}, limit {alert.threshold:,g} {pollutant.unit})"
