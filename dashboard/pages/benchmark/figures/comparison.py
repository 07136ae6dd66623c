"""The flow of days from one clustering to another."""

import numpy as np
import pandas as pd

from core import shapes
from dashboard import theme
from dashboard.components.chart import (
    Chart,
    Trace,
    hover,
    line,
    panel,
    panel_axes,
)

GAPS = 0.25  # between the flow diagram's bars, in all, against the bars' own height


def flows(left: shapes.Clustering, right: shapes.Clustering, comparison: shapes.Comparison) -> Chart:
    days = comparison.flows
    shares = days / days.sum()
    leaves = _stacked(shares)
    arrives = _stacked(shares.T).T
    source, target = np.nonzero(days)
    traces = [
        _ribbons(leaves[place], arrives[place], shares[place], theme.category(cluster.colour))
        for place, cluster in enumerate(left.clusters)
    ]
    axes = {}
    for side, clustering, tops, sizes in (
        (0, left, leaves[:, 0], shares.sum(axis=1)),
        (1, right, arrives[0], shares.sum(axis=0)),
    ):
        colours = [theme.category(cluster.colour) for cluster in clustering.clusters]
        bars = {"type": "bar", "x": [side] * len(sizes), "base": tops, "y": sizes, "width": 0.03}
        traces.append(bars | {"marker": {"color": colours}, "hoverinfo": "skip", **panel(0, side)})
        names = {"tickvals": (tops + sizes / 2).tolist(), "ticktext": clustering.names}
        axes[side] = {
            "range": [1 + GAPS, 0],
            "showgrid": False,
            "zeroline": False,
            "fixedrange": True,
            **names,
        }
    numbers = pd.DataFrame(
        {
            "From": np.array(left.names)[source],
            "To": np.array(right.names)[target],
            "Days": days[source, target],
        }
    )
    middles = {"x": [0.5] * len(source), "y": ((leaves + arrives + shares) / 2)[source, target]}
    sentence = hover("%{customdata[2]:,} days go from “%{customdata[0]}” to “%{customdata[1]}”")
    traces.append(middles | sentence | {"mode": "markers", "opacity": 0, "customdata": numbers.to_numpy()})
    sides = {"tickvals": [0, 1], "ticktext": [f"<b>{_described(side)}</b>" for side in (left, right)]}
    layout = {
        "xaxis": {
            "side": "top",
            "range": [-0.015, 1.015],
            "showline": False,
            "zeroline": False,
            "fixedrange": True,
            **sides,
        },
        **panel_axes("yaxis", [axes[0], axes[1] | {"overlaying": "y", "side": "right"}]),
        "showlegend": False,
        "hoverdistance": -1,
        "margin": {"l": 176, "r": 176, "t": 30, "b": 10},
    }
    return Chart(traces, layout, numbers)


def _stacked(shares: np.ndarray) -> np.ndarray:
    """The top of each cell, when the cells stand one below another with a gap after each row."""
    above = (shares.cumsum() - shares.ravel()).reshape(shares.shape)
    gaps = np.linspace(0, GAPS, len(shares))[:, None]
    return above + gaps


def _ribbons(leaves: np.ndarray, arrives: np.ndarray, widths: np.ndarray, colour: str) -> Trace:
    """All the ribbons from one cluster, as one trace."""
    across = np.linspace(0, 1, 16)
    upper = leaves[:, None] + (arrives - leaves)[:, None] * (3 - 2 * across) * across**2
    outlines = np.column_stack([upper, upper[:, ::-1] + widths[:, None], np.full(len(upper), np.nan)])
    x = np.tile([*across, *across[::-1], np.nan], len(upper))
    filled = {"fill": "toself", "fillcolor": theme.faded(colour, 0.28), "hoverinfo": "skip"}
    return line(x, outlines.ravel(), colour, 0, **filled)


def _described(clustering: shapes.Clustering) -> str:
    setting = "k =" if clustering.algorithm in shapes.K_ALGORITHMS else "radius"
    return f"{shapes.ALGORITHMS[clustering.algorithm].title}, {setting} {clustering.setting:g}"
