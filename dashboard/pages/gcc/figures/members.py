"""Who is in each cluster."""

from typing import Any

import numpy as np
import pandas as pd

from core.errors import InputError
from core.gcc import Clustering
from core.meters import UNKNOWN
from dashboard import theme
from dashboard.components.chart import Chart, Trace, axis, hour_axis, hover, plain_all, steps
from dashboard.pages.gcc.figures import clusters

MOST_BARS = 24


def overview(result: Clustering, selected: int | None) -> Chart:
    """The grid with its make-up by region and by time as margins; daily series have only the first of those.

    Stacked bars are drawn as heatmaps of sorted labels, so that 60 clusters cost no more than 2.
    """
    scale = steps(clusters.colours(result, selected))
    members = result.panel.members
    if (members.groups == UNKNOWN).all():
        raise InputError("No building's use is known yet", "An editor can give them under Data, Buildings")
    numbers = result.assignments().assign(
        name=members.titles, group=members.groups, hour=members.minutes / 60
    )
    if not members.has_times:
        layout = {"xaxis": axis(f"Number of {result.noun}s"), "yaxis": _names_axis()}
        return Chart([_by_group(result) | scale], layout, numbers)
    layout = {
        "xaxis": hour_axis(showline=False, domain=[0, 0.74], anchor="y2"),
        "yaxis": _names_axis(domain=[0.24, 1]),
        "xaxis2": axis("Series", domain=[0.77, 1], anchor="y", showline=False),
        "yaxis2": axis("Series", domain=[0, 0.2], showgrid=False),
    }
    return Chart(
        [trace | scale for trace in (_grid(result), _by_region(result), _by_time(result))], layout, numbers
    )


def grid(result: Clustering) -> Chart:
    """Region × time of day, coloured by cluster."""
    if not result.panel.members.has_times:
        return clusters.NOTHING
    layout = {"xaxis": hour_axis(6, showline=False), "yaxis": _names_axis()}
    return Chart([_grid(result) | steps(clusters.colours(result))], layout, result.assignments)


def _cells(result: Clustering) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Return the regions, the hours at which the slots start and end, and the labels (regions, slots)."""
    regions, rows = np.unique(result.panel.members.places, return_inverse=True)
    minutes, columns = np.unique(result.panel.members.minutes, return_inverse=True)
    labels = np.full((len(regions), len(minutes)), np.nan)
    labels[rows, columns] = result.labels
    return plain_all(regions), np.append(minutes, minutes[-1] + np.diff(minutes).min()) / 60, labels


def _grid(result: Clustering) -> Trace:
    regions, hours, labels = _cells(result)
    times = [[theme.clock(hour) for hour in hours[:-1]]] * len(regions)
    cells = {"x": hours, "y": regions, "text": times, "ygap": _gap(regions)}
    return _heatmap(labels, "%{y} at %{text} is in cluster %{customdata}") | cells


def _by_region(result: Clustering) -> Trace:
    regions, _, labels = _cells(result)
    return _bars(regions, np.sort(labels)) | {"xaxis": "x2"}


def _by_time(result: Clustering) -> Trace:
    _, hours, labels = _cells(result)
    stacks = _heatmap(np.sort(labels, axis=0), "Cluster %{customdata}'s part of this time of day")
    return stacks | {"x": hours, "y0": 0.5, "yaxis": "y2"}


def _by_group(result: Clustering) -> Trace:
    groups = pd.Series(result.panel.members.groups)
    sizes = groups.value_counts().head(MOST_BARS)
    stacks = np.full((len(sizes), sizes.max()), np.nan)
    for row, (group, size) in enumerate(sizes.items()):
        stacks[row, :size] = np.sort(result.labels[groups == group])
    titles = np.array(clusters.titles(result))[np.nan_to_num(stacks).astype(int)]
    return _bars(plain_all(sizes.index), stacks) | {"ygap": 8, "text": titles} | hover("%{y}: %{text}")


def _bars(names: list[str], stacks: np.ndarray) -> Trace:
    return _heatmap(stacks, "Cluster %{customdata}'s part of %{y}") | {
        "x0": 0.5,
        "y": names,
        "ygap": _gap(names),
    }


def _gap(rows: list[str]) -> int:
    """Thin rows have no room for one, and are far quicker to draw without."""
    return 2 if len(rows) <= MOST_BARS else 0


def _heatmap(labels: np.ndarray, sentence: str) -> Trace:
    cells = {"type": "heatmap", "z": labels, "customdata": labels + 1, "hoverongaps": False}
    return cells | hover(sentence) | clusters.selects_each(np.nan_to_num(labels).astype(int))


def _names_axis(**settings: Any) -> dict[str, Any]:
    return {"type": "category", "autorange": "reversed", "showgrid": False, "ticksuffix": " ", **settings}
