"""The whole tree with its cut, and one cluster's own branch."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from dash import html
from dash.development.base_component import Component

from core.errors import InputError
from core.gcc import EUCLIDEAN, Clustering
from core.gcc.branches import Branches
from core.gcc.levels import Members
from dashboard import theme
from dashboard.components.buildings import opens_buildings
from dashboard.components.chart import Chart, Trace, axis, hover, leads_to, line, plain_all, steps
from dashboard.components.elements import swatch
from dashboard.components.view import address
from dashboard.pages.gcc.figures import clusters
from dashboard.pages.gcc.view import Leaves

MOST_NAMED_LEAVES = 50
MOST_IN_KEY = 20
STRIP = 0.055


def whole_tree(result: Clustering, leaves: Leaves, selected: int | None = None) -> Chart:
    tree = result.hierarchy.tree
    branches = Branches(tree)
    bounds = tree.runs(result.partition)
    labels = result.labels[tree.order]
    runs = zip(branches.roots(bounds), labels[bounds[:-1]].tolist(), strict=True)
    roots = {root: label for root, label in runs if label != result.alone}
    titles = clusters.titles(result)
    trunk = clusters.colour(result, result.alone, selected) if result.alone is not None else theme.MUTED
    traces = [_branch(branches.outline(branches.top, roots), trunk, hoverinfo="skip")]
    for root, label in roots.items():
        described = hover(f"{titles[label]}<br>joins at a distance of %{{y:.2f}}") | clusters.selects(label)
        traces.append(_branch(branches.outline(root), clusters.colour(result, label, selected), **described))
    members = result.panel.members[tree.order]
    strip = _strip(result, tree.order, leaves, selected) | clusters.selects_each(labels[None])
    wide = np.diff(bounds) > max(len(labels) / 25, 1)
    numbers = ((bounds[:-1] + bounds[1:] - 1) / 2)[wide], labels[bounds[:-1]][wide] + 1
    layout = _layout(result, members, 0, numbers, [(0, STRIP)])
    if not result.grouping:
        cut = tree.cut_height(result.count)
        cut_line = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": cut, "y1": cut}
        layout["shapes"] = [cut_line | {"line": {"color": theme.MUTED, "width": 1.5, "dash": "dash"}}]
    return Chart([*traces, strip], layout, lambda: _merges(result))


def own_tree(result: Clustering, label: int, scope: Mapping[str, str]) -> Chart:
    """One cluster's branch, over a strip for its members' places and one for their times."""
    if label == result.alone:
        raise InputError(
            "Those that move alone have no branch of their own", "Select a group, if there is one"
        )
    tree = result.hierarchy.tree
    branches = Branches(tree)
    positions = np.flatnonzero(result.labels[tree.order] == label)
    (root,) = branches.roots(np.array([positions[0], positions[-1] + 1]))
    columns = tree.order[positions]
    first = int(positions[0])
    members = result.panel.members[columns]
    outline = _branch(branches.outline(root), clusters.colour(result, label), **hover("Joins at %{y:.2f}"))
    link = _opens(result, members, scope)
    kinds: list[Leaves] = ["time", "group"] if result.panel.members.has_times else ["group"]
    strips = [
        _strip(result, columns, kind) | link | {"x0": first, "yaxis": f"y{row + 2}"}
        for row, kind in enumerate(kinds)
    ]
    rows = [(row * (STRIP + 0.008), row * (STRIP + 0.008) + STRIP) for row in range(len(kinds))]
    layout = _layout(result, members, first, (np.empty(0), np.empty(0)), rows) | {"uirevision": label}
    return Chart([outline, *strips], layout, lambda: result.assignments().iloc[columns])


def key(members: Members, *kinds: Leaves, shown: np.ndarray | slice = slice(None)) -> list[Component]:
    """What the colours of the `shown` leaves mean. Clusters have a key of their own."""
    entries: list[Component] = []
    if "group" in kinds:
        groups, numbers = np.unique(members.groups, return_inverse=True)
        present = np.unique(numbers[shown])[:MOST_IN_KEY]
        entries += [html.Span([swatch(theme.category(number)), str(groups[number])]) for number in present]
    if "time" in kinds and members.has_times:
        stops = theme.TIME_OF_DAY[:-1]
        entries += [html.Span([swatch(shade), theme.clock(24 * share)]) for share, shade in stops]
    return entries


def _branch(points: np.ndarray, colour: str, **settings: Any) -> Trace:
    trace = line(points[:, 0], points[:, 1], colour, width=1.25, **settings)
    trace["line"] |= {"shape": "hv", "simplify": False}  # simplifying would cut off what the line retraces
    return trace


def _strip(result: Clustering, columns: np.ndarray, leaves: Leaves, selected: int | None = None) -> Trace:
    members = result.panel.members
    values: np.ndarray
    if leaves == "time":
        values = members.minutes / 60
        scale = {"colorscale": theme.TIME_OF_DAY, "zmin": 0, "zmax": 24, "showscale": False}
    elif leaves == "group":
        groups, values = np.unique(members.groups, return_inverse=True)
        scale = steps([theme.category(index) for index in range(len(groups))])
    else:
        values = result.labels
        scale = steps(clusters.colours(result, selected))
    names = [plain_all(members.titles[columns])]
    heatmap = {"type": "heatmap", "z": values[None, columns], "text": names, "yaxis": "y2"}
    return heatmap | scale | hover("%{text}")


def _opens(result: Clustering, members: Members, scope: Mapping[str, str]) -> Trace:
    if result.noun == "building":
        return opens_buildings(buildings=members.places[None], **scope)
    return leads_to(address(tab="stationarity", series=""), members.names[None])


def _layout(
    result: Clustering,
    members: Members,
    first: int,
    ticks: tuple[np.ndarray, np.ndarray],
    strips: list[tuple[float, float]],
) -> dict[str, Any]:
    """Few leaves are named; many show `ticks` instead."""
    named = len(members) <= MOST_NAMED_LEAVES
    names = np.array([theme.shortened(title) for title in members.titles.tolist()] if named else [])
    at, texts = (first + np.arange(len(members)), names) if named else ticks
    leaves: dict[str, Any] = {"tickvals": at.tolist(), "ticktext": plain_all(texts), "anchor": "y2"}
    leaves["tickangle"] = None if named else 0
    span = [first - 0.5, first + len(members) - 0.5]
    distance = "Euclidean distance" if result.lag is EUCLIDEAN else "Distance (1 − GCC)"
    layout = {
        "showlegend": False,
        "margin": {"l": 56, "r": 4, "t": 6, "b": 44},
        "xaxis": axis(f"{len(members):,} series", range=span, showline=False, zeroline=False, **leaves),
        "yaxis": axis(distance, domain=[strips[-1][1] + 0.008, 1], rangemode="nonnegative", fixedrange=True),
    }
    hidden = {"visible": False, "fixedrange": True}
    return layout | {f"yaxis{row + 2}": hidden | {"domain": domain} for row, domain in enumerate(strips)}


def _merges(result: Clustering) -> pd.DataFrame:
    tree = result.hierarchy.tree
    merges = [f"merge {number + 1}" for number in range(len(tree.heights))]
    left, right = np.array([*result.panel.members.titles, *merges])[tree.children.T]
    return pd.DataFrame({"node": merges, "left": left, "right": right, "distance": tree.heights})
