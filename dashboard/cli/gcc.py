"""`wattloom gcc`."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from core.errors import InputError
from dashboard.cli.shared import (
    AsJson,
    DatasetName,
    Fuel,
    Group,
    app,
    emit,
    open_dataset,
    progress_bar,
    write_csv,
)

if TYPE_CHECKING:
    from core.gcc import Clustering

LISTED = 20


def _day(flag: str, description: str) -> Any:
    return typer.Option(flag, formats=["%Y-%m-%d"], metavar="DATE", help=description)


@app.command()
def gcc(
    name: DatasetName,
    fuel: Fuel = None,
    group: Group = None,
    method: Annotated[
        Literal["own", "thesis"] | None,
        typer.Option(
            help="own: groups by what is left without weather and what all share, the default for meters. "
            "thesis: clusters of the differences, the default for regions."
        ),
    ] = None,
    lag: Annotated[
        str, typer.Option(metavar="auto|K", help="Days of delay to allow; auto is 2 for own, else BIC's.")
    ] = "auto",
    clusters: Annotated[
        int | None, typer.Option(help="Cut the tree into so many; by default own's groups, or else 5.")
    ] = None,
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
    daily_difference: Annotated[
        bool, typer.Option(help="Thesis: take the change from the day before.")
    ] = True,
    weekly_difference: Annotated[
        bool, typer.Option(help="Thesis: take the change from the week before.")
    ] = True,
    out: Annotated[Path | None, typer.Option(help="Write each series' cluster as CSV.")] = None,
    distances: Annotated[Path | None, typer.Option(help="Write the distance matrix as CSV.")] = None,
    as_json: AsJson = False,
) -> None:
    """Find the regions, times of day or buildings that move together."""
    import csv

    from core.gcc import EUCLIDEAN, Selection, cluster
    from core.gcc.levels import places

    lag = lag.lower()
    if lag != "auto" and not lag.isdecimal():
        raise InputError(f"The lag cannot be {lag!r}", "Give a whole number of days from 0, or auto")
    selection = Selection(
        first.date() if first else None,
        last.date() if last else None,
        tuple(part.strip() for part in next(csv.reader([only], skipinitialspace=True)) if part.strip()),
        (1,) * daily_difference + (7,) * weekly_difference,
        method,
    )
    dataset = open_dataset(name, "regions", "meters", fuel=fuel, group=group)
    with progress_bar():
        result = cluster(
            dataset,
            selection,
            EUCLIDEAN if euclidean else "auto" if lag == "auto" else int(lag),
            clusters,
            linkage and linkage.lower(),
        )
        summary = _summary(result)
    if out:
        write_csv(out, result.assignments())
    if distances:
        write_csv(distances, result.distance_table())
    emit(as_json, summary, _text(summary, result.groups, places(dataset)))


def _summary(result: Clustering) -> dict[str, Any]:
    panel = result.panel
    return {
        "method": result.selection.method,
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
            if label != result.alone
        ],
        "alone": panel.members.names[result.labels == result.alone].tolist(),
        "duplicates": panel.copies,
        **_of_meters(result),
        "dropped_days": panel.shortfall.dropped,
        "dropped_for": panel.shortfall.responsible,
        "filled": panel.filled,
        "left_out": panel.left_out,
        "simulated": result.dataset.simulated,
    }


def _of_meters(result: Clustering) -> dict[str, Any]:
    """The groups come from own movement, whichever method made the clusters."""
    from core import gcc, meters

    if result.dataset.kind != "meters":
        return {}
    if result.selection.method != "own":
        with suppress(InputError):  # too few buildings have any, so there are no groups
            result = gcc.cluster(result.dataset, replace(result.selection, method="own"))
    return {"fuel": meters.fuel_of(result.dataset), "groups": result.groups}


def _text(summary: dict[str, Any], groups: list[list[str]], titles: dict[str, str]) -> str:
    suggested = "BIC suggests" if summary["method"] == "thesis" else "suggested:"
    distance = f"Lag {{lag}} ({suggested} {{suggested_lag}})"
    template = [
        "{series:,} series"
        + " of {fuel}" * ("fuel" in summary)
        + " over {days:,} days, from {from} to {to}"
        + " (simulated)" * summary["simulated"],
        ("Euclidean distance" if summary["lag"] is None else distance)
        + ", {linkage} linkage: cophenetic correlation {cophenetic:.4f}",
    ]
    if not summary["alone"]:
        template.append("Silhouette {silhouette:.3f}; it is highest with {best_clusters} clusters")
    lines = [line.format_map(summary) for line in template]
    if summary["alone"]:
        lines.append(f"Groups closer than chance: {len(groups):,}")
        lines += [
            f"{n:>4}  {', '.join(titles.get(one, one) for one in ids)}" for n, ids in enumerate(groups, 1)
        ]
        lines.append(f"Moving alone: {len(summary['alone']):,} series")
    else:
        lines += ["{cluster:>4}  {series:>5,} series  {name}".format_map(row) for row in summary["clusters"]]
    lines += [
        f"Copy each other: {', '.join(map(titles.__getitem__, same))}" for same in summary["duplicates"]
    ]
    return "\n".join(lines + _adjustments(summary, titles))


def _adjustments(summary: dict[str, Any], titles: dict[str, str]) -> list[str]:
    lines = []
    if summary["dropped_days"]:
        lines.append(f"Days dropped, since not all of these series cover them: {summary['dropped_days']:,}")
    if responsible := summary["dropped_for"]:
        lines.append(f"To keep more days, use --only without {', '.join(responsible)}")
    if summary["filled"]:
        lines.append(f"Filled {sum(summary['filled'].values()):,} values in short gaps")
    left_out = [f"Left out: {titles.get(name, name)} {why}" for name, why in summary["left_out"].items()]
    if len(left_out) > LISTED:
        left_out[LISTED:] = [f"...and {len(left_out) - LISTED:,} more, which --json lists"]
    return lines + left_out
