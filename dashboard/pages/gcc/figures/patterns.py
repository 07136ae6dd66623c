"""Each cluster's trends, typical week and typical day."""

import calendar
from typing import Any

import numpy as np
import pandas as pd

from core.gcc import Clustering
from dashboard import theme
from dashboard.components.chart import DAY_MS, Chart, axis, date_axis, hour_axis, hover, line
from dashboard.pages.gcc.figures import clusters

MOST_POINTS = 200
LEVEL = "Load (standard deviations)"
ABOVE_MEAN = "%{y:+.2f} standard deviations from its mean"


def trend(result: Clustering, means: pd.DataFrame, selected: int | None) -> Chart:
    if len(means) < 2:
        note = {"text": f"{theme.count(len(result.panel.dates), 'day')} are too few for this trend."}
        layout = {"xaxis": {"visible": False}, "yaxis": {"visible": False}}
        centred = {"xref": "paper", "yref": "paper", "x": 0.5, "y": 0.5}
        return Chart([], layout | {"annotations": [note | centred]}, means)
    every = len(means) // MOST_POINTS + 1
    days = {"x0": str(means.index[0].date()), "dx": every * DAY_MS}
    traces = _lines(result, means[::every], selected, f"{ABOVE_MEAN} around %{{x|%-d %b %Y}}", **days)
    layout = {"xaxis": date_axis(), "yaxis": axis(LEVEL, fixedrange=True)}
    return Chart(traces, layout | {"showlegend": False}, lambda: _by_cluster(means, result, "date"))


def week(result: Clustering, means: pd.DataFrame, selected: int | None) -> Chart:
    named = means.rename(index=calendar.day_abbr.__getitem__)
    traces = _lines(result, named, selected, f"{ABOVE_MEAN} on %{{x}}", x=named.index.tolist())
    layout = {"showlegend": False, "xaxis": axis("Day of the week"), "yaxis": axis(LEVEL)}
    return Chart(traces, layout, lambda: _by_cluster(named, result, "weekday"))


def day(result: Clustering, shares: pd.DataFrame, selected: int | None) -> Chart:
    if not result.panel.members.has_times:
        return clusters.NOTHING
    hourly = shares.set_axis(shares.index / 60)
    # Each value is drawn as a short stroke, so that a cluster with a single time of day shows too.
    strokes = (
        hourly.index.to_numpy()[:, None] + np.diff(hourly.index).min() * np.array([0.25, 0.75])
    ).ravel()
    sentence = "%{y:.0%} of its regions' mean load at this time"
    traces = _lines(result, hourly.loc[hourly.index.repeat(2)], selected, sentence, x=strokes)
    layout = {"xaxis": hour_axis(6), "yaxis": axis("Load (of the region's mean)", tickformat=".0%")}
    return Chart(traces, layout | {"showlegend": False}, lambda: _by_cluster(hourly, result, "hour"))


def _lines(
    result: Clustering, table: pd.DataFrame, selected: int | None, sentence: str, **settings: Any
) -> list[dict[str, Any]]:
    return [
        line(None, table[label], clusters.colour(result, label, selected))
        | settings
        | hover(f"{title}<br>{sentence}")
        for label, title in enumerate(clusters.titles(result))
    ]


def _by_cluster(table: pd.DataFrame, result: Clustering, index: str) -> pd.DataFrame:
    """A table with a column per cluster, ready for download."""
    return table.rename(columns=lambda label: clusters.title(result, label)).rename_axis(index).reset_index()
