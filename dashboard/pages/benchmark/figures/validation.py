"""Each measure of fit by k, for each algorithm.

The panels lie on one pair of axes, one unit each: eight subplots take Plotly three times as long to draw.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from core import shapes
from dashboard import theme
from dashboard.components.chart import Chart, Trace, axis, hover, leads_to, line
from dashboard.components.view import address

COLUMNS = 4
LEFT, WIDTH, BOTTOM, HEIGHT = 0.17, 0.77, 0.93, 0.68  # of a panel's curves, within its unit
# Algorithms differ by line and marker, because colours mean shapes on this page.
STYLES = {
    "kmeans": (theme.ACCENT, "solid", "circle"),
    "bisecting": (theme.ACCENT, "dot", "square-open"),
    "gmm": (theme.MUTED, "solid", "diamond"),
    "ward": (theme.MUTED, "dot", "triangle-up-open"),
}


@dataclass(frozen=True)
class Panel:
    measure: str
    row: int
    column: int
    levels: np.ndarray  # of its grid lines, which enclose its scores

    def x(self, k: Any) -> Any:
        return self.column + LEFT + WIDTH * (k - shapes.K_RANGE[0]) / np.ptp(shapes.K_RANGE)

    def y(self, score: Any) -> Any:
        return self.row + BOTTOM - HEIGHT * (score - self.levels[0]) / np.ptp(self.levels)


def gains(along_slider: shapes.Clusterings, setting: str) -> Chart:
    """The variation explained at each `setting`, "k" or "radius", of one algorithm."""
    stops = [f"{stop:g}" for stop in along_slider.by_setting]
    explained = [one.metrics["r_squared"] or 0.0 for one in along_slider.by_setting.values()]
    suggested = [stop == along_slider.suggested for stop in along_slider.by_setting]
    bars = {
        "type": "bar",
        "x": stops,
        "y": explained,
        "text": [theme.percent(share) for share in explained],
        "textposition": "outside",
        "cliponaxis": False,
        "marker": {"color": [theme.ACCENT if best else theme.UNKNOWN for best in suggested]},
    }
    title = "Number of shapes (k)" if setting == "k" else "Likeness of days (radius)"
    layout = {
        "xaxis": axis(f"{title}; the suggested one is coloured", type="category", fixedrange=True),
        "yaxis": axis("Variation explained", tickformat=".0%", fixedrange=True),
        "margin": {"t": 20},
    }
    linked = hover("%{y:.0%} of the differences between days") | leads_to(address(**{setting: ""}), stops)
    return Chart([bars | linked], layout, pd.DataFrame({setting: stops, "r_squared": explained}))


def curves(scores: pd.DataFrame) -> Chart:
    panels = [
        Panel(name, *divmod(place, COLUMNS), _round_levels(scores[name].to_numpy(float)))
        for place, name in enumerate(shapes.MEASURES)
    ]
    traces = [_curve(panels, name, own) for name, own in scores.groupby("algorithm", sort=False)]
    ks = shapes.K_RANGE[::2]
    ticks = {"tickvals": [panel.x(k) for panel in panels[:COLUMNS] for k in ks], "ticktext": [*ks] * COLUMNS}
    layout = {
        "xaxis": axis("Shapes (k)", range=[0, COLUMNS], fixedrange=True, showline=False, zeroline=False)
        | ticks,
        "yaxis": {"range": [panels[-1].row + 0.96, 0], "visible": False, "fixedrange": True},
        "margin": {"l": 0, "r": 0, "t": 36},
    }
    return Chart([*_scales(panels), _titles(panels), *traces], layout, scores)


def _round_levels(scores: np.ndarray) -> np.ndarray:
    known = scores[np.isfinite(scores)]
    low, high = (known.min(), known.max()) if len(known) else (0, 0)
    least = (high - low or abs(high) or 1) / 3
    step = next(step for step in 10 ** np.floor(np.log10(least)) * np.array([1, 2, 5, 10]) if step >= least)
    first = np.floor(low / step)
    return step * np.arange(first, max(np.ceil(high / step), first + 1) + 1)


def _curve(panels: list[Panel], algorithm: Any, scores: pd.DataFrame) -> Trace:
    """One algorithm in every panel, with a gap after each."""
    ks = np.append(scores["k"].to_numpy(float), np.nan)
    values = [np.append(scores[panel.measure].to_numpy(float), np.nan) for panel in panels]
    x, y = np.hstack([(panel.x(ks), panel.y(own)) for panel, own in zip(panels, values, strict=True)])
    (colour, dash, symbol) = STYLES[algorithm]
    title = shapes.ALGORITHMS[algorithm].title
    keys = [f"{k:g}" for k in ks] * len(panels)
    return (
        line(x, y, colour, 1.5, dash, name=title, mode="lines+markers", marker={"symbol": symbol})
        | {"customdata": np.concatenate(values), "text": keys}
        | hover(f"{title} scores %{{customdata:,.3~r}} at k = %{{text}}")
        | leads_to(address(algorithm=algorithm, k=""), keys)
    )


def _scales(panels: list[Panel]) -> list[Trace]:
    ends = np.array([shapes.K_RANGE[0], shapes.K_RANGE[-1], np.nan])
    x = np.array([panel.x(ends) for panel in panels for _ in panel.levels])
    y = np.concatenate([panel.y(panel.levels) for panel in panels])
    labels = [_short(level) for panel in panels for level in panel.levels]
    return [
        line(x.ravel(), y.repeat(len(ends)), theme.UNKNOWN, 1, hoverinfo="skip", showlegend=False),
        _texts(x[:, 0] - 0.03, y, labels, "middle left"),
    ]


def _titles(panels: list[Panel]) -> Trace:
    measures = [shapes.MEASURES[panel.measure] for panel in panels]
    titles = [
        f"<b>{each.plain}</b><br>{each.title}: {'higher' if each.higher_is_better else 'lower'} is better"
        for each in measures
    ]
    x, y = np.transpose([(panel.column + LEFT, panel.row + 0.12) for panel in panels])
    return _texts(x, y, titles, "middle right")


def _texts(x: np.ndarray, y: np.ndarray, texts: list[str], position: str) -> Trace:
    quiet = {"hoverinfo": "skip", "showlegend": False}
    return {"mode": "text", "x": x, "y": y, "text": texts, "textposition": position, **quiet}


def _short(level: float) -> str:
    size, prefix = next(((s, p) for s, p in ((1e6, "M"), (1e3, "k")) if abs(level) >= s), (1, ""))
    return f"{level / size:zg}{prefix}".replace("-", "−")
