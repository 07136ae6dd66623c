"""The map of buildings that have coordinates, with each group's members joined."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from core.gcc import Clustering
from dashboard.components.buildings import opens_buildings
from dashboard.components.chart import Chart, Trace, axis, hover, line, plain_all
from dashboard.pages.gcc.figures import clusters


def site_map(
    result: Clustering, sites: pd.DataFrame, selected: int | None, scope: Mapping[str, str]
) -> Chart:
    """`sites` has a longitude and a latitude by id. With a cluster selected, the map closes in on it."""
    members = result.panel.members
    rows = sites.reindex(members.places).assign(title=members.titles, label=result.labels).dropna()
    if rows.empty:
        return clusters.NOTHING
    titles = clusters.titles(result)
    traces: list[Trace] = []
    for label in sorted(
        set(rows["label"]), key=lambda label: (label == selected, -label)
    ):  # the last is on top
        own = rows[rows["label"] == label]
        colour = clusters.colour(result, label, selected)
        joined = result.grouping and label != result.alone and selected in (None, label)
        path = own.sort_values("longitude")
        traces.append(
            line(path["longitude"], path["latitude"], colour, 1, text=plain_all(path["title"]))
            | {"mode": "lines+markers" if joined else "markers"}
            | {"marker": {"size": 6 if label == result.alone else 10, "color": colour}}
            | hover(f"<b>%{{text}}</b><br>{titles[label]}")
            | opens_buildings(buildings=path.index, **scope)
        )
    shown = rows[rows["label"] == selected] if selected in set(rows["label"]) else rows
    ratio = 1 / max(np.cos(np.radians(shown["latitude"].median())), 0.05)
    degrees = {"zeroline": False, "showgrid": True, "ticksuffix": "°", "nticks": 6}
    layout = {
        "showlegend": False,
        "uirevision": f"{dict(scope)} {selected}",
        "xaxis": axis("Longitude", range=_padded(shown["longitude"]), **degrees),
        "yaxis": axis(
            "Latitude", range=_padded(shown["latitude"]), scaleanchor="x", scaleratio=ratio, **degrees
        ),
    }
    return Chart(traces, layout, lambda: result.assignments().join(sites, on="series", how="inner"))


def _padded(degrees: pd.Series) -> list[float]:
    margin = max(0.1 * (degrees.max() - degrees.min()), 0.001)
    return [degrees.min() - margin, degrees.max() + margin]
