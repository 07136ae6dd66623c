"""Clusterings against one another: validation curves, and the flow of days between two."""

import numpy as np
import pandas as pd

from core import shapes
from dashboard import theme
from dashboard.components.chart import Chart, axis, hover, leads_to, line, panel, panel_axes, panel_title
from dashboard.components.view import address

COLUMNS = 4
# Algorithms differ by line and marker, because colours mean shapes on this page.
STYLES = {
    "kmeans": (theme.ACCENT, "solid", "circle"),
    "bisecting": (theme.ACCENT, "dot", "square-open"),
    "gmm": (theme.MUTED, "solid", "diamond"),
    "ward": (theme.MUTED, "dot", "triangle-up-open"),
}


def validation_curves(curves: pd.DataFrame) -> Chart:
    traces, titles = [], []
    by_algorithm = dict(list(curves.groupby("algorithm", sort=False)))
    for place, (name, measure) in enumerate(shapes.MEASURES.items()):
        on = panel(place, place)
        better = "higher" if measure.higher_is_better else "lower"
        titles.append(panel_title(f"<b>{measure.title}</b><br>{better} is better", on))
        for algorithm, scores in by_algorithm.items():
            colour, dash, symbol = STYLES[algorithm]
            title, ks = shapes.ALGORITHMS[algorithm].title, scores["k"].astype(int)
            traces.append(
                line(ks, scores[name].astype(float), colour, 1.5, dash, name=title, legendgroup=algorithm)
                | {"mode": "lines+markers", "marker": {"symbol": symbol}, "showlegend": not place, **on}
                | hover(f"{title} scores %{{y:,.3~r}} at k = %{{x}}")
                | leads_to(address(algorithm=algorithm, k=""), ks)
            )
    count = len(shapes.MEASURES)
    across = [
        axis("Shapes (k)" if place >= count - COLUMNS else "", dtick=2, fixedrange=True)
        for place in range(count)
    ]
    layout = {
        "grid": {
            "rows": count // COLUMNS,
            "columns": COLUMNS,
            "pattern": "independent",
            "xgap": 0.24,
            "ygap": 0.4,
        },
        **panel_axes("xaxis", across),
        **panel_axes("yaxis", [{"fixedrange": True, "nticks": 5}] * count),
        "annotations": titles,
        "legend": {"y": 1.13},
        "margin": {"l": 44, "t": 76},
    }
    return Chart(traces, layout, curves)


def flows(left: shapes.Clustering, right: shapes.Clustering, comparison: shapes.Comparison) -> Chart:
    clusters = [*left.clusters, *right.clusters]
    colours = [theme.category(cluster.colour) for cluster in clusters]
    source, target = np.nonzero(comparison.flows)
    days = comparison.flows[source, target]
    trace = {
        "type": "sankey",
        "arrangement": "fixed",
        "valueformat": ",",
        "textfont": {"shadow": "none"},
        "node": {
            "label": [cluster.name for cluster in clusters],
            "color": colours,
            "pad": 12,
            "thickness": 14,
        }
        | {"line": {"width": 0}, **hover("“%{label}” holds %{value} days")},
        "link": {
            "source": source.tolist(),
            "target": (target + len(left.clusters)).tolist(),
            "value": days.tolist(),
        }
        | {"color": [theme.faded(colours[place], 0.25) for place in source]}
        | hover("%{value} days go from “%{source.label}” to “%{target.label}”"),
    }
    sides = [
        {
            "text": f"<b>{_described(side)}</b>",
            "x": x,
            "y": 1,
            "xref": "paper",
            "yref": "paper",
            "yanchor": "bottom",
        }
        for x, side in enumerate((left, right))
    ]
    numbers = {"From": np.array(left.names)[source], "To": np.array(right.names)[target], "Days": days}
    return Chart(
        [trace], {"annotations": sides, "margin": {"l": 2, "r": 2, "t": 28, "b": 14}}, pd.DataFrame(numbers)
    )


def _described(clustering: shapes.Clustering) -> str:
    setting = "k =" if clustering.algorithm in shapes.K_ALGORITHMS else "radius"
    return f"{shapes.ALGORITHMS[clustering.algorithm].title}, {setting} {clustering.setting:g}"
