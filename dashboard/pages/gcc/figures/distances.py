"""The distances themselves: as an ordered matrix, and flattened into a plane."""

import numpy as np

from core.gcc import EUCLIDEAN, Clustering
from core.gcc.results import Coordinates
from dashboard import theme
from dashboard.components.chart import Chart, Trace, axis, hover, line, plain_all, steps
from dashboard.pages.gcc.figures import clusters

MOST_DOTS = 500


def heatmap(result: Clustering) -> Chart:
    order = result.hierarchy.sample
    between = result.hierarchy.sample_distances
    scale, whole = (between.max() or 1, "the largest drawn") if result.lag is EUCLIDEAN else (1, "unrelated")
    percent = np.rint(between * (100 / scale)).astype(np.uint8)
    names = plain_all(result.panel.members.titles[order])
    matrix = {
        "type": "heatmap",
        "x": names,
        "y": names,
        "z": percent,
        "zmin": 0,
        "reversescale": True,
        "colorbar": {"title": {"text": f"Distance (100% is {whole})"}, "ticksuffix": "%"},
        **hover("%{y} and %{x}<br>are %{z}% apart"),
    }
    strip = {"type": "heatmap", "x": names, "z": result.labels[None, order], "yaxis": "y2"}
    strip |= steps(clusters.colours(result)) | hover("%{x}")
    unnamed = {"type": "category", "tickvals": [], "showgrid": False, "showline": False}
    layout = {
        "margin": {"l": 32, "t": 6, "b": 32},
        "xaxis": axis("Series, in the tree's order", anchor="y2", **unnamed),
        "yaxis": axis("The same series", domain=[0.04, 1], autorange="reversed", **unnamed),
        "yaxis2": {"domain": [0, 0.03], "visible": False, "fixedrange": True},
    }
    return Chart([matrix, strip], layout, result.distance_table)


def plane(result: Clustering, coordinates: Coordinates, selected: int | None) -> Chart:
    x, y = coordinates.points.T
    drawn = _uncovered(coordinates.points, result.labels)
    titles = clusters.titles(result)
    traces: list[Trace] = [
        {"mode": "markers", "x": x[own], "y": y[own], "marker": {"color": colour}, "hoverinfo": "skip"}
        for label, colour in enumerate(clusters.colours(result, selected))
        if (own := drawn & (result.labels == label)).any()
    ]
    # Plotly draws each dot apart, but a line at once: an unseen one gives every series its hover.
    names = plain_all(result.panel.members.titles)
    sentences = [f"{name} is in {titles[label]}" for name, label in zip(names, result.labels, strict=True)]
    unseen = line(x, y, theme.CLEAR, 0, text=sentences) | hover("%{text}")
    traces.append(unseen | clusters.selects_each(result.labels))
    first, second = (theme.percent(share) for share in coordinates.shares)
    layout = {
        "xaxis": axis(f"First coordinate ({first} of the variation)"),
        "yaxis": axis(f"Second coordinate ({second})"),
        "showlegend": False,
    }
    return Chart(traces, layout, lambda: result.assignments().assign(first=x, second=y))


def _uncovered(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Which dots to draw: one of each cluster in each cell of the finest grid that leaves few enough."""
    spread = (points - points.min(axis=0)) / (np.ptp(points, axis=0) + 1e-12)
    for cells in (100, 80, 64, 50, 40, 32):
        column, row = (spread * cells).astype(int).T
        _, kept = np.unique((labels * (cells + 1) + row) * (cells + 1) + column, return_index=True)
        if len(kept) <= MOST_DOTS:
            break
    return np.isin(np.arange(len(points)), kept)
