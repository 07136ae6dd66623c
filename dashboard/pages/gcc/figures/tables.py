"""Every series, and what was left out."""

import numpy as np
import pandas as pd

from core.gcc import Clustering, Panel
from dashboard import theme
from dashboard.components.buildings import building_link
from dashboard.components.table import Column, Table
from dashboard.components.view import address
from dashboard.pages.gcc.figures import clusters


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
        Column("cluster", "Cluster", swatch="colour", width=260),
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
        return building_link(dataset, name)
    return address(tab="stationarity", series=name)
