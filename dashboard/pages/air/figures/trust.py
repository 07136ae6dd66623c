"""Every model's record on the later period."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from core import air
from core.air.grid import STEPS_PER_HOUR
from dashboard import theme
from dashboard.components.chart import Chart, Trace, axis, date_axis, hover, line
from dashboard.components.table import Column, Table
from dashboard.components.view import address
from dashboard.pages.air.findings import half_horizon

COLOURS = dict(zip(air.MODELS, (theme.ACCENT, *map(theme.category, (6, 1, 3, 4))), strict=True))
CELLS = (("Quiet, and fine", "Warned, but fine"), ("Quiet, but bad", "Warned, and bad"))

Evaluations = Mapping[str, air.Evaluation]  # by model


def lead_times(evaluations: Evaluations, chosen: str, budget: float, question: air.Question) -> Chart:
    hours = np.arange(1, question.steps + 1) / STEPS_PER_HOUR
    curves = {}
    traces = []
    for model, found in evaluations.items():
        outcome = found.outcomes[budget]
        curves[model] = outcome.warned
        told = hover(f"{air.MODELS[model]} warned of %{{y:.0%}} of events at least %{{x}} h ahead")
        name = f"{air.MODELS[model]} ({theme.number(outcome.false_per_week, 1)} false)"
        traces.append(_curve(model, chosen, hours, outcome.warned, told | {"name": name}))
    left = axis("Hours left before the limit is passed", range=[question.hours, 0])
    layout = {"xaxis": left, "yaxis": _share_axis("Events warned of"), "margin": {"t": 82}}
    return Chart(traces, layout, pd.DataFrame({"hours left": hours, **curves}))


def alarms_by_week(weeks: pd.DataFrame) -> Chart:
    x = weeks.index.to_numpy().astype("datetime64[D]")
    week = "In the week of %{x|%-d %b %Y}, %{y:,.0f}"
    bars = (
        ("false", "False", theme.faded(theme.WARNING, 0.6), "were false"),
        ("came_true", "Came true", theme.GOOD, "came true"),
    )
    traces = [
        {"type": "bar", "x": x, "y": weeks[column], "name": name, "marker": {"color": colour}}
        | hover(f"{week} alarms {verb}")
        for column, name, colour, verb in bars
    ]
    marker = {"symbol": "line-ew", "size": 16, "line": {"color": theme.MUTED, "width": 2}}
    allowed = {
        "mode": "markers",
        "x": x,
        "y": weeks["allowed"],
        "name": "False alarms allowed",
        "marker": marker,
    }
    layout = {
        "xaxis": date_axis(**axis("Week")),
        "yaxis": axis("Alarms, in all rooms", rangemode="tozero"),
        "barmode": "stack",
    }
    return Chart([*traces, allowed | hover(f"{week} false alarms were allowed")], layout, weeks.reset_index())


def confusion(outcome: air.Outcome) -> Chart:
    counts = outcome.confusion
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    said = ["No warning", "Warning"]
    happened = ["Stayed within", "Passed the limit"]
    texts = [[f"{CELLS[i][j]}<br><b>{counts[i, j]:,}</b>" for j in (0, 1)] for i in (0, 1)]
    trace = {
        "type": "heatmap",
        "x": said,
        "y": happened,
        "z": shares * [[1, -1], [-1, 1]],
        "text": texts,
        "colorscale": [
            [0, theme.faded(theme.BAD, 0.3)],
            [0.5, theme.faded(theme.MUTED, 0.1)],
            [1, theme.faded(theme.ACCENT, 0.3)],
        ],
        **{"zmin": -1, "zmax": 1, "showscale": False, "xgap": 4, "ygap": 4},
        **hover("%{text} quarter-hours"),
    }
    layout = {
        "xaxis": axis("Forecast", showline=False),
        "yaxis": axis("What happened", showgrid=False),
        "annotations": [{"x": j, "y": i, "text": texts[i][j]} for i in (0, 1) for j in (0, 1)],
    }
    return Chart(
        [trace], layout, pd.DataFrame({"happened": happened, **dict(zip(said, counts.T, strict=True))})
    )


def precision_recall(evaluations: Evaluations, chosen: str, budget: float) -> Chart:
    traces = []
    dots = []
    for model, found in evaluations.items():
        told = hover(
            f"{air.MODELS[model]}: %{{y:.0%}} of warned time is bad, with %{{x:.0%}} of bad time warned"
        )
        traces.append(
            _curve(model, chosen, found.precision_recall["recall"], found.precision_recall["precision"], told)
        )
        dots.append((found.outcomes[budget].recall, found.outcomes[budget].precision))
    x, y = zip(*dots, strict=True)
    marker = {"color": list(COLOURS.values()), "size": 10}
    told = hover("At this allowance, %{y:.0%} of warned time is bad, with %{x:.0%} of bad time warned")
    traces.append({"mode": "markers", "x": x, "y": y, "marker": marker, "showlegend": False, **told})
    layout = {
        "xaxis": _share_axis("Bad time warned (recall)"),
        "yaxis": _share_axis("Warned time that was bad (precision)"),
        "margin": {"t": 64},
    }
    return Chart(traces, layout, lambda: _stacked(evaluations, "precision_recall"))


def calibration(evaluations: Evaluations, chosen: str) -> Chart:
    traces = [line([0, 1], [0, 1], theme.MUTED, 1, "dot", showlegend=False, hoverinfo="skip")]
    for model, found in evaluations.items():
        told = hover(f"{air.MODELS[model]}: a chance of %{{x:.0%}} came true %{{y:.0%}} of the time")
        bins = found.calibration
        traces.append(
            _curve(model, chosen, bins["forecast"], bins["observed"], told | {"mode": "lines+markers"})
        )
    layout = {"xaxis": _share_axis("Forecast chance"), "yaxis": _share_axis("Came true"), "margin": {"t": 64}}
    return Chart(traces, layout, lambda: _stacked(evaluations, "calibration"))


def scores(evaluations: Evaluations, budget: float, question: air.Question) -> Table:
    hours = question.hours
    half = half_horizon(question)
    rows = []
    for model, found in evaluations.items():
        outcome = found.outcomes[budget]
        name = air.MODELS[model] + f" (as {air.MODELS[found.model]})" * found.fell_back
        rates = (
            found.average_precision,
            found.average_precision_all,
            outcome.came_true,
            outcome.false_per_week,
        )
        early = outcome.warned_by(hours), outcome.warned_by(half)
        rows.append(
            (name, *rates, *early, *outcome.confusion.ravel()[::-1], address(model=model), COLOURS[model])
        )
    columns = [
        Column("model", "Model", link="link", swatch="colour", width=180),
        Column("within", "Average precision", ".3f", width=80),
        Column("all", "The same, all points", ".3f", width=82, minor=True),
        Column("true", "Alarms that came true", ".0%", width=82),
        Column("false", "False alarms a week", ".1f", width=74),
        Column("early", f"Warned {hours} h ahead", ".0%", width=76),
        Column("half", f"Warned {half} h ahead", ".0%", width=76),
        *(Column(cell, cell, ",d", width=74, minor=True) for cells in CELLS[::-1] for cell in cells[::-1]),
    ]
    return Table(
        pd.DataFrame(rows, columns=[*(column.field for column in columns), "link", "colour"]), columns
    )


def _curve(model: str, chosen: str, x: Any, y: Any, settings: Trace) -> Trace:
    return line(x, y, COLOURS[model], 3 if model == chosen else 1.5, name=air.MODELS[model]) | settings


def _share_axis(title: str) -> dict[str, Any]:
    return axis(title, range=[0, 1.02], tickformat=".0%")


def _stacked(evaluations: Evaluations, table: str) -> pd.DataFrame:
    return pd.concat(getattr(found, table).assign(model=model) for model, found in evaluations.items())
