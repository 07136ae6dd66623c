"""`wattloom air`."""

from __future__ import annotations

from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from core.errors import InputError
from dashboard.cli.shared import AsJson, DatasetName, app, emit, open_dataset, progress_bar, write_csv

if TYPE_CHECKING:
    from core.air import Evaluation, Outcome, Question, Sequel, Watch


@app.command()
def air(
    name: DatasetName,
    pollutant: Annotated[
        str | None,
        typer.Option(help="co2, pm25, pm10, voc, temperature or humidity; by default the first held."),
    ] = None,
    threshold: Annotated[
        str | None, typer.Option(help="The limit, in the pollutant's unit or as 79F.")
    ] = None,
    horizon: Annotated[int, typer.Option(metavar="HOURS", help="How far ahead to warn.")] = 8,
    model: Annotated[str, typer.Option(help="blend, vote, level, yesterday or hour-of-week.")] = "blend",
    false_alarms: Annotated[float, typer.Option(help="False alarms to allow per location and week.")] = 3,
    split_at: Annotated[
        datetime | None,
        typer.Option(parser=datetime.fromisoformat, metavar="DATE", help="Train only on what came before."),
    ] = None,
    at: Annotated[
        datetime | None,
        typer.Option(
            parser=datetime.fromisoformat, metavar="TIME", help="Replay this moment, and what followed."
        ),
    ] = None,
    search: Annotated[int, typer.Option(min=0, max=200, help="Also try this many random settings.")] = 0,
    compare: Annotated[bool, typer.Option(help="Evaluate every model, not just the chosen one.")] = True,
    retrain: Annotated[bool, typer.Option("--retrain", help="Learn from the newest readings now.")] = False,
    out: Annotated[Path | None, typer.Option(help="Write every forecast of the later period as CSV.")] = None,
    as_json: AsJson = False,
) -> None:
    """Forecast which locations will pass a limit, and say how right such forecasts have been."""
    from core import air

    if false_alarms not in air.BUDGETS:
        allowed = ", ".join(f"{budget:g}" for budget in air.BUDGETS)
        raise InputError(f"--false-alarms cannot be {false_alarms:g}", f"Use one of: {allowed}")
    with progress_bar():
        dataset = open_dataset(name, "air")
        model = air.DEFAULT_MODEL if model == "default" else model.lower()
        setup = air.Setup(air.ask(dataset, pollutant, threshold, horizon), model, split_at, search)
        dataset = air.retrain(name) if retrain else dataset
        newest = air.replay(dataset, setup)
        replay, step = air.replay_at(dataset, setup, at)
        scores = air.evaluations(dataset, setup) if compare else {model: air.evaluation(dataset, setup)}
    if out:
        write_csv(out, newest.table())
    question = setup.question
    forecaster = replay.track_at(step).forecaster
    models = {key: _scores(found, question, false_alarms) for key, found in scores.items()}
    watches = air.watch_list(replay, step, false_alarms)
    sequels = [air.sequel(replay, watch) if step < newest.latest else None for watch in watches]
    summary = {
        "pollutant": question.key,
        "unit": question.pollutant.unit,
        "threshold": question.threshold,
        "horizon": question.hours,
        "model": forecaster.model,
        "fell_back": forecaster.fell_back,
        "training_events": forecaster.events,
        "trained_until": _iso(forecaster.trained_until),
        "as_of": replay.time_of(step).isoformat(),
        "out_of_date": air.is_out_of_date(newest),
        "simulated": dataset.simulated,
        "evaluation": models[model],
        "models": models,
        "forecast": [_forecast(*each, question) for each in zip(watches, sequels, strict=True)],
    }
    emit(as_json, summary, _text(summary, question))


def _iso(second: int) -> str:
    return datetime.fromtimestamp(second, UTC).isoformat()


def _forecast(watch: Watch, sequel: Sequel | None, question: Question) -> dict[str, Any]:
    return {
        "location": watch.location,
        "state": watch.state,
        "level": watch.level,
        "probability": watch.probability,
        "crossing": watch.crossing and watch.crossing.isoformat(),
        "peak": watch.peak and dict(zip(("low", "likely", "high"), watch.peak, strict=True)),
        "last_reading": watch.last_reading.isoformat(),
        "sentence": watch.sentence(question),
        "happened": sequel and vars(sequel) | {"crossing": sequel.crossing and sequel.crossing.isoformat()},
    }


def _scores(found: Evaluation, question: Question, budget: float) -> dict[str, Any]:
    figures = "model fell_back points positive_share average_precision average_precision_all brier"
    return {
        "from": _iso(found.first),
        "to": _iso(found.last),
        **{name: getattr(found, name) for name in f"{figures} band_coverage timing_error_hours".split()},
        **_outcome(found.outcomes[budget], question),
        "by_false_alarms_allowed": {f"{b:g}": _outcome(one, question) for b, one in found.outcomes.items()},
        "majority": found.majority and _outcome(found.majority, question),
        "tried": [asdict(trial) for trial in found.trials],
    }


def _outcome(outcome: Outcome, question: Question) -> dict[str, Any]:
    return {
        "cutoff": outcome.cutoff,
        "events": outcome.events,
        "alarms": outcome.alarms,
        "alarms_came_true": outcome.came_true,
        "false_alarms_per_week": outcome.false_per_week,
        "warned_by_hours": {hours: outcome.warned_by(hours) for hours in range(1, question.hours + 1)},
        "confusion": outcome.confusion.tolist(),
    }


def _text(summary: dict[str, Any], question: Question) -> str:
    pollutant = question.pollutant
    half = (question.hours + 1) // 2
    lines = [
        f"{pollutant.name} above {pollutant.amount(question.threshold)} within {question.span}, "
        f"as of {summary['as_of']}" + " (simulated)" * summary["simulated"]
    ]
    if summary["out_of_date"] and not summary["simulated"] and not summary["forecast"][0]["happened"]:
        lines.append("Out of date: no reading has arrived since, so this says nothing about the air now.")
    if summary["fell_back"]:
        lines.append(
            "Too few events to learn from ({training_events}): using the baseline “{model}”.".format_map(
                summary
            )
        )
    width = max(len(row["location"]) for row in summary["forecast"])
    for row in summary["forecast"]:
        state = (
            "stale" if row["level"] is None else f"{pollutant.amount(row['level'])} {row['probability']:4.0%}"
        )
        verdict = f" ({row['happened']['verdict']})" if row["happened"] and row["state"] != "stale" else ""
        lines.append(f"  {row['location']:<{width}} {state:>16}  {row['sentence']}{verdict}")
    if not summary["evaluation"]["events"]:
        return "\n".join([*lines, "The later period has no event, so the forecast cannot be scored yet."])
    lines.append(
        "From {from:.10} to {to:.10}, unseen in training, with {events:,} events:".format_map(
            summary["evaluation"]
        )
    )
    lines.append(
        f"  {'Model':<13} Average precision  Alarms that came true  False alarms a week"
        f"  Warned {question.hours:>2} h ahead  {half:>2} h ahead"
    )
    for model, scores in summary["models"].items():
        warned = scores["warned_by_hours"]
        lines.append(
            f"  {model:<13} {scores['average_precision']:17.3f} {scores['alarms_came_true']:22.0%}"
            f" {scores['false_alarms_per_week']:20.1f}"
            f" {warned[question.hours]:18.0%} {warned[half]:11.0%}"
            + f"  (as {scores['model']})"
            * scores["fell_back"]
        )
    return "\n".join(lines)
