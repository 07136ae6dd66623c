"""`wattloom notify`: who is told of what."""

from __future__ import annotations

import sys
from dataclasses import asdict
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from dashboard.cli.shared import AsJson, DatasetName, Group, app, emit, open_dataset, progress_bar

if TYPE_CHECKING:
    from core.notify import Alert

notify_app = typer.Typer(
    help="Send warnings, changes and reports.", no_args_is_help=True, rich_markup_mode=None
)
app.add_typer(notify_app, name="notify")

AlertId = Annotated[str, typer.Argument(metavar="ID", help="As `notify list` shows it.")]


@notify_app.command()
def add(
    name: DatasetName,
    address: Annotated[
        str, typer.Argument(metavar="URL", help="An Apprise URL; with -, a line of standard input.")
    ],
    about: Annotated[
        Literal["air", "daily", "weekly", "report"] | None,
        typer.Option(
            help="Air warnings; changes, daily or weekly (the default for meters); the monthly report."
        ),
    ] = None,
    group: Group = None,
    quiet: Annotated[str, typer.Option(metavar="22:00-07:00", help="Hours in which nothing is sent.")] = "",
    site: Annotated[
        str, typer.Option(metavar="URL", help="Where the readers reach Wattloom, for the links.")
    ] = "http://127.0.0.1:8050/",
    pollutant: Annotated[str, typer.Option(help="For air warnings; by default the first held.")] = "",
    threshold: Annotated[str, typer.Option(help="For air warnings; by default the usual limit.")] = "",
    as_json: AsJson = False,
) -> None:
    """Set up an alert, which `wattloom serve` or `wattloom notify run` sends."""
    from core import notify

    address = sys.stdin.readline() if address == "-" else address
    details = {"group": group or "", "quiet": quiet, "pollutant": pollutant, "threshold": threshold}
    alert = notify.add(open_dataset(name), address, site, about, **details)
    emit(as_json, _described(alert), f"Added alert {alert.id}. `wattloom notify test {alert.id}` tries it.")


@notify_app.command("list")
def list_alerts(as_json: AsJson = False) -> None:
    """The alerts, and how each is doing."""
    from core import notify

    listed = [_described(alert) for alert in notify.alerts()]
    lines = ["{id}: {dataset} {group} by {service}. {about}. {state}".format(**each) for each in listed]
    emit(as_json, {"alerts": listed}, "\n".join(lines) or "There is no alert.")


@notify_app.command()
def remove(id: AlertId, as_json: AsJson = False) -> None:
    """Remove an alert, with whatever it has not sent yet."""
    from core import notify

    notify.remove(alert := notify.alert(id))
    emit(as_json, {"removed": alert.id}, f"Removed alert {alert.id}.")


@notify_app.command()
def test(id: AlertId, as_json: AsJson = False) -> None:
    """Send a test message now."""
    from core import notify

    notify.send_test(alert := notify.alert(id))
    emit(as_json, {"tested": alert.id}, f"{alert.service} took the test message.")


@notify_app.command()
def run(as_json: AsJson = False) -> None:
    """Send what is due, once, and exit: with 1 if a service failed."""
    from core import notify
    from dashboard.report.alerts import check

    sent = 0
    with progress_bar():
        for alert in notify.alerts():
            check(alert, datetime.now(UTC))
            sent += notify.deliver(alert, datetime.now(UTC))
    listed = [_described(alert) for alert in notify.alerts()]
    failing = [f"Alert {each['id']}: {each['state']}" for each in listed if each["failing"]]
    emit(as_json, {"sent": sent, "alerts": listed}, "\n".join([f"Messages sent: {sent}.", *failing]))
    raise typer.Exit(1 if failing else 0)


def _described(alert: Alert) -> dict[str, Any]:
    from core import notify

    outbox = notify.outbox_of(alert)
    return asdict(alert) | {
        "dataset": alert.dataset_name,
        "about": notify.TOPICS[alert.topic],
        "waiting": len(outbox.waiting),
        "failing": outbox.is_failing,
        "state": outbox.state(alert),
    }
