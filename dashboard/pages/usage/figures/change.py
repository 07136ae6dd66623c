"""The bridge from the year before, and the buildings that drove it."""

import numpy as np
import pandas as pd

from core import usage
from core.errors import InputError
from core.usage.comparison import drivers
from dashboard import theme
from dashboard.components.chart import Chart, axis, hover, leads_to, plain, plain_all, row_axis
from dashboard.components.view import address
from dashboard.pages.usage.view import UsageView
from dashboard.pages.usage.wording import period_text

MOST_DRIVERS = 10
STEP_NAMES = {
    "left": "Buildings left",
    "joined": "Buildings joined",
    "weather": "Weather",
    "price": "Price",
    "rest": "The rest",
}


def bridge(view: UsageView) -> Chart:
    statement = view.charted
    scale = view.scale
    found = usage.bridge(statement, view.measure)
    total = found.total
    if not (found.period and total["before"]):
        raise InputError(
            "There is no year before to compare with", "Choose a later period, or import earlier readings"
        )
    names = STEP_NAMES | ({"price": "Emission factors"} if view.measure == "kg_co2" else {})
    steps = {
        name: total[step]
        for step, name in names.items()
        if abs(total[step]) > 1e-6 * total["before"] or step == "rest"
    }
    before, now = (
        period_text(each, statement.year_starts) for each in (found.period.year_before, found.period)
    )
    sizes = np.array([*steps.values(), total["now"] - total["before"]])
    starts = np.append(np.cumsum(sizes[:-1]) - sizes[:-1], 0)
    reach = np.concatenate([starts, starts + sizes])
    unit = scale.unit(np.abs(reach).max())
    room = np.ptp(reach) or 1
    labels = [*steps, "All together"]
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": list(range(len(sizes))),
        "x": unit(sizes),
        "base": unit(starts).tolist(),
    }
    colours = [*(theme.WARM if size > 0 else theme.COLD for size in sizes[:-1]), theme.MUTED]
    amounts = plain_all(map(scale.signed, sizes))
    bars |= {"marker": {"color": colours}, "customdata": amounts, "hovertext": labels} | hover(
        "%{hovertext}: %{customdata}"
    )
    right = unit(np.maximum(starts, starts + sizes))
    words = {
        "type": "scatter",
        "mode": "text",
        "x": right,
        "y": bars["y"],
        "text": [f" {each}" for each in amounts],
    }
    words |= {"textposition": "middle right", "hoverinfo": "skip", "cliponaxis": False}
    ends = "<br>".join(
        f"{period}: <b>{plain(scale.text(total[end]))}</b>"
        for period, end in ((before, "before"), (now, "now"))
    )
    layout = {
        "showlegend": False,
        "xaxis": axis(
            plain(f"Change in {scale.name.lower()} ({unit.label})"),
            range=[unit(reach.min() - 0.04 * room), unit(reach.max() + 0.5 * room)],
            fixedrange=True,
            showgrid=True,
            zeroline=True,
        ),
        "yaxis": row_axis(labels, 4),
        "title": {"text": ends, "x": 0, "xanchor": "left", "y": 0.95, "yanchor": "top", "font": {"size": 12}},
        "margin": {"t": 46},
    }
    numbers = {
        "Step": [before, *steps, now],
        f"{scale.name} ({scale.unit().label})": [total["before"], *steps.values(), total["now"]],
    }
    return Chart([bars, words], layout, pd.DataFrame(numbers))


def who_drove_it(view: UsageView) -> Chart:
    statement = view.charted
    scale = view.scale
    table = drivers(statement, view.measure)
    top = table.head(MOST_DRIVERS).query("change != 0").sort_values("change", ascending=False)
    if top.empty:
        raise InputError(
            "There is no year before to compare with, or nothing changed", "Choose another period"
        )
    names = statement.buildings["name"].loc[top.index].tolist()
    unit = scale.unit(top["change"].abs().max())
    parts = {
        "Joined or left": (top["joined"] + top["left"], theme.MUTED),
        "Weather": (top["weather"], theme.category(4)),
        "Price" if view.measure == "cost" else "Factors": (top["price"], theme.category(6)),
        "The rest": (top["rest"], theme.ACCENT),
    }
    traces = [
        {"type": "bar", "orientation": "h", "y": list(range(len(top))), "x": unit(amounts), "name": name}
        | {
            "marker": {"color": colour},
            "hovertext": plain_all(names),
            "customdata": plain_all(map(scale.signed, amounts)),
        }
        | hover(f"%{{hovertext}}, {name.lower()}: %{{customdata}}")
        | leads_to(address(building=""), top.index)
        for name, (amounts, colour) in parts.items()
        if amounts.abs().max() > 1e-6 * top["change"].abs().max()
    ]
    layout = {
        "barmode": "relative",
        "showlegend": True,
        "legend": {"traceorder": "normal"},
        "xaxis": axis(
            plain(f"Change in {scale.name.lower()} ({unit.label})"),
            showgrid=True,
            zeroline=True,
            fixedrange=True,
        ),
        "yaxis": row_axis(names, 6),
    }
    return Chart(traces, layout, lambda: table.rename_axis("building").reset_index())
