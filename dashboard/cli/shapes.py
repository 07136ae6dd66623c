"""`wattloom shapes`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, cast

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
    from core.shapes import Clustering, Clusterings
    from core.shapes.selection import Group as Sector

LISTED = 10


@app.command()
def shapes(
    name: DatasetName,
    algorithm: Annotated[
        Literal["kmeans", "bisecting", "gmm", "ward", "dbscan"], typer.Option(help="How to group the days.")
    ] = "kmeans",
    k: Annotated[int | None, typer.Option(help="The number of shapes, 2 to 10; by default 3.")] = None,
    radius: Annotated[float | None, typer.Option(help="DBSCAN's radius; by default the suggested.")] = None,
    fuel: Fuel = None,
    group: Group = None,
    sector: Annotated[
        Literal["all", "residential", "non-residential"],
        typer.Option(help="Homes, the rest or both; --group takes these words too."),
    ] = "all",
    use: Annotated[list[str] | None, typer.Option(help="Only this use type; may be repeated.")] = None,
    industry: Annotated[list[str] | None, typer.Option(help="Only this industry; may be repeated.")] = None,
    climate: Annotated[list[str] | None, typer.Option(help="Only this climate; may be repeated.")] = None,
    day_type: Annotated[
        list[str] | None, typer.Option(help="Only weekday, weekend or holiday; may be repeated.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Write a CSV with a row per building.")] = None,
    as_json: AsJson = False,
) -> None:
    """Find the typical daily load shapes, and which buildings follow them."""
    from core import meters, shapes

    if radius is not None and algorithm != "dbscan":
        raise InputError("Only DBSCAN has a radius", "Add --algorithm dbscan, or leave out --radius")
    of_sector = shapes.names_a_sector(open_dataset(name, "meters"), group)
    dataset = open_dataset(name, "meters", fuel=fuel, group=None if of_sector else group)
    day_types = tuple(kind.capitalize() for kind in day_type or ())
    selection = shapes.Selection(
        cast("Sector", group) if of_sector else sector,
        tuple(use or ()),
        tuple(industry or ()),
        tuple(climate or ()),
        day_types,
    )
    with progress_bar():
        result = shapes.clustering(dataset, selection, algorithm, k, radius)
        whole_range = shapes.clusterings(dataset, selection, algorithm)
    if out:
        write_csv(out, shapes.building_table(result))
    emit(
        as_json,
        {"fuel": meters.fuel_of(dataset), **_figures(result, whole_range)},
        _text(result, whole_range),
    )


def _figures(result: Clustering, whole_range: Clusterings) -> dict[str, Any]:
    setting = "radius" if result.algorithm == "dbscan" else "k"
    return {
        "algorithm": result.algorithm,
        setting: result.setting,
        "profiles": result.census.profiles,
        "first_day": result.period[0].isoformat(),
        "last_day": result.period[1].isoformat(),
        **{key if "buildings" in key else f"{key}_days": n for key, n in asdict(result.census).items()},
        "share_with_dominant": result.share_with_dominant,
        "mean_entropy_bits": float(result.buildings["entropy"].mean()),
        "suggested": {setting: whole_range.suggested, "reason": whole_range.reason},
        "metrics": result.metrics,
        "clusters": [
            {
                "name": cluster.name,
                "share": cluster.share,
                "peak_hour": cluster.peak_hour,
                "centroid": cluster.centroid.tolist(),
            }
            for cluster in result.clusters
        ],
        "standouts": [
            {"id": one.building, "kind": one.kind, "sentence": one.sentence} for one in whole_range.standouts
        ],
    }


def _text(result: Clustering, whole_range: Clusterings) -> str:
    census = result.census
    width = max(map(len, [*result.names, "Shape"]))
    buildings = result.buildings["shape"].value_counts()
    rows = [
        f"{one.name:<{width}}  {one.share:6.1%}  {one.peak_hour:02}:00  {buildings.get(one.name, 0):9,}"
        for one in result.clusters
    ]
    return "\n".join(
        [
            f"Days with a shape: {census.profiles:,} (set aside: {census.flat:,} flat, "
            f"{census.incomplete:,} incomplete)",
            f"From {result.period[0]} to {result.period[1]}",
            f"Buildings: {census.buildings:,} ({result.share_with_dominant:.0%} have a dominant shape)",
            "",
            f"{'Shape':<{width}}    Days   Peak  Buildings",
            *rows,
            "",
            f"Suggested: {whole_range.reason}",
            *_standouts(result, whole_range),
        ]
    )


def _standouts(result: Clustering, whole_range: Clusterings) -> list[str]:
    lines = [f"{result.metadata['name'][one.building]}: {one.sentence}" for one in whole_range.standouts]
    if len(lines) > LISTED:
        lines[LISTED:] = [f"...and {len(lines) - LISTED:,} more, which --json lists"]
    return ["", "Unlike their peers, or changed:", *lines] if lines else []
