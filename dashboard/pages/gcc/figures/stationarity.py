"""Autocorrelations and the Dickey-Fuller test, of the series as metered and as compared."""

from typing import Literal

import numpy as np
import pandas as pd

from core.gcc import Panel
from core.gcc.results import Stationarity
from core.gcc.stationarity import SIGNIFICANT, Correlogram
from dashboard import theme
from dashboard.components.chart import Chart, axis, band, hover, line

STAGES = {"As metered": theme.MUTED, "As compared": theme.ACCENT}
SMALLEST_P = 1e-30
MOST_POINTS = 300


def autocorrelation(before: Correlogram, after: Correlogram, which: Literal["acf", "pacf"]) -> Chart:
    lags = np.arange(1, len(after.acf))
    values = {"As metered": getattr(before, which)[lags], "As compared": getattr(after, which)[lags]}
    traces = [band(lags[[0, -1]], [-after.band] * 2, [after.band] * 2, theme.MUTED, 0.22)]
    traces += [
        line(lags, values[stage], colour, width=1.5, name=stage)
        | hover(f"{stage}, days %{{x}} apart correlate by %{{y:.2f}}")
        for stage, colour in STAGES.items()
    ]
    layout = {"xaxis": axis("Days apart"), "yaxis": axis("Likeness (correlation)")}
    return Chart(traces, layout, pd.DataFrame({"days_apart": lags, **values}))


def dickey_fuller(panel: Panel, tests: Stationarity) -> Chart:
    values = {"As metered": tests.before, "As compared": tests.after}
    ranks = np.unique(np.linspace(0, len(tests.before) - 1, MOST_POINTS).round().astype(int))
    share = (ranks + 1) / len(tests.before)
    traces = [
        line(np.sort(values[stage])[ranks].clip(SMALLEST_P), share, colour, name=stage)
        | hover(f"{stage}, %{{y:.0%}} of series have p up to %{{x:.1e}}")
        for stage, colour in STAGES.items()
    ]
    threshold = {"type": "line", "yref": "paper", "x0": SIGNIFICANT, "x1": SIGNIFICANT, "y0": 0, "y1": 1}
    layout = {
        "xaxis": axis(
            "Steadier ← test result (p-value) → drifting", type="log", exponentformat="power", nticks=7
        ),
        "yaxis": axis("Share of series", tickformat=".0%"),
        "shapes": [threshold | {"line": {"color": theme.WARNING, "width": 1.5, "dash": "dash"}}],
    }
    return Chart(traces, layout, pd.DataFrame({"series": panel.members.titles, **values}))
