"""The whole floor at once: a value per area on the plan, and use through the day."""

import numpy as np
import pandas as pd

from core.floor import Floor
from core.occupancy.analysis import USE_SECONDS, Use
from core.occupancy.plan import Plan
from dashboard import theme
from dashboard.components.chart import (
    Chart,
    axis,
    hover,
    leads_to,
    line,
    plain,
    plain_all,
)
from dashboard.components.view import address
from dashboard.pages.occupancy.figures.time import clock_axis, milliseconds

ROOM_LINK = address(tab="room", room="")
SHADES, DEEPEST = 12, 0.5
MOST_LABELS = 80


def shaded(floor: Floor, plan: Plan, values: np.ndarray, colour: str, unit: str) -> Chart:
    """Areas shaded by `values`, which are NaN where they do not apply. A trace per shade keeps it quick."""
    known, top = np.flatnonzero(np.isfinite(values)), np.nanmax(values, initial=0) or 1
    shades = np.rint(np.nan_to_num(values.clip(0) / top * SHADES, nan=-1))
    traces = [line(*_gapped(plan.links), theme.MUTED, 1, hoverinfo="skip")]
    for shade in np.unique(shades):
        rings = [
            np.vstack([o, o[:1]])
            for o, its in zip(plan.outlines, shades, strict=True)
            if its == shade and o is not None
        ]
        fill = theme.UNKNOWN if shade < 0 else theme.faded(colour, DEEPEST * shade / SHADES)
        traces.append(line(*_gapped(rings), theme.MUTED, 1, fill="toself", fillcolor=fill, hoverinfo="skip"))
    ids, few = [floor.areas[a].id for a in known], len(known) <= MOST_LABELS
    scale = {
        "colorscale": [[0, theme.faded(colour, 0)], [1, theme.faded(colour, DEEPEST)]],
        "cmin": 0,
        "cmax": top,
    }
    bar = {"title": {"text": unit.capitalize()}}
    labels = {
        "x": plan.centres[known, 0],
        "y": plan.centres[known, 1],
        "mode": "markers+text" if few else "markers",
        "text": [plain(theme.shortened(name, 12)) for name in ids],
        "textfont": {"size": 10},
        "marker": {"color": values[known], "opacity": 0, "size": 24, "colorbar": bar, **scale},
    }
    traces.append(
        labels | hover(f"%{{text}}: %{{marker.color:{theme.digits(top)}}} {unit}") | leads_to(ROOM_LINK, ids)
    )
    layout = {
        "xaxis": {"visible": False},
        "yaxis": {"visible": False, "autorange": "reversed", "scaleanchor": "x"},
        "margin": {"l": 4, "b": 4, "t": 4},
        "showlegend": False,
    }
    return Chart(traces, layout, pd.DataFrame({"area": ids, unit: values[known]}))


def _gapped(paths: np.ndarray | list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Several paths as the x and y of one."""
    gap = np.full((1, 2), np.nan)
    points = np.vstack([part for path in paths for part in (path, gap)] or [gap])
    return points[:, 0], points[:, 1]


def use(floor: Floor, found: Use) -> Chart:
    areas = np.flatnonzero(floor.inside)
    areas = areas[np.argsort(-found.share[areas].mean(axis=1), kind="stable")]
    ids, starts = (
        [floor.areas[a].id for a in areas],
        found.start + USE_SECONDS * np.arange(found.share.shape[1]),
    )
    what = "Estimated share of time occupied" if found.estimated else "Share of time occupied"
    trace = {
        "type": "heatmap",
        "z": found.share[areas],
        "x": milliseconds(np.append(starts, starts[-1] + USE_SECONDS)),
        "y": plain_all(ids),
        "zmin": 0,
        "zmax": 1,
        "ygap": int(len(ids) <= MOST_LABELS),
        "colorbar": {"title": {"text": what}, "tickformat": ".0%"},
    }
    trace |= hover("%{y} is occupied %{z:.0%} of the time around %{x}") | leads_to(ROOM_LINK, ids)
    rows = axis("Area", type="category", autorange="reversed", showgrid=False, tickfont={"size": 10})
    table = pd.DataFrame(found.share[areas], ids, [theme.clock(start / 3600) for start in starts])
    return Chart([trace], {"xaxis": clock_axis(), "yaxis": rows}, table.reset_index(names="area"))
