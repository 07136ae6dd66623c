"""Who is in each cluster."""

from typing import Any

import numpy as np
import pandas as pd

from core.gcc import Clustering, Panel
from core.gcc.describe import make_up
from dashboard import theme
from dashboard.components.chart import Chart, axis, hour_axis, hover, line, steps
from dashboard.components.table import Column, Table
from dashboard.components.view import address
from dashboard.pages.gcc.figures import clusters

MOST_BARS = 24


def grid(result: Clustering, selected: int | None = None) -> Chart:
    """Region × time of day, coloured by cluster."""
    members = result.panel.members
    if not members.has_times:
        return clusters.NOTHING
    regions, rows = np.unique(members.places, return_inverse=True)
    minutes, columns = np.unique(members.minutes, return_inverse=True)
    labels = np.full((len(regions), len(minutes)), np.nan)
    labels[rows, columns] = result.labels
    times = [theme.clock(minute / 60) for minute in minutes]
    step = np.diff(minutes).min() / 60
    heatmap = {
        "type": "heatmap",
        "x": (minutes / 60 + step / 2).tolist(),
        "y": clusters.plain_all(regions),
        "z": labels,
        "text": [times] * len(regions),
        "customdata": labels + 1,
        "ygap": 2,
        "hoverongaps": False,
        **steps(clusters.colours(result, selected)),
        **hover("%{y} at %{text} is in cluster %{customdata}"),
        **clusters.selects_each(np.nan_to_num(labels).astype(int)),
    }
    layout = {"xaxis": hour_axis(showline=False), "yaxis": _names_axis()}
    table = pd.DataFrame(labels + 1, pd.Index(regions, name="region"), times, dtype="Int64")
    return Chart([heatmap], layout, table.reset_index)


def by_group(result: Clustering) -> Chart:
    """Each region's, or each building use's, series by cluster."""
    counts = make_up(result.panel.members.groups, result.labels)
    shown = counts.loc[counts.sum(axis=1).nlargest(MOST_BARS).index]
    names, traces = np.array(clusters.plain_all(shown.index)), []
    for label, title in enumerate(clusters.titles(result)):
        present = shown[label].to_numpy() > 0
        bars = {"type": "bar", "orientation": "h", "x": shown[label][present], "y": names[present]}
        described = hover(f"%{{x}} series of %{{y}} are in {title}") | clusters.selects(label)
        traces.append(bars | {"marker": {"color": clusters.colour(label)}} | described)
    layout = {
        "barmode": "stack",
        "showlegend": False,
        "xaxis": axis("Series"),
        "yaxis": _names_axis(categoryorder="array", categoryarray=names.tolist()),
    }
    return Chart(traces, layout, lambda: by_cluster(counts, result, result.noun))


def by_time(result: Clustering) -> Chart:
    if not result.panel.members.has_times:
        return clusters.NOTHING
    counts = make_up(result.panel.members.minutes, result.labels).sort_index()
    hours = counts.index.to_numpy() / 60
    traces = [
        line(hours, counts[label], clusters.colour(label), width=0, stackgroup="all")
        | {"fillcolor": clusters.colour(label)}
        | hover(f"%{{y}} series at this time are in {title}")
        for label, title in enumerate(clusters.titles(result))
    ]
    layout = {"showlegend": False, "xaxis": hour_axis(), "yaxis": axis("Series")}
    return Chart(traces, layout, lambda: by_cluster(counts.set_axis(hours), result, "hour"))


def by_cluster(table: pd.DataFrame, result: Clustering, index: str) -> pd.DataFrame:
    """A table with a column per cluster, ready for download."""
    return table.rename(columns=lambda label: clusters.title(result, label)).rename_axis(index).reset_index()


def series_table(result: Clustering) -> Table:
    members, labels = result.panel.members, result.labels.tolist()
    rows = pd.DataFrame(
        {
            "series": members.names,
            "link": [_link(result.dataset.name, result.noun, name) for name in members.names.tolist()],
            "group": members.groups,
            "cluster": np.array([clusters.title(result, label) for label in range(result.count)])[labels],
            "colour": np.array(clusters.colours(result))[labels],
            "silhouette": result.series_silhouettes,
            "order": result.panel.orders,
        }
    )
    columns = [
        Column("series", "Series", link="link", width=170),
        Column("group", "Use" if result.noun == "building" else "Region", width=120),
        Column("cluster", "Cluster", swatch="colour", width=180),
        Column("silhouette", "Fit (silhouette)", ".2f"),
        Column("order", "Memory (days)", "d", width=90),
    ]
    return Table(rows.iloc[np.argsort(labels, kind="stable")], columns)


def adjustments(panel: Panel, dataset: str, noun: str) -> Table:
    """What was left out, and what was filled in."""
    notes = [(name, f"Left out: it {reason}.") for name, reason in panel.left_out.items()]
    notes += [(name, f"{theme.count(n, 'value')} filled in short gaps.") for name, n in panel.filled.items()]
    rows = pd.DataFrame(
        notes or [("All series", "Nothing was left out or filled.")], columns=["name", "note"]
    )
    rows["link"] = [
        _link(dataset, noun, name) if notes and noun == "building" else None for name in rows["name"]
    ]
    return Table(
        rows, [Column("name", "Name", link="link", width=120), Column("note", "What", width=140, wrap=True)]
    )


def _link(dataset: str, noun: str, name: str) -> str:
    if noun == "building":
        return address("building", dataset=dataset, id=name)
    return address(tab="stationarity", series=name)


def _names_axis(**settings: Any) -> dict[str, Any]:
    return {"type": "category", "autorange": "reversed", "showgrid": False, "ticksuffix": " ", **settings}
