"""What the policies cost."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from core.floor import Day
from core.occupancy import MODELS, Outcome
from dashboard import theme
from dashboard.components.chart import Chart, Trace, axis, hover, line, panel, panel_axes, panel_title
from dashboard.pages.occupancy.figures.time import clock_axis, milliseconds, times

COLOURS = dict(
    zip(MODELS, (theme.ACCENT, *map(theme.category, (0, 6, 5)), theme.MUTED, theme.category(3)), strict=True)
)
POINTS = 200
PARTS = {"Total": [0.56, 0.95], "Electricity": [0.28, 0.48], "Discomfort": [0, 0.2]}


def _unit(outcomes: Mapping[str, Outcome]) -> str:
    return "expected cents" if outcomes["filter"].expected else "cents"


def running(day: Day, outcomes: Mapping[str, Outcome], shown: Sequence[str]) -> Chart:
    unit, some = _unit(outcomes), np.unique(np.linspace(0, len(day) - 1, POINTS).astype(int))
    traces, numbers = [], {}
    for model, outcome in outcomes.items():
        electricity, discomfort = outcome.bill.running()
        for k, (part, so_far) in enumerate(
            zip(PARTS, (electricity + discomfort, electricity, discomfort), strict=True)
        ):
            numbers[f"{MODELS[model]}: {part.lower()} ({unit})"] = so_far
            style: Trace = {"name": MODELS[model], "legendgroup": model, "showlegend": not k} | panel(0, k)
            style |= hover(f"{MODELS[model]}, {part.lower()} by %{{x}}: %{{y:,.0f}} {unit}")
            width = 2.8 if model in shown else 1.1
            traces.append(line(milliseconds(day.clock[some]), so_far[some], COLOURS[model], width, **style))
    axes = [
        {"domain": domain, "tickformat": "~s", "rangemode": "tozero", "nticks": 5}
        for domain in PARTS.values()
    ]
    layout = {
        "xaxis": clock_axis(anchor="y3", range=milliseconds(day.clock[[0, -1]]).tolist(), nticks=6),
        **panel_axes("yaxis", axes),
        "annotations": [panel_title(f"{part} ({unit})", panel(0, k)) for k, part in enumerate(PARTS)],
        "margin": {"l": 36},
        "uirevision": day.name,
    }
    return Chart(traces, layout, lambda: pd.DataFrame({"time": times(day), **numbers}))


def _table(outcomes: Sequence[Outcome]) -> pd.DataFrame:
    rows = [
        (MODELS[o.model], o.bill.electricity.sum(), o.bill.discomfort.sum(), o.bill.total) for o in outcomes
    ]
    return pd.DataFrame(rows, columns=["policy", "electricity", "discomfort", "total"])


def bills(outcomes: Mapping[str, Outcome]) -> Chart:
    table, unit = _table(list(outcomes.values())).sort_values("total"), _unit(outcomes)
    traces = [
        {"type": "bar", "orientation": "h", "y": table.policy, "x": table[part], "name": part.capitalize()}
        | {"marker": {"color": colour}}
        | hover(f"%{{y}}: %{{x:,.0f}} {unit} of {part}")
        for part, colour in (("electricity", theme.LIGHT_ON), ("discomfort", theme.BAD))
    ]
    totals = [
        {"x": row.total, "y": row.policy, "text": theme.number(row.total), "xanchor": "left", "xshift": 4}
        for row in table.itertuples()
    ]
    layout = {
        "barmode": "stack",
        "xaxis": axis(f"Cost of the day ({unit})", showgrid=True, range=[0, table.total.max() * 1.15]),
        "yaxis": {"autorange": "reversed"},
        "annotations": totals,
    }
    return Chart(traces, layout, table)


def trade_off(outcomes: Mapping[str, Outcome], curves: Mapping[str, Mapping[float, Outcome]]) -> Chart:
    unit, traces, tables = _unit(outcomes), [], []
    sentence = f"%{{x:,.0f}} {unit} of electricity, %{{y:,.0f}} of discomfort"
    for model, now in outcomes.items():
        point, colour = _table([now]), COLOURS[model]
        if curve := curves[model]:
            table = _table(list(curve.values())).assign(comfort_weight=list(curve))
            dots: Trace = {
                "mode": "lines+markers",
                "customdata": list(curve),
                "showlegend": False,
                "legendgroup": model,
            }
            dots |= hover(f"{MODELS[model]} at %{{customdata}}×: {sentence}")
            traces.append(line(table.electricity, table.discomfort, colour, 1.5, **dots))
        tables.append(table if curve else point)
        marker = {"mode": "markers", "marker": {"size": 13, "color": colour}, "cliponaxis": False}
        marker |= {"name": MODELS[model], "legendgroup": model} | hover(f"{MODELS[model]}: {sentence}")
        traces.append({"x": point.electricity, "y": point.discomfort, **marker})
    layout = {
        "xaxis": axis(f"Electricity ({unit})", rangemode="tozero"),
        "yaxis": axis(f"Discomfort ({unit})", rangemode="tozero"),
    }
    return Chart(traces, layout, pd.concat(tables))
