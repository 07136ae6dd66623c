"""Every series, and what was left out."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from core.arrays import is_among
from core.gcc import Clustering
from dashboard import theme
from dashboard.components.table import Column, Table
from dashboard.pages.gcc.figures import clusters
from dashboard.pages.gcc.remarks import listed


def series_table(result: Clustering, selected: int | None, scope: Mapping[str, str]) -> Table:
    """Every series, or those of the selected cluster."""
    members = result.panel.members
    titles = np.array([clusters.title(result, label) for label in range(result.count)])
    rows = pd.DataFrame(
        {
            "series": members.titles,
            "link": clusters.series_links(result, members.names, scope),
            "group": members.groups,
            "cluster": titles[result.labels],
            "colour": np.array(clusters.colours(result))[result.labels],
            "silhouette": result.series_silhouettes,
            "order": result.panel.orders,
        }
    )
    columns = [
        Column("series", "Series", link="link", width=150),
        Column("group", "Use" if result.noun == "building" else "Region", width=120, minor=True),
        Column("cluster", "Cluster", swatch="colour", width=170),
        Column("silhouette", "Fit (silhouette)", ".2f", minor=True),
        Column("order", "Memory (days)", "d", width=90, minor=True),
    ]
    order = np.argsort(result.labels, kind="stable")
    return Table(rows.iloc[order if selected is None else np.flatnonzero(result.labels == selected)], columns)


def adjustments(result: Clustering, places: Mapping[str, str], scope: Mapping[str, str]) -> Table:
    """The days and series that were left out, the copies, and what was filled in."""
    panel = result.panel
    found = panel.shortfall
    notes = []
    if found.dropped:
        notes.append(("All series", f"{found.dropped:,} of {found.days:,} days dropped: not all cover them."))
    notes += [(name, "Lacks days that the others have.") for name in found.responsible]
    for same in panel.copies:
        notes += [
            (one, f"Copies {listed([places[other] for other in same if other != one])}.") for one in same
        ]
    notes += [(name, f"Left out: it {reason}.") for name, reason in panel.left_out.items()]
    notes += [(name, f"{theme.count(n, 'value')} filled in short gaps.") for name, n in panel.filled.items()]
    rows = pd.DataFrame(notes or [("All series", "Nothing was left out or filled.")], columns=["id", "note"])
    links = pd.Series(clusters.series_links(result, rows["id"].to_numpy(), scope))
    rows["link"] = links.where(is_among(rows["id"], list(places)) & (result.noun == "building"))
    rows["name"] = [places.get(name, name) for name in rows["id"]]
    return Table(
        rows, [Column("name", "Name", link="link", width=120), Column("note", "What", width=140, wrap=True)]
    )
