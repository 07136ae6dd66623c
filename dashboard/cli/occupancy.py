"""`wattloom occupancy`."""

from __future__ import annotations

from dataclasses import asdict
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
    from core.occupancy import Outcome


@app.command()
def occupancy(
    name: DatasetName,
    replay: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="Readings to switch the lights for.")
    ] = None,
    day: Annotated[
        list[str] | None, typer.Option(help="Or one of the dataset's days; by default the one on the page.")
    ] = None,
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
    answer: Annotated[
        list[str] | None, typer.Option(help="The answer to a question about the files.")
    ] = None,
    this_time: Annotated[list[str] | None, typer.Option(help="Likewise, about faulty rows.")] = None,
    as_json: AsJson = False,
) -> None:
    """Decide each light at each step of a day, and say what that costs. Without --replay, also for a year."""
    from core import occupancy
    from core.ingest.files import gather
    from core.ingest.occupancy import read_days
    from core.ingest.options import Options
    from core.ingest.report import Report
    from core.occupancy.survey import stored_day, survey

    if replay and day:
        raise InputError("--replay and --day both say what to replay", "Give one of them")
    with progress_bar():
        dataset = open_dataset(name, "occupancy")
        report = Report()
        found = survey(dataset)
        settings = (model.lower(), comfort, alpha, outages)
        if replay:
            options = Options(
                column=tuple(column or ()), answer=tuple(answer or ()), this_time=tuple(this_time or ())
            )
            days, by_file = read_days(gather(replay), found.floor, options, report)
        else:
            days = [stored_day(dataset, each) for each in day or [found.default_day]]
            by_file = {each.name: [each] for each in days}
        targets = _targets(out, list(by_file), replay or []) if out else {}
        lights = {}
        rows = []
        for done, steps in enumerate(days):
            progress(f"Replaying {steps.name}", done / len(days))
            outcome = occupancy.replay(dataset, steps, *settings)
            lights[steps.name] = _table(found.floor, steps, outcome.lights, times)
            rows.append(_costs(steps, outcome))
        year = None if replay else occupancy.year(dataset, *settings)
    for file, path in targets.items():
        write_csv(path, _rows_of(by_file[file], lights))
    costs = [row["cost"] for row in rows if row["cost"] is not None]
    summary: dict[str, Any] = {
        "model": model.lower(),
        "unit": "cents",
        "currency": found.floor.prices.currency,
        "days": rows,
        "mean_cost": sum(costs) / len(costs) if costs else None,
        "year": asdict(year) | {"saved_kwh": year.saved_kwh} if year else None,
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


def _costs(day: Day, outcome: Outcome) -> dict[str, Any]:
    charged = outcome.bill
    expected = outcome.expected
    return {
        "day": day.name,
        "steps": len(day),
        "trained_on": outcome.trained_on,
        "kwh": float(charged.kwh.sum()),
        "cost": None if expected else charged.total,
        "expected_cost": charged.total if expected else None,
        "electricity": float(charged.electricity.sum()),
        "discomfort": None if expected else float(charged.discomfort.sum()),
    }


def _line(row: dict[str, Any]) -> str:
    cost = "{cost:,.0f} cents, of which {discomfort:,.0f} discomfort"
    if row["cost"] is None:
        cost = "about {expected_cost:,.0f} cents (an expected value: true counts are missing)"
    return ("{day}: " + cost + "; {kwh:,.1f} kWh").format_map(row) + "; trained on this day" * row[
        "trained_on"
    ]


def _text(summary: dict[str, Any]) -> str:
    lines = [_line(row) for row in summary["days"]]
    if year := summary["year"]:
        saved = "A year of {days_a_year} days: {kwh:,.0f} kWh, against {always_on_kwh:,.0f} kWh always on"
        lines.append(saved.format_map(year))
    if summary["mean_cost"] is not None and len(lines) > 1:
        lines.append("{model}: {mean_cost:,.0f} cents a day".format_map(summary))
    if summary["set_aside"]:
        lines.append("Cells or rows set aside as unreadable: {set_aside:,}".format_map(summary))
    return "\n".join(lines + [f"{label}: {value}" for label, value in summary["notes"].items()])
