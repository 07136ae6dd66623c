"""A chart: plain dicts for Plotly (its validating classes cost more than the drawing), and its numbers."""

import html
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from dashboard import theme
from dashboard.components.margins import margins
from dashboard.components.template import applied

Trace = dict[str, Any]

DAY_MS = 86_400_000
HOUR_NAMES = [theme.clock(hour) for hour in range(24)]
SMALLEST_PACKED = 32  # shorter arrays stay lists, which Plotly accepts for any attribute


@dataclass(frozen=True)
class Chart:
    traces: list[Trace]
    layout: dict[str, Any]
    numbers: pd.DataFrame | Callable[[], pd.DataFrame]  # a function is called only for a download

    def figure(self, template: dict[str, Any], revision: str = "") -> dict[str, Any]:
        """Zoom survives a repaint while `revision`, or the layout's own `uirevision`, stays the same."""
        traces, layout = applied(template, self.traces, {"uirevision": revision, **self.layout})
        layout["margin"] = margins(traces, layout) | layout.get("margin", {})
        return {"data": [_packed(trace) for trace in traces], "layout": layout}

    def table(self) -> pd.DataFrame:
        return self.numbers() if callable(self.numbers) else self.numbers


def plain(text: object) -> str:
    """Users' text for a label or a hover, in which Plotly would otherwise obey tags and placeholders."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;")


def plain_all(texts: Iterable[object]) -> list[str]:
    return [plain(text) for text in texts]


def axis(title: str, **settings: Any) -> dict[str, Any]:
    return {"title": {"text": title}, **settings}


def hour_axis(every: int = 3, **settings: Any) -> dict[str, Any]:
    hours = list(range(0, 25, every))
    return axis("Time of day", tickvals=hours, ticktext=[theme.clock(hour) for hour in hours], **settings)


def date_axis(**settings: Any) -> dict[str, Any]:
    """The day comes before the month, as in the pages' sentences."""
    formats = [
        {"dtickrange": [None, DAY_MS - 1], "value": "%H:%M\n%-d %b %Y"},
        {"dtickrange": [DAY_MS, 27 * DAY_MS], "value": "%-d %b\n%Y"},
    ]
    return {"type": "date", "tickformatstops": formats, **settings}


def row_axis(names: Sequence[str], fewest: int = 1, **settings: Any) -> dict[str, Any]:
    """Rows 0, 1, 2… from the top, under users' names. Room for the `fewest` keeps a lone bar slim."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [plain(theme.shortened(name, 28)) for name in names],
        "range": [max(len(names), fewest) - 0.5, -0.5],
        "fixedrange": True,
        "showgrid": False,
        "zeroline": False,
        **settings,
    }


def panel(x: int, y: int) -> Trace:
    """Put a trace on the x and y axes with these numbers, counted from 0, in a layout's `grid`."""
    return {"xaxis": f"x{_suffix(x)}", "yaxis": f"y{_suffix(y)}"}


def panel_axes(name: str, axes: Sequence[dict[str, Any]]) -> dict[str, Any]:
    return {f"{name}{_suffix(number)}": settings for number, settings in enumerate(axes)}


def panel_title(text: str, on: Trace) -> dict[str, Any]:
    place = {"xref": f"{on['xaxis']} domain", "yref": f"{on['yaxis']} domain", "x": 0, "y": 1}
    return {"text": text, "xanchor": "left", "yanchor": "bottom", "align": "left", **place}


def hover(sentence: str) -> Trace:
    return {"hovertemplate": f"{sentence}<extra></extra>"}


def line(x: Any, y: Any, colour: str, width: float = 2, dash: str = "solid", **settings: Any) -> Trace:
    style = {"color": colour, "width": width, "dash": dash}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": style, **settings}


def band(x: Any, low: Any, high: Any, colour: str, opacity: float = 0.16, **settings: Any) -> Trace:
    x = np.asarray(x)
    low = np.asarray(low)
    high = np.asarray(high)
    outline = line(np.concatenate([x, x[::-1]]), np.concatenate([high, low[::-1]]), colour, width=0)
    filled = {"fill": "toself", "fillcolor": theme.faded(colour, opacity)}
    return {**outline, **filled, "hoverinfo": "skip", "showlegend": False, **settings}


def steps(colours: Sequence[str]) -> Trace:
    """A heatmap's settings for showing the value i in `colours[i]`."""
    count = len(colours)
    scale = [[(index + edge) / count, colour] for index, colour in enumerate(colours) for edge in (0, 1)]
    return {"colorscale": scale, "zmin": -0.5, "zmax": count - 0.5, "showscale": False}


def legend_entry(name: str, colour: str, symbol: str = "square", **settings: Any) -> Trace:
    marker = {"color": colour, "symbol": symbol, "size": 10}
    return {"x": [None], "y": [None], "mode": "markers", "marker": marker, "name": plain(name), **settings}


def leads_to(link: str, keys: Iterable[object] | None = None) -> Trace:
    """Make a click on a trace follow `link`; the key of the clicked point, row or cell is appended."""
    return {"meta": {"link": link, "keys": None if keys is None else np.asarray(list(keys), str).tolist()}}


def thinned_along(axis: str) -> dict[str, Any]:
    """A layout whose zoom along an axis sets the view's `zoom`, so that the detail there can be drawn."""
    return {"meta": {"thinned": axis}}


def _suffix(number: int) -> str:
    return str(number + 1) if number else ""


def _packed(value: Any) -> Any:
    """Numeric arrays in Plotly's binary form. Floats lose no visible precision as float32, unless huge."""
    if isinstance(value, dict):
        return {key: _packed(item) for key, item in value.items()}
    if not isinstance(value, np.ndarray | pd.Series | pd.Index):
        return value
    array = np.asarray(value)
    if array.dtype.kind == "M":  # as text: Plotly would shift a number to the browser's time zone
        return np.datetime_as_string(array, "s").tolist()
    if array.dtype.kind not in "iuf" or array.size < SMALLEST_PACKED or array.ndim > 2:
        return array.tolist()
    if array.dtype.itemsize == 8 or array.dtype == np.float16:
        array = array.astype(np.float64 if (np.abs(array) > 2**24).any() else np.float32)
    shape = {"shape": ",".join(map(str, array.shape))} if array.ndim > 1 else {}
    return {"dtype": array.dtype.str[1:], "bdata": b64encode(array.tobytes()).decode(), **shape}
