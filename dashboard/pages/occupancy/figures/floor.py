"""The whole floor at once: a value per area on the plan."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from core.floor import Floor
from core.occupancy.plan import Plan
from dashboard import theme
from dashboard.components.chart import Chart, Trace, hover, leads_to, line, plain, plain_all
from dashboard.components.view import address, addresses

ROOM_LINK = address(tab="room", room="")
SHADES = 12
OPACITIES = (0.06, 0.55)
MOST_LABELS = 80


def room_links(ids: Iterable[str]) -> list[str]:
    return addresses("", "room", ids, tab="room")


def shaded(floor: Floor, plan: Plan, values: np.ndarray, colour: str, unit: str, currency: str = "") -> Chart:
    """Areas shaded by `values`, which are NaN where they do not apply. A trace per shade keeps it quick."""
    known = np.flatnonzero(np.isfinite(values))
    top = np.nanmax(values, initial=0) or 1
    shades = np.rint(np.nan_to_num(values.clip(0) / top * SHADES, nan=-1))
    labels = [floor.areas[a].label for a in known]
    few = len(known) <= MOST_LABELS
    # Plotly draws each outline and each marker apart, which a large floor cannot afford.
    traces = [line(*_gapped(plan.links), theme.MUTED, 1, hoverinfo="skip")] if few else []
    outlined: Trace = {"mode": "lines" if few else "none", "fill": "toself", "hoverinfo": "skip"}
    for shade in np.unique(shades):
        rings = [
            np.vstack([o, o[:1]])
            for o, its in zip(plan.outlines, shades, strict=True)
            if its == shade and o is not None
        ]
        fill = theme.UNKNOWN if shade < 0 else theme.faded(colour, np.interp(shade, [0, SHADES], OPACITIES))
        traces.append(line(*_gapped(rings), theme.MUTED, 1, fillcolor=fill, **outlined))
    title = f"{currency} {unit}".strip()
    if few:
        x, y = plan.centres[known].T
        names = {"text": [plain(theme.shortened(name, 14)) for name in labels], "textfont": {"size": 12}}
        traces.append({"mode": "text", "x": x, "y": y, "hoverinfo": "skip", **names})
    amount = f"{currency}%{{customdata:{',.2f' if currency else ',.0f'}}} {unit}"
    traces.append(_pointed_at(floor, plan, values, amount))
    traces += [_colour_bar(colour, top, title)] if (values > 0).any() else []
    layout = {
        "xaxis": {"visible": False},
        "yaxis": {"visible": False, "autorange": "reversed", "scaleanchor": "x"},
        "margin": {"l": 4, "b": 4, "t": 4},
        "showlegend": False,
        "hoverdistance": 8,
    }
    return Chart(traces, layout, pd.DataFrame({"area": labels, title: values[known]}))


def _pointed_at(floor: Floor, plan: Plan, values: np.ndarray, amount: str) -> Trace:
    """An unseen line through the plan's probes, which carry each area's hover and link."""
    x, y, areas = plan.probes[np.isfinite(values[plan.probes[:, 2].astype(int)])].T
    areas = areas.astype(int)
    ids = list(floor.index)
    about = {"text": np.array(plain_all(floor.labels))[areas], "customdata": values[areas]}
    told = hover(f"%{{text}}: {amount}") | leads_to(ROOM_LINK, np.array(ids)[areas])
    return line(x, y, theme.CLEAR, 0, **about) | told


def _colour_bar(colour: str, top: float, unit: str) -> Trace:
    scale = [[end, theme.faded(colour, opacity)] for end, opacity in enumerate(OPACITIES)]
    bar = {"title": {"text": unit.capitalize()}}
    marker = {"color": [0], "colorscale": scale, "cmin": 0, "cmax": top, "colorbar": bar}
    return {"x": [None], "y": [None], "mode": "markers", "marker": marker}


def _gapped(paths: np.ndarray | list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Several paths as the x and y of one."""
    gap = np.full((1, 2), np.nan)
    points = np.vstack([part for path in paths for part in (path, gap)] or [gap])
    return points[:, 0], points[:, 1]
