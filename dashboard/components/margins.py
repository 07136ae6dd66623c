"""Room for a chart's labels. Plotly finds it too, but by drawing the chart twice."""

import re
from typing import Any

Settings = dict[str, Any]

# In ems
LETTER = 0.65
NARROW_LETTER = 0.33
TITLE = 1.9
NUMBERS = 4.4
COLOUR_BAR = 9.3
LEGEND = 3.8


def margins(traces: list[Settings], layout: Settings) -> dict[str, int]:
    """Pixels on each side. Too few cost only time, since Plotly still widens them."""
    across = layout["xaxis"]
    up = layout["yaxis"]
    rows = up.get("ticktext") or [y for trace in traces for y in _names(trace.get("y"))]
    longest = max(map(_width, sorted(map(str, rows), key=len)[-3:]), default=0)
    numbers = NUMBERS + _width(up.get("tickprefix", ""))
    labels = max(numbers, longest + 1.7) if "tickangle" not in up else NUMBERS
    two_lines = _is_titled(across) and "tickformatstops" in across
    two_lines |= any("<br>" in str(text) for text in across.get("ticktext", ()))
    ems = {
        "l": labels + TITLE * _is_titled(up),
        "r": COLOUR_BAR if any(map(_has_colour_bar, traces)) else 3,
        "t": LEGEND if _has_legend(traces, layout) else 1.7,
        "b": 3.1 + 1.6 * _is_titled(across) + 1.3 * two_lines + 0.5 * bool(across.get("ticks")),
    }
    return {side: round(size * layout["font"]["size"]) for side, size in ems.items()}


def _width(label: str) -> float:
    text = re.sub(r"<.*?>|&\w+;", "", label)
    return sum(NARROW_LETTER if letter in "fijlrtI1 .,:'()/" else LETTER for letter in text)


def _names(values: Any) -> list[str]:
    return list(values) if values is not None and isinstance(next(iter(values), None), str) else []


def _is_titled(axis: Settings) -> bool:
    return bool(axis["title"].get("text"))


def _has_colour_bar(trace: Settings) -> bool:
    return trace.get("showscale", trace.get("type") == "heatmap" or "colorbar" in trace.get("marker", ()))


def _has_legend(traces: list[Settings], layout: Settings) -> bool:
    named = [trace for trace in traces if "name" in trace and trace.get("showlegend", True)]
    return layout.get("showlegend", len(named) > 1)
