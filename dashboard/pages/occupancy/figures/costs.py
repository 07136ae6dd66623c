"""What the policies cost."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from core.arrays import Mask
from core.errors import InputError
from core.floor import CENTS, Day
from core.occupancy import MODELS, Outcome
from dashboard import theme
from dashboard.components.chart import Chart, Trace, axis, hover, line, panel, panel_axes, panel_title
from dashboard.pages.occupancy.figures.time import clock_axis, evenly, times, whole_day
from dashboard.pages.occupancy.findings import timed_rooms

COLOURS = dict(
    zip(MODELS, (theme.ACCENT, *map(theme.category, (4, 6, 5)), theme.MUTED, theme.category(3)), strict=True)
)
POINTS = 200
AMOUNTS = ("electricity", "discomfort", "total")
PARTS = {"Total": [0.56, 0.95], "Electricity": [0.28, 0.48], "Discomfort": [0, 0.2]}


def _cost(outcomes: Mapping[str, Outcome]) -> str:
    return "expected cost" if outcomes["filter"].expected else "cost"


def running(day: Day, outcomes: Mapping[str, Outcome], shown: Sequence[str], currency: str) -> Chart:
    cost = _cost(outcomes)
    every = len(day) // POINTS + 1
    traces = []
    numbers = {}
    for model, outcome in outcomes.items():
        electricity, discomfort = outcome.bill.running()
        for k, (part, so_far) in enumerate(
            zip(PARTS, (electricity + discomfort, electricity, discomfort), strict=True)
        ):
            numbers[f"{MODELS[model]}: {part.lower()} {cost} ({currency})"] = so_far / CENTS
            style: Trace = {"name": MODELS[model], "legendgroup": model, "showlegend": not k} | panel(0, k)
            style |= hover(f"{MODELS[model]}, {part.lower()} {cost} by %{{x}}: {currency}%{{y:,.2f}}")
            width = 2.8 if model in shown else 1.1
            drawn = np.append(so_far[::every], so_far[-1]) / CENTS
            traces.append(line(None, drawn, COLOURS[model], width, **style, **evenly(day, every)))
    axes = [
        {
            "domain": domain,
            "tickprefix": currency,
            "rangemode": "tozero",
            "nticks": 6 if part == "Total" else 4,
        }
        for part, domain in PARTS.items()
    ]
    layout = {
        "xaxis": clock_axis(anchor="y3", range=whole_day(day), nticks=6),
        **panel_axes("yaxis", axes),
        "annotations": [panel_title(f"{part} {cost}", panel(0, k)) for k, part in enumerate(PARTS)],
        "legend": {"x": -0.2},
        "margin": {"l": 72, "t": 84},  # room for three rows of legend
        "uirevision": day.name,
    }
    return Chart(traces, layout, lambda: pd.DataFrame({"time": times(day), **numbers}))


def _table(outcomes: Sequence[Outcome], rooms: Mask | None = None) -> pd.DataFrame:
    bills = [outcome.by_room if rooms is None else outcome.by_room.of(rooms) for outcome in outcomes]
    cents = [(bill.electricity.sum(), bill.discomfort.sum(), bill.total) for bill in bills]
    table = pd.DataFrame(np.array(cents) / CENTS, columns=list(AMOUNTS))
    table.insert(0, "policy", [MODELS[outcome.model] for outcome in outcomes])
    return table.assign(kWh=[bill.kwh.sum() for bill in bills])


def _numbers(table: pd.DataFrame, currency: str) -> pd.DataFrame:
    return table.rename(columns={amount: f"{amount} ({currency})" for amount in AMOUNTS})


def bills(outcomes: Mapping[str, Outcome], timed: Mask, timed_only: bool, currency: str) -> Chart:
    """In all the lit areas, or like for like in those that a timeout can switch."""
    if timed_only and not timed.any():
        raise InputError("No room has a working motion sensor", "Choose “All” rooms")
    table = _table(list(outcomes.values()), timed if timed_only else None)
    cost = _cost(outcomes)
    if not (timed_only or timed.all()):
        table.loc[list(outcomes).index("timeout"), "policy"] = (
            f"Timeout (works in {timed.sum():,} of {len(timed):,})"
        )
    table = table.sort_values("total")
    where = f" in {timed_rooms(timed)}" if timed_only else ""
    traces = [
        {"type": "bar", "orientation": "h", "y": table.policy, "x": table[part], "name": part.capitalize()}
        | {"marker": {"color": colour}, "customdata": table.kWh}
        | hover(f"%{{y}}: {currency}%{{x:,.2f}} of {part}, using %{{customdata:,.1f}} kWh")
        for part, colour in (("electricity", theme.LIGHT_ON), ("discomfort", theme.BAD))
    ]
    totals = [
        {
            "x": row.total,
            "y": row.policy,
            "text": theme.money(row.total, currency),
            "xanchor": "left",
            "xshift": 4,
        }
        for row in table.itertuples()
    ]
    layout = {
        "barmode": "stack",
        "xaxis": axis(
            f"The day's {cost}{where}", tickprefix=currency, range=[0, table.total.max() * 1.25 or 1]
        ),
        "yaxis": {"autorange": "reversed", "showgrid": False},
        "annotations": totals,
    }
    return Chart(traces, layout, lambda: _numbers(table, currency))


def trade_off(
    outcomes: Mapping[str, Outcome], curves: Mapping[str, Mapping[float, Outcome]], currency: str
) -> Chart:
    cost = _cost(outcomes)
    traces = []
    tables = []
    sentence = f"{currency}%{{x:,.2f}} of electricity, {currency}%{{y:,.2f}} of discomfort"
    for model, now in outcomes.items():
        point = _table([now])
        colour = COLOURS[model]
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
        "xaxis": axis(f"Electricity {cost}", tickprefix=currency, rangemode="tozero"),
        "yaxis": axis(f"Discomfort {cost}", tickprefix=currency, rangemode="tozero"),
        "margin": {"t": 64},
    }
    return Chart(traces, layout, lambda: _numbers(pd.concat(tables), currency))
