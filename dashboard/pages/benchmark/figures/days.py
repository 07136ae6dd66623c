"""The shapes themselves: one clustering's, and all of them in a grid."""

from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from core import shapes
from dashboard import theme
from dashboard.components.chart import (
    Chart,
    Trace,
    band,
    hover,
    leads_to,
    line,
    panel,
    panel_axes,
    panel_title,
)
from dashboard.components.view import address

HOURS = np.arange(24)
CLOCK = [theme.clock(hour) for hour in HOURS]
GRID_LEFT, GRID_TOP = 124, 26  # pixels for the row and column labels


def typical_days(clustering: shapes.Clustering) -> Chart:
    clusters = clustering.clusters
    columns = 1 if len(clusters) <= 3 else 2 if len(clusters) <= 8 else 3
    rows = ceil(len(clusters) / columns)
    traces, titles = [], []
    for place, cluster in enumerate(clusters):
        row, column = divmod(place, columns)
        on = panel(column, row)
        traces += [trace | on for trace in _day(cluster)]
        titles.append(panel_title(f"<b>{cluster.name}</b>  {theme.percent(cluster.share)}", on))
    reach = [
        min(cluster.quartiles.min() for cluster in clusters),
        max(cluster.quartiles.max() for cluster in clusters),
    ]
    ticks = HOURS[:: 3 * 2 ** (columns - 1)].tolist()
    time = {
        "tickvals": ticks,
        "ticktext": [CLOCK[hour] for hour in ticks],
        "range": [0, 23],
        "fixedrange": True,
    }
    load = {
        "range": [float(edge) * 1.05 for edge in reach],
        "showline": False,
        "dtick": 1 if rows < 4 else 2,
        "fixedrange": True,
    }
    y_title = {
        "text": "Load against the day's average (z-score)",
        "textangle": -90,
        "x": 0,
        "xshift": -48,
        "y": 0.5,
    }
    x_title = {"text": "Time of day", "x": 0.5, "y": 0, "yshift": -42}
    layout = {
        "grid": {"rows": rows, "columns": columns, "pattern": "coupled", "xgap": 0.1, "ygap": 0.07 * rows},
        **panel_axes("xaxis", [time] * columns),
        **panel_axes("yaxis", [load] * rows),
        "annotations": [
            *titles,
            *(title | {"xref": "paper", "yref": "paper"} for title in (x_title, y_title)),
        ],
        "showlegend": False,
        "hovermode": "x",
        "margin": {"l": 50, "t": 24},
    }
    return Chart(traces, layout, lambda: _numbers(clustering))


def _day(cluster: shapes.Cluster) -> list[Trace]:
    colour, (low, median, high) = theme.category(cluster.colour), cluster.quartiles.round(3)
    sentence = f"“{cluster.name}” days are %{{y:+.1f}} standard deviations<br>from their average at %{{text}}"
    return [
        band(HOURS, low, high, colour, 0.2),
        line(HOURS, median, colour, 1, "dot", hoverinfo="skip"),
        line(HOURS, cluster.centroid.round(3), colour, 2.5, name=cluster.name, text=CLOCK, **hover(sentence)),
    ]


def _numbers(clustering: shapes.Clustering) -> pd.DataFrame:
    def hours(cluster: shapes.Cluster) -> pd.DataFrame:
        about = {"Algorithm": clustering.algorithm, "Setting": clustering.setting, "Shape": cluster.name}
        spread = dict(zip(("Lower quartile", "Median", "Upper quartile"), cluster.quartiles, strict=True))
        return pd.DataFrame(
            {**about, "Share of days": cluster.share, "Hour": HOURS, "Mean": cluster.centroid, **spread}
        )

    return pd.concat(map(hours, clustering.clusters))


def tufte_grid(overview: shapes.Overview) -> Chart:
    """All cells lie on one pair of axes, one unit each: 36 subplots would take seconds to draw."""
    low, high = overview.y_range
    traces = []
    for row, (algorithm, cells) in enumerate(overview.grid.items()):
        for k, cell in cells.items():
            x = (k - 0.42 + 0.84 * HOURS / 23).round(3)
            where = f"{shapes.ALGORITHMS[algorithm].title}, k = {k:g}"
            for cluster in cell.clusters:
                y = (row + 0.44 - 0.88 * (cluster.centroid - low) / (high - low)).round(3)
                sentence = f"{where}: “{cluster.name}”<br>holds {theme.percent(cluster.share)} of days"
                link = leads_to(address(algorithm=algorithm, k=f"{k:g}"))
                traces.append(
                    line(x, y, theme.category(cluster.colour), cluster.line_width, **hover(sentence), **link)
                )
    ks, titles = shapes.K_RANGE, [shapes.ALGORITHMS[name].title for name in overview.grid]
    bare = {"showgrid": False, "showline": False, "zeroline": False, "fixedrange": True, "automargin": False}
    layout = {
        "xaxis": bare
        | {"range": [ks[0] - 0.5, ks[-1] + 0.5], "side": "top", "dtick": 1, "tickprefix": "k = "},
        "yaxis": bare
        | {"range": [len(titles) - 0.5, -0.5], "tickvals": list(range(len(titles))), "ticktext": titles},
        "margin": {"l": GRID_LEFT, "t": GRID_TOP, "r": 0, "b": 0},
        "showlegend": False,
        "hoverdistance": -1,
    }
    return Chart(
        traces,
        layout,
        lambda: pd.concat(_numbers(cell) for row in overview.grid.values() for cell in row.values()),
    )


def cell_frame(algorithm: str, k: int) -> dict[str, Any]:
    """The style of a frame laid over the selected cell, so that a slider need not redraw the grid."""
    if algorithm not in shapes.K_ALGORITHMS:
        return {"display": "none"}
    width = f"(100% - {GRID_LEFT}px) / {len(shapes.K_RANGE)}"
    height = f"(100% - {GRID_TOP}px) / {len(shapes.K_ALGORITHMS)}"
    return {
        "left": f"calc({GRID_LEFT}px + {shapes.K_RANGE.index(k)} * {width})",
        "top": f"calc({GRID_TOP}px + {shapes.K_ALGORITHMS.index(algorithm)} * {height})",
        "width": f"calc({width})",
        "height": f"calc({height})",
    }
