"""`wattloom gcc`."""

from __future__ import annotations

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from core.errors import InputError
from dashboard.cli.shared import AsJson, DatasetName, app, emit, open_dataset, progress_bar, write_csv

if TYPE_CHECKING:
    from core.gcc import Clustering

LISTED = 20


def _day(flag: str, description: str) -> Any:
    return typer.Option(flag, formats=["%Y-%m-%d"], metavar="DATE", help=description)


@app.command()
def gcc(
    name: DatasetName,
    lag: Annotated[
        str, typer.Option(metavar="auto|K", help="Days of delay to allow; auto asks BIC.")
    ] = "auto",
    clusters: Annotated[int | None, typer.Option(help="Number of clusters.  [default: 5]")] = None,
    linkage: Annotated[
        str | None,
        typer.Option(help="average (default), weighted, complete, single, centroid, median or ward."),
    ] = None,
    euclidean: Annotated[
        bool, typer.Option("--euclidean", help="Use the Euclidean distance, by default with Ward.")
    ] = False,
    first: Annotated[datetime | None, _day("--from", "First day to use, as 2024-01-31.")] = None,
    last: Annotated[datetime | None, _day("--to", "Last day to use.")] = None,
    only: Annotated[str, typer.Option(metavar="NAME,...", help="These regions or buildings alone.")] = "",
    daily_difference: Annotated[bool, typer.Option(help="Take the change from the day before.")] = True,
    weekly_difference: Annotated[bool, typer.Option(help="Take the change from the week before.")] = True,
    out: Annotated[Path | None, typer.Option(help="Write each series' cluster as CSV.")] = None,
    distances: Annotated[Path | None, typer.Option(help="Write the distance matrix as CSV.")] = None,
    as_json: AsJson = False,
) -> None:
    """Find the regions, times of day or buildings that move together."""
    import csv

    from core.gcc import EUCLIDEAN, Selection, cluster

    lag = lag.lower()
    if lag != "auto" and not lag.isdecimal():
        raise InputError(f"The lag cannot be {lag!r}", "Give a whole number of days from 0, or auto")
    selection = Selection(
        first.date() if first else None,
        last.date() if last else None,
        tuple(part.strip() for part in next(csv.reader([only], skipinitialspace=True)) if part.strip()),
        (1,) * daily_difference + (7,) * weekly_difference,
    )
    with progress_bar():
        result = cluster(
            open_dataset(name, "regions", "meters"),
            selection,
            EUCLIDEAN if euclidean else "auto" if lag == "auto" else int(lag),
            clusters,
            linkage and linkage.lower(),
        )
    if out:
        write_csv(out, result.assignments())
    if distances:
        write_csv(distances, result.distance_table())
    summary = _summary(result)
    emit(as_json, summary, _text(summary))


def _summary(result: Clustering) -> dict[str, Any]:
    panel = result.panel
    return {
        "series": len(panel.members),
        "days": len(panel.dates),
        "from": str(panel.dates[0]),
        "to": str(panel.dates[-1]),
        "lag": result.lag,
        "suggested_lag": panel.suggested_lag,
        "linkage": result.linkage,
        "cophenetic": result.hierarchy.tree.cophenetic,
        "silhouette": result.silhouette,
        "best_clusters": result.hierarchy.best_clusters,
        "clusters": [
            {"cluster": label + 1, "name": name, "series": result.sizes[label]}
            for label, name in enumerate(result.names)
        ],
        "filled": panel.filled,
        "left_out": panel.left_out,
        "simulated": result.dataset.simulated,
    }


def _text(summary: dict[str, Any]) -> str:
    distance = "Euclidean distance" if summary["lag"] is None else "Lag {lag} (BIC suggests {suggested_lag})"
    template = (
        "{series:,} series over {days:,} days, from {from} to {to}" + " (simulated)" * summary["simulated"],
        distance + ", {linkage} linkage: cophenetic correlation {cophenetic:.4f}",
        "Silhouette {silhouette:.3f}; it is highest with {best_clusters} clusters",
    )
    lines = [line.format_map(summary) for line in template]
    lines += ["{cluster:>4}  {series:>5,} series  {name}".format_map(row) for row in summary["clusters"]]
    if summary["filled"]:
        lines.append(f"Filled {sum(summary['filled'].values()):,} values in short gaps")
    left_out = [f"Left out: {name} {reason}" for name, reason in summary["left_out"].items()]
    if len(left_out) > LISTED:
        left_out[LISTED:] = [f"...and {len(left_out) - LISTED:,} more, which --json lists"]
    return "\n".join(lines + left_out)
