"""Room for a chart's labels. Plotly finds it too, but by drawing the chart twice."""

import re
from typing import Any

Settings = dict[str, Any]

# In ems
LETTER, TITLE, NUMBERS, COLOUR_BAR, LEGEND = 0.6, 1.9, 4.2, 9.3, 3.8


def margins(traces: list[Settings], layout: Settings) -> dict[str, int]:
    """Pixels on each side. Too few cost only time, since Plotly still widens them."""
    across, up = layout["xaxis"], layout["yaxis"]
    rows = up.get("ticktext") or [y for trace in traces for y in _names(trace.get("y"))]
    letters = max((len(re.sub(r"<.*?>|&\w+;", "", str(name))) for name in rows), default=0)
    labels = LETTER * letters + 1.4 if letters > 5 and "tickangle" not in up else NUMBERS
    ems = {
        "l": labels + TITLE * _is_titled(up),
        "r": COLOUR_BAR if any(map(_has_colour_bar, traces)) else 2.5,
        "t": LEGEND if _has_legend(traces, layout) else 1.7,
        "b": 3.1 + 1.6 * _is_titled(across) + 1.3 * (_is_titled(across) and "tickformatstops" in across),
    }
    return {side: round(size * layout["font"]["size"]) for side, size in ems.items()}


def _names(values: Any) -> list[str]:
    return list(values) if values is not None and isinstance(next(iter(values), None), str) else []


def _is_titled(axis: Settings) -> bool:
    return bool(axis["title"].get("text"))


def _has_colour_bar(trace: Settings) -> bool:
    return trace.get("showscale", trace.get("type") == "heatmap" or "colorbar" in trace.get("marker", ()))


def _has_legend(traces: list[Settings], layout: Settings) -> bool:
    named = [trace for trace in traces if "name" in trace and trace.get("showlegend", True)]
    return layout.get("showlegend", len(named) > 1)
