"""`wattloom changes`: what needs attention this week, or did in an earlier one."""

from __future__ import annotations

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.errors import InputError
from dashboard.cli.shared import AsJson, DatasetName, Group, app, emit, open_dataset, progress_bar, write_csv

if TYPE_CHECKING:
    from core.changes import Change, Week


@app.command("changes")
def list_changes(
    name: DatasetName,
    as_of: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], metavar="DATE", help="Use nothing after this day."),
    ] = None,
    fuel: Annotated[str | None, typer.Option(help="Only this fuel; by default all.")] = None,
    group: Group = None,
    alerts: Annotated[
        float | None,
        typer.Option(help="New rises per hundred buildings a week, 1 to 10; by default the dataset's own."),
    ] = None,
    marks: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="ID=STATE[:NOTE]", help="Mark as acknowledged, fixed, expected or new."
        ),
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Write the open and the closed changes as CSV.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the open changes, in order of money."""
    from core import changes, feeds, meters

    def read() -> Week:
        dataset = open_dataset(name, "meters", fuel=fuel, group=group)
        only = meters.fuel_of(dataset) if fuel else None
        with progress_bar():
            return changes.week(dataset, as_of.date() if as_of else None, fuel=only, alerts=alerts)

    for text in marks or ():
        _mark(name, read(), text)
    week = read()
    troubles = [] if as_of else feeds.troubles(open_dataset(name))
    if out:
        write_csv(out, changes.as_frame(week))
    result = {
        **{
            key: getattr(week, key)
            for key in ("as_of", "finding", "buildings", "judged", "alerts", "currency")
        },
        "changes": [changes.as_record(change, week) for change in week.changes],
        "closed": [changes.as_record(change, week) for change in week.closed],
        "feeds": troubles,
    }
    lines = [week.finding, *(trouble.sentence for trouble in troubles)]
    lines += [_text(change, week) for change in week.changes]
    lines += ["Some of the money is at example prices."] * week.at_example_prices
    emit(as_json, result, "\n\n".join(lines))


def _mark(name: str, week: Week, text: str) -> None:
    from core import changes

    id, _, said = text.partition("=")
    if (change := week.find(id)) is None:
        raise InputError(f"There is no change “{id}”", f"`wattloom changes {name}` lists them")
    state, _, note = said.partition(":")
    changes.mark(name, change, week.as_of, state, note)


def _text(change: Change, week: Week) -> str:
    from dashboard.theme import money

    cost = "" if change.money_per_week is None else f", {money(change.money_per_week, week.currency)} a week"
    heading = f"{change.id}  {change.name}, {change.fuel}: {change.title}{cost} ({week.status_of(change)})"
    return f"{heading}\n{' ' * len(change.id)}  {change.sentence}"
