"""The groups that are closer than chance: who is in each, and their curves overlaid."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from dash import html
from dash.development.base_component import Component

from core.errors import InputError
from core.gcc import Clustering
from core.gcc.describe import curves
from dashboard import theme
from dashboard.components.chart import DAY_MS, Chart, axis, date_axis, hover, line, plain
from dashboard.components.elements import attributes, swatch
from dashboard.components.view import address
from dashboard.pages.gcc.figures import clusters

MOST_DRAWN = 8
MOST_NAMED = 12
DAYS_IN_VIEW = 91
STRENGTHS = {0.7: "Very close", 0.4: "Close", -1: "Loose"}


def listing(result: Clustering, selected: int | None, scope: Mapping[str, str]) -> list[Component]:
    """An entry for each group, then one for each set of copies."""
    if not result.grouping:
        return []
    entries: list[Component] = []
    for label, group in enumerate(result.grouping.branches):
        strength = next(word for least, word in STRENGTHS.items() if round(group.correlation, 2) >= least)
        kind = strength if label < len(result.grouping.groups) else "Copies of one meter"
        heading = html.A(
            [swatch(clusters.colour(result, label)), f"#{label + 1} · {kind}"],
            href=address(focus=label + 1),
            className="gcc-group-name",
        )
        facts = f"{theme.count(len(group.columns), result.unit)}, r = {theme.number(group.correlation, 2)}"
        entries.append(
            html.Li(
                [heading, html.Small(facts), html.P(_members(result, group.columns, group.delays, scope))],
                **attributes(aria_current=str(label == shown_label(result, selected)).lower()),
            )
        )
    return entries or [html.Li("No two are closer than chance: each moves alone.")]


def _members(
    result: Clustering, columns: np.ndarray, delays: np.ndarray, scope: Mapping[str, str]
) -> list[Component | str]:
    members = result.panel.members[columns[:MOST_NAMED]]
    links = clusters.series_links(result, members.names, scope)
    parts: list[Component | str] = []
    for title, link, delay in zip(members.titles.tolist(), links, delays.tolist(), strict=False):
        parts += [", ", html.A(title, href=link), *[f" ({theme.count(delay, 'day')} later)"] * bool(delay)]
    if more := len(columns) - len(members):
        label = result.labels[columns[0]]
        parts += [" and ", html.A(f"{more:,} more", href=address(tab="data", focus=label + 1))]
    return parts[1:]


def shown_label(result: Clustering, selected: int | None) -> int:
    """The selected group, or else the closest."""
    return 0 if selected is None or selected == result.alone else selected


def overlay(result: Clustering, selected: int | None) -> Chart:
    """Daily use above, own movement below, on one time axis."""
    if not result.grouping:
        return clusters.NOTHING
    if not result.grouping.branches:
        raise InputError("There is no group to draw", "More days of readings would show weaker links")
    label = shown_label(result, selected)
    columns = result.grouping.branches[label].columns
    use, own = curves(result.panel, columns)
    days: dict[str, Any] = {"x0": str(result.panel.dates[0]), "dx": DAY_MS}
    traces = []
    for place, title in enumerate(use.columns[:MOST_DRAWN]):
        name = plain(title)
        alike = days | {"name": plain(theme.shortened(title, 26)), "legendgroup": str(place)}
        traces += [
            line(None, use.iloc[:, place], theme.category(place), 1.5, **alike)
            | hover(f"{name} used %{{y:.0%}} of its mean on %{{x|%a %-d %b %Y}}"),
            line(None, own.iloc[:, place], theme.category(place), 1.5, yaxis="y2", showlegend=False, **alike)
            | hover(f"{name} was %{{y:+.1f}} from the expected on %{{x|%a %-d %b %Y}}"),
        ]
    window = _latest_active(own.iloc[:, :MOST_DRAWN])
    highest = float(use.iloc[window, :MOST_DRAWN].to_numpy().max())
    layout = {
        "showlegend": True,
        "uirevision": " ".join(use.columns),
        "xaxis": date_axis(range=[str(day) for day in result.panel.dates[window][[0, -1]]], anchor="y2"),
        "yaxis": axis(
            "Daily use (of its mean)", domain=[0.53, 1], tickformat=".0%", range=[0, 1.05 * highest]
        ),
        "yaxis2": axis("Own movement (z)", domain=[0, 0.47], fixedrange=True),
    }
    numbers = use.add_suffix(": share of its mean").join(own.add_suffix(": own movement"))
    return Chart(traces, layout, numbers.rename_axis("date").reset_index)


def _latest_active(own: pd.DataFrame) -> slice:
    """The latest quarter in which the meters mostly ran: a boiler's summer shows nothing."""
    days = min(DAYS_IN_VIEW, len(own))
    running = (own.diff() != 0).mean(axis=1).rolling(days).mean().to_numpy()[days - 1 :]
    first = int(np.flatnonzero(running >= 0.9 * running.max())[-1])
    return slice(first, first + days)
