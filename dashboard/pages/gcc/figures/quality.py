"""How well the clusters fit, and how firm they are."""

import numpy as np
import pandas as pd

from core.gcc import EUCLIDEAN, Clustering
from dashboard import theme
from dashboard.components.chart import Chart, Trace, axis, hover, leads_to, line, plain_all
from dashboard.components.table import Column, Table
from dashboard.components.view import address
from dashboard.pages.gcc.figures import clusters


def silhouette_curve(result: Clustering) -> Chart:
    means = result.hierarchy.silhouettes
    counts = np.arange(len(means)) + 2
    curve = line(counts, means, theme.ACCENT, showlegend=False) | leads_to(address(clusters=""), counts)
    traces = [
        curve | hover("%{x} clusters have a mean silhouette of %{y:.3f}"),
        *([] if result.grouping else [_here(result.count, result.silhouette)]),
    ]
    layout = {
        "showlegend": True,
        "xaxis": axis("Number of clusters"),
        "yaxis": axis("Separation (silhouette)"),
    }
    return Chart(traces, layout, pd.DataFrame({"clusters": counts, "silhouette": means}))


def series_silhouettes(result: Clustering, selected: int | None) -> Chart:
    widths = result.series_silhouettes
    names = result.panel.members.titles
    order = np.lexsort((-widths, result.labels))
    traces = []
    for label, ranks in enumerate(np.split(np.arange(len(order)), result.sizes.cumsum()[:-1])):
        # Two corners a series, so that even a cluster of one has a width.
        x = (ranks[:, None] + [0, 1]).ravel()
        own = order[ranks].repeat(2)
        colour = clusters.colour(result, label, selected)
        area = line(x, widths[own], colour, width=0, fill="tozeroy", fillcolor=colour)
        described = hover("%{text} has a silhouette of %{y:.2f}") | {"text": plain_all(names[own])}
        traces.append(area | described | clusters.selects(label))
    layout = {
        "showlegend": False,
        "xaxis": axis("Series, by cluster", showticklabels=False),
        "yaxis": axis("Fit (silhouette)"),
    }
    return Chart(traces, layout, lambda: result.assignments().assign(silhouette=widths))


def linkages(result: Clustering, cophenetic: dict[str, float]) -> Table:
    ranked = sorted(cophenetic, key=cophenetic.__getitem__, reverse=True)
    rows = [
        (name.capitalize() + " (shown)" * (name == result.linkage), address(linkage=name), cophenetic[name])
        for name in ranked
    ]
    columns = [
        Column("linkage", "Rule", link="link", width=130),
        Column("cophenetic", "Fit", ".4f", width=76),
    ]
    return Table(pd.DataFrame(rows, columns=["linkage", "link", "cophenetic"]), columns)


def stability(result: Clustering, agreement: np.ndarray) -> Chart:
    lags = np.arange(len(agreement))
    curve = line(lags, agreement, theme.ACCENT, mode="lines+markers", marker={"size": 5}, showlegend=False)
    curve |= hover("At a lag of %{x} days, the agreement is %{y:.2f}") | leads_to(address(lag=""), lags)
    traces = [curve] if result.lag is EUCLIDEAN else [curve, _here(result.lag, 1)]
    layout = {
        "showlegend": True,
        "xaxis": axis("Lag (days)", zeroline=False),
        "yaxis": axis("Agreement (adjusted Rand index)", range=[min(0, agreement.min()) - 0.03, 1.08]),
    }
    return Chart(traces, layout, pd.DataFrame({"lag": lags, "adjusted_rand": agreement}))


def _here(x: float, y: float) -> Trace:
    marker = {"color": theme.WARNING, "size": 11}
    return {
        "mode": "markers",
        "x": [x],
        "y": [y],
        "marker": marker,
        "name": "The present setting",
        "hoverinfo": "skip",
    }
