"""A change's evidence, as a chart and in miniature."""

from urllib.parse import quote

import numpy as np
import pandas as pd

from core.arrays import Floats
from core.changes import Change
from core.changes.episodes import FALL, RISE
from dashboard import theme
from dashboard.components.chart import Chart, axis, date_axis, hover, line

COLOURS = {RISE: theme.BAD, FALL: theme.GOOD}
WIDTH = 120
HEIGHT = 40
EDGE = 3
SHADE = 0.13
NO_EVIDENCE = Chart(
    [],
    {
        "xaxis": {"visible": False},
        "yaxis": {"visible": False},
        "annotations": [{"text": "There is no change to show.", "showarrow": False}],
    },
    pd.DataFrame(),
)


def evidence(change: Change) -> Chart:
    days = change.evidence
    colour = COLOURS.get(change.family, theme.WARNING)
    number = f"%{{y:{theme.digits(np.nan_to_num(days.actual))}}} {days.measure}"
    traces = [
        line(days.dates, days.reference, theme.MUTED, 1.5, "dot", name=days.against, connectgaps=True)
        | hover(f"{days.against}: {number}"),
        line(days.dates, days.actual, theme.ACCENT, name="Measured") | hover(f"%{{x|%a %-d %b}}: {number}"),
    ]
    span = {
        "x0": str(change.since),
        "x1": str(change.ended or days.dates[-1]),
        "y0": 0,
        "y1": 1,
        "yref": "paper",
    }
    shade = {"type": "rect", "fillcolor": theme.faded(colour, SHADE), "line": {"width": 0}, "layer": "below"}
    layout = {
        "xaxis": date_axis(range=[str(days.dates[0]), str(days.dates[-1])], nticks=5),
        "yaxis": axis(days.measure, rangemode="tozero"),
        "shapes": [shade | span],
        "margin": {"b": 52},
        "uirevision": change.id + str(days.dates[-1]),
    }
    numbers = {"Date": days.dates, f"Measured, {days.measure}": days.actual, days.against: days.reference}
    return Chart(traces, layout, pd.DataFrame(numbers))


def sparkline(change: Change) -> str:
    """The address of a small picture. Forty of these cost the browser less than one Plotly chart."""
    days = change.evidence
    x = np.linspace(0, WIDTH, len(days.dates))
    both = np.concatenate([days.actual, days.reference])
    low, high = (np.nanmin(both), np.nanmax(both)) if np.isfinite(both).any() else (0, 1)

    def path(values: Floats) -> str:
        y = HEIGHT - EDGE - (HEIGHT - 2 * EDGE) * (values - low) / (high - low or 1)
        moves = np.where(np.isnan(np.append(np.nan, y[:-1])), "M", "L")
        return "".join(f"{move}{a:.1f} {b:.1f}" for move, a, b in zip(moves, x, y, strict=True) if b == b)

    ends = np.array([change.since, change.ended or days.dates[-1]], "datetime64[D]")
    first, last = x[days.dates.searchsorted(ends).clip(max=len(x) - 1)]
    shade = theme.faded(COLOURS.get(change.family, theme.WARNING), 1.5 * SHADE)
    picture = (
        f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {WIDTH} {HEIGHT}' fill='none' "
        "stroke-width='1.3' stroke-linejoin='round'>"
        f"<rect x='{first - 1:.1f}' width='{last - first + 1:.1f}' height='{HEIGHT}' fill='{shade}'/>"
        f"<path d='{path(days.reference)}' stroke='{theme.MUTED}' stroke-dasharray='2 2'/>"
        f"<path d='{path(days.actual)}' stroke='{theme.ACCENT}'/></svg>"
    )
    return "data:image/svg+xml," + quote(picture, safe=" '=/:<>")
