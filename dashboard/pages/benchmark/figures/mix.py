"""Who follows each shape, and when."""

import numpy as np
import pandas as pd

from core import meters, shapes
from core.errors import InputError
from dashboard import theme
from dashboard.components.chart import Chart, axis, hover, plain
from dashboard.pages.benchmark import fields
from dashboard.theme import Units

WEEKS = np.datetime64("2001-01-01") + 7 * np.arange(52)  # any year would do: only months are shown
SHARE = {"tickformat": ".0%", "range": [0, 1], "fixedrange": True}


def composition(clustering: shapes.Clustering, field: str, units: Units) -> Chart:
    counts = shapes.composition(clustering, field, fields.scale(field, units))
    if list(counts.columns[counts.any()]) == [meters.UNKNOWN]:
        raise InputError(
            f"“{fields.FIELDS[field]}” is not known for any building",
            "Choose something else under “By”, or fill it in under Data, Buildings",
        )
    totals = counts.to_numpy().sum(axis=1)
    groups = [f"{name} ({total:,})" for name, total in zip(counts.index, totals, strict=True)]
    sentence = hover("%{fullData.name}: %{customdata:,} buildings, %{x:.0%} of this group")
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "y": groups,
            "x": column / totals,
            "customdata": column,
            **sentence,
        }
        | {"name": plain(kind), "marker": {"color": colour}}
        for kind, column, colour in zip(
            counts, counts.to_numpy().T, fields.colours(field, list(counts)), strict=True
        )
    ]
    layout = {
        "barmode": "stack",
        "xaxis": axis("Share of the group's buildings", **SHARE),
        "yaxis": {"autorange": "reversed", "fixedrange": True},
        "showlegend": True,
        "legend": {"title": {"text": fields.title(field, units)}},
    }
    return Chart(traces, layout, lambda: counts.rename_axis("Dominant shape").reset_index())


def by_day_type(clustering: shapes.Clustering) -> Chart:
    present = clustering.by_day_type.any(axis=1)
    kinds = np.array(meters.DAY_TYPES)[present]
    days = clustering.by_day_type[present]
    traces = [
        {"type": "bar", "x": kinds, "y": column, "marker": {"color": theme.category(cluster.colour)}}
        | {"name": cluster.name}
        | hover(f"%{{x}}s: %{{y:.0%}} follow “{cluster.name}”")
        for cluster, column in zip(clustering.clusters, _shares(days).T, strict=True)
    ]
    layout = {"barmode": "stack", "yaxis": axis("Share of days", **SHARE), "showlegend": False}
    return Chart(traces, layout, lambda: _numbers(clustering, "Day type", kinds, days))


def through_the_year(clustering: shapes.Clustering) -> Chart:
    """Each shape is one filled outline, not 52 bars: far quicker to draw."""
    shares = _shares(clustering.by_week)
    traces = [
        {"x": WEEKS, "y": column.round(4), "name": cluster.name, "stackgroup": "all", "mode": "lines"}
        | {"line": {"width": 0, "shape": "hvh"}, "fillcolor": theme.category(cluster.colour)}
        | hover("“%{fullData.name}” holds %{y:.0%} of days in the week of %{x|%-d %B}")
        for cluster, column in zip(clustering.clusters, shares.T, strict=True)
    ]
    layout = {
        "xaxis": {"tickformat": "%b", "dtick": "M1", "ticklabelmode": "period", "fixedrange": True},
        "yaxis": axis("Share of days", **SHARE),
        "hoverdistance": -1,
    }
    return Chart(traces, layout, lambda: _numbers(clustering, "Week", np.arange(1, 53), clustering.by_week))


def _shares(days: np.ndarray) -> np.ndarray:
    return days / np.maximum(days.sum(axis=1, keepdims=True), 1)


def _numbers(
    clustering: shapes.Clustering, title: str, periods: np.ndarray, days: np.ndarray
) -> pd.DataFrame:
    columns = [f"{name} (days)" for name in clustering.names]
    return pd.DataFrame(days, pd.Index(periods, name=title), columns).reset_index()
