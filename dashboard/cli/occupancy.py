"""`wattloom occupancy`."""

from __future__ import annotations

from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Annotated, Any

import typer

from core.errors import InputError
from core.runtime.progress import progress
from dashboard.cli.shared import AsJson, DatasetName, app, emit, open_dataset, progress_bar, write_csv

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

    from core.floor import Day, Floor
    from core.occupancy import Bill


@app.command()
def occupancy(
    name: DatasetName,
    replay: Annotated[list[Path], typer.Option(metavar="PATH", help="Readings to switch the lights for.")],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write each file's lights here.")] = None,
    model: Annotated[
        str, typer.Option(help="boosted, filter, hmm, timeout, always-on or oracle.")
    ] = "boosted",
    comfort: Annotated[float, typer.Option(help="Weight of a dark room against electricity.")] = 1.0,
    alpha: Annotated[float, typer.Option(help="The hmm's additive smoothing.")] = 1.0,
    outages: Annotated[
        bool, typer.Option("--outages", help="Silence sensors as the floor's cost rule says.")
    ] = False,
    times: Annotated[bool, typer.Option("--times", help="Write each step's day and time too.")] = False,
    column: Annotated[list[str] | None, typer.Option(help="A column to skip, as HEADING=ignore.")] = None,
    as_json: AsJson = False,
) -> None:
    """Train on a dataset, then decide each light at each step of other days."""
    from core.ingest.files import gather
    from core.ingest.occupancy import read_days
    from core.ingest.options import Options
    from core.ingest.report import Report
    from core.occupancy import analysis, bill, fully_counted, with_outages

    if not 0 < comfort < 1e6:
        raise InputError(f"The comfort weight cannot be {comfort:g}", "Give a number above 0, such as 2")
    with progress_bar():
        dataset, report, model = open_dataset(name, "occupancy"), Report(), model.lower()
        floor = analysis.survey(dataset).floor
        days, by_file = read_days(gather(replay), floor, Options(column=tuple(column or ())), report)
        targets = _targets(out, list(by_file), replay) if out else {}
        if model == "oracle" and not all(fully_counted(floor, day) for day in days):
            raise InputError("The oracle needs every lit area's true count", "Choose another model")
        policy = analysis.trained(dataset, model, alpha, hold_out=False)
        lights, rows = {}, []
        for done, day in enumerate(days):
            progress(f"Replaying {day.name}", done / len(days))
            seen = with_outages(floor, day) if outages else day
            on = policy.replay(seen).lights(floor, day.price, 1 if model == "oracle" else comfort)
            lights[day.name] = _table(floor, day, on, times)
            known = fully_counted(floor, day)
            stand_in = None if known else analysis.count_filter(dataset, hold_out=False).replay(seen).people
            rows.append(_costs(day, bill(floor, day, on, stand_in), known))
    for file, path in targets.items():
        write_csv(path, _rows_of(by_file[file], lights))
    costs = [row["cost"] for row in rows if row["cost"] is not None]
    summary: dict[str, Any] = {
        "model": model,
        "unit": "cents",
        "days": rows,
        "mean_cost": sum(costs) / len(costs) if costs else None,
    }
    summary |= {"set_aside": report.set_aside, "notes": report.understood}
    emit(as_json, summary, _text(summary))


def _targets(out: Path, files: list[str], replayed: list[Path]) -> dict[str, Path]:
    """Where each file's lights go: under its own name, as CSV, and never over the readings."""
    targets = {}
    for file in files:
        name = PurePosixPath(file.removesuffix(".gz"))
        name = PurePosixPath(*(part for part in name.parts if part not in ("/", "..")))
        path = targets[file] = out / (name if name.suffix.lower() in (".csv", ".txt") else f"{name}.csv")
        if path.exists() and any(path.resolve().is_relative_to(given.resolve()) for given in replayed):
            raise InputError(
                "The lights would overwrite these readings", "Choose another --out", file=str(path)
            )
    return targets


def _table(floor: Floor, day: Day, lights: np.ndarray, times: bool) -> pd.DataFrame:
    import pandas as pd

    table = pd.DataFrame(lights.astype(int), day.clock, [floor.areas[a].id for a in floor.lit])
    if times:
        table.insert(
            0, "time", pd.to_datetime(day.clock, unit="s").strftime("%H:%M:%S"), allow_duplicates=True
        )
        table.insert(0, "day", day.name, allow_duplicates=True)
    return table


def _rows_of(pieces: list[Day], lights: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """The steps that a file spans; a day may be spread over several files."""
    import pandas as pd

    return pd.concat(lights[piece.name].loc[piece.clock[0] : piece.clock[-1]] for piece in pieces)


def _costs(day: Day, charged: Bill, known: bool) -> dict[str, Any]:
    return {
        "day": day.name,
        "steps": len(day),
        "cost": charged.total if known else None,
        "expected_cost": None if known else charged.total,
        "electricity": float(charged.electricity.sum()),
        "discomfort": float(charged.discomfort.sum()) if known else None,
    }


def _text(summary: dict[str, Any]) -> str:
    lines = [
        "{day}: about {expected_cost:,.0f} cents (an expected value: true counts are missing)".format_map(row)
        if row["cost"] is None
        else "{day}: {cost:,.0f} cents, of which {discomfort:,.0f} discomfort".format_map(row)
        for row in summary["days"]
    ]
    if summary["mean_cost"] is not None and len(lines) > 1:
        lines.append("{model}: {mean_cost:,.0f} cents a day".format_map(summary))
    if summary["set_aside"]:
        lines.append("Cells or rows set aside as unreadable: {set_aside:,}".format_map(summary))
    return "\n".join(lines + [f"{label}: {value}" for label, value in summary["notes"].items()])
