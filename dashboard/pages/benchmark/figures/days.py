"""The shapes themselves: one clustering's, and all of them in a grid."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from core import shapes
from dashboard import theme
from dashboard.components.chart import HOUR_NAMES, Chart, Trace, axis, band, hour_axis, hover, leads_to, line
from dashboard.components.view import address

HOURS = np.arange(24)
GRID_LEFT, GRID_TOP = 124, 26  # pixels for the row and column labels

Clusters = tuple[shapes.Cluster, ...]


def typical_days(clustering: shapes.Clustering) -> Chart:
    """One shape above another, on one time axis. They share a y axis too, each lowered by a step."""
    clusters = clustering.clusters
    low = min(float(cluster.quartiles.min()) for cluster in clusters) - 0.2
    high = max(float(cluster.quartiles.max()) for cluster in clusters) + 0.2
    levels = -(high - low) * np.arange(len(clusters))
    traces = [
        trace for cluster, level in zip(clusters, levels, strict=True) for trace in _day(cluster, level)
    ]
    scores = (-1, 0, 1) if len(clusters) <= 5 else (-1, 1)
    span = {"range": [levels[-1] + low, high], "zeroline": False, "fixedrange": True}
    ticks = {
        "tickvals": np.add.outer(levels, scores).ravel().tolist(),
        "ticktext": [theme.number(score) for score in scores] * len(clusters),
    }
    names = {"tickvals": levels.tolist(), "ticktext": [_label(cluster) for cluster in clusters]}
    layout = {
        "xaxis": hour_axis(6, range=[0, 23], fixedrange=True, showgrid=True, automargin=False),
        "yaxis": axis("Load against the day's average (z-score)", **span, **ticks),
        "yaxis2": {"overlaying": "y", "side": "right", "showgrid": False, **span, **names},
        "showlegend": False,
        "margin": {"l": 52, "r": 140, "t": 4},
    }
    return Chart(
        [*traces, {"yaxis": "y2"}],
        layout,
        lambda: _numbers(clustering.algorithm, clustering.setting, clusters),
    )


def _day(cluster: shapes.Cluster, level: float) -> list[Trace]:
    colour = theme.category(cluster.colour)
    (low, median, high) = (level + cluster.quartiles).round(3)
    scores: Trace = {"name": cluster.name, "text": HOUR_NAMES, "customdata": cluster.centroid.round(1) + 0.0}
    sentence = f"At %{{text}}, “{cluster.name}” days are %{{customdata:+.1f}}<br>"
    sentence += "standard deviations from their average"
    return [
        band(HOURS, low, high, colour, 0.2),
        line(HOURS, median, colour, 1, "dot", hoverinfo="skip"),
        line(HOURS, (level + cluster.centroid).round(3), colour, 2.5, **scores, **hover(sentence)),
    ]


def _label(cluster: shapes.Cluster) -> str:
    name, _, qualifier = cluster.name.partition(", ")
    share = theme.percent(cluster.share)
    return f"<b>{name}</b><br>{qualifier} · {share}" if qualifier else f"<b>{name}</b><br>{share} of days"


def _numbers(algorithm: str, setting: float, clusters: Clusters) -> pd.DataFrame:
    def hours(cluster: shapes.Cluster) -> pd.DataFrame:
        about = {"Algorithm": algorithm, "Setting": setting, "Shape": cluster.name}
        spread = dict(zip(("Lower quartile", "Median", "Upper quartile"), cluster.quartiles, strict=True))
        return pd.DataFrame(
            {**about, "Share of days": cluster.share, "Hour": HOURS, "Mean": cluster.centroid, **spread}
        )

    return pd.concat(map(hours, clusters))


def tufte_grid(overview: shapes.Overview) -> Chart:
    """All cells lie on one pair of axes, one unit each: 36 subplots would take seconds to draw."""
    traces = [
        *_grid_lines(overview),
        *(_grid_cells(row, *each) for row, each in enumerate(overview.grid.items())),
    ]
    ks = shapes.K_RANGE
    titles = [shapes.ALGORITHMS[name].title for name in overview.grid]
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
        lambda: pd.concat(
            _numbers(name, *cell) for name, row in overview.grid.items() for cell in row.items()
        ),
    )


def _grid_lines(overview: shapes.Overview) -> list[Trace]:
    """One trace for all the lines of a colour and a width, in whole pixels."""
    low, high = overview.y_range
    alike: dict[tuple[int, int], list[np.ndarray]] = defaultdict(list)
    for row, cells in enumerate(overview.grid.values()):
        for k, cell in cells.items():
            for cluster in cell:
                y = row + 0.44 - 0.88 * (cluster.centroid - low) / (high - low)
                points = np.column_stack([k - 0.42 + 0.84 * HOURS / 23, y])
                alike[cluster.colour, round(cluster.line_width)] += [points, np.full((1, 2), np.nan)]
    return [
        line(
            np.vstack(parts)[:, 0],
            np.vstack(parts)[:, 1],
            theme.category(colour),
            width,
            hoverinfo="skip",
        )
        for (colour, width), parts in alike.items()
    ]


def _grid_cells(row: int, algorithm: str, cells: Mapping[float, Clusters]) -> Trace:
    """An unseen point in each cell of a row, which carries its hover and its link."""
    sentences = [
        f"<b>{shapes.ALGORITHMS[algorithm].title}, k = {k:g}</b>"
        + "".join(f"<br>“{each.name}” holds {theme.percent(each.share)} of days" for each in cell)
        for k, cell in cells.items()
    ]
    points = {"x": list(cells), "y": [row] * len(cells), "mode": "markers", "opacity": 0, "text": sentences}
    return points | hover("%{text}") | leads_to(address(algorithm=algorithm, k=""), (f"{k:g}" for k in cells))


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
