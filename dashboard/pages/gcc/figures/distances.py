"""The distances themselves: as an ordered matrix, and flattened into a plane."""

import numpy as np

from core.gcc import EUCLIDEAN, Clustering
from core.gcc.results import Coordinates
from core.gcc.trees import square
from dashboard import theme
from dashboard.components.chart import Chart, axis, hover, plain_all, steps
from dashboard.pages.gcc.figures import clusters

MOST_ROWS = 192  # a larger picture slows the lag slider, and shows no more structure
MOST_DOTS = 600


def heatmap(result: Clustering) -> Chart:
    order = result.hierarchy.tree.order
    order = order[:: -(-len(order) // MOST_ROWS)]
    scale, whole = (
        (result.distances.max() or 1, "the largest") if result.lag is EUCLIDEAN else (1, "unrelated")
    )
    percent = np.rint(square(result.distances)[np.ix_(order, order)] * (100 / scale)).astype(np.uint8)
    names = plain_all(result.panel.members.names[order])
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
    unnamed = {"type": "category", "showticklabels": False, "showgrid": False, "showline": False}
    layout = {
        "margin": {"l": 32, "t": 6, "b": 32},
        "xaxis": axis("Series, in the tree's order", anchor="y2", **unnamed),
        "yaxis": axis("The same series", domain=[0.04, 1], autorange="reversed", **unnamed),
        "yaxis2": {"domain": [0, 0.03], "visible": False, "fixedrange": True},
    }
    return Chart([matrix, strip], layout, result.distance_table)


def plane(result: Clustering, coordinates: Coordinates, selected: int | None) -> Chart:
    x, y = coordinates.points.T
    traces, every = [], -(-len(x) // MOST_DOTS)
    for label, title in enumerate(clusters.titles(result)):
        own, marker = (
            np.flatnonzero(result.labels == label)[::every],
            {"color": clusters.colour(label, selected), "size": 6},
        )
        dots = {"type": "scatter", "mode": "markers", "x": x[own], "y": y[own], "marker": marker}
        dots |= {"text": plain_all(result.panel.members.names[own]), "showlegend": False}
        traces.append(dots | hover(f"%{{text}} is in {title}") | clusters.selects(label))
    first, second = (theme.percent(share) for share in coordinates.shares)
    layout = {
        "xaxis": axis(f"First coordinate ({first} of the variation)"),
        "yaxis": axis(f"Second coordinate ({second})"),
    }
    return Chart(traces, layout, lambda: result.assignments().assign(first=x, second=y))
