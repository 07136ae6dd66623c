"""The map of regions, coloured by their clusters at one time of day."""

import textwrap
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from core.gcc import Clustering
from core.regions import Outline, RegionMap
from dashboard import theme
from dashboard.components.chart import Chart, Trace, hover, line, plain, plain_all
from dashboard.pages.gcc.figures import clusters

MOST_NAMED = 20
MOST_IN_HOVER = 6


@dataclass(frozen=True)
class Standing:
    """A region's cluster at the chosen time, and its count of series in each cluster."""

    now: int
    counts: np.ndarray

    def other(self, selected: int | None) -> int | None:
        """The cluster to stripe it with: the selected one, or else where it spends most other hours."""
        others = [label for label in np.flatnonzero(self.counts).tolist() if label != self.now]
        return selected if selected in others else max(others, key=self.counts.__getitem__, default=None)


def region_map(result: Clustering, outlines: RegionMap, hour: float, selected: int | None) -> Chart:
    standings = _standings(result, hour)
    alike: dict[tuple[int, int | None], list[Outline]] = defaultdict(list)
    drawn = []
    without_data = []
    for outline in outlines.outlines:
        if standing := standings.get(outline.region or ""):
            alike[standing.now, standing.other(selected)].append(outline)
            drawn.append(outline)
        else:
            without_data.append(outline)
    titles = clusters.titles(result)
    traces = [_area(without_data, theme.faded(theme.MUTED, 0.15), hoverinfo="skip")] if without_data else []
    for (now, other), members in sorted(alike.items(), key=lambda item: item[0][0]):
        colour = clusters.colour(result, now, selected)
        settings = {"hoveron": "fills", "hoverinfo": "text", "text": titles[now], **clusters.selects(now)}
        if other is not None:
            settings["fillpattern"] = _stripes(colour, clusters.colour(result, other, selected))
        traces.append(_area(members, colour, **settings))
    traces.append(_labels(drawn, standings, titles))
    numbers = [(name, theme.clock(hour), standing.now + 1) for name, standing in standings.items()]
    shown_time = theme.clock(hour) if result.panel.members.has_times else ""
    return Chart(
        traces,
        _layout(outlines, shown_time),
        lambda: pd.DataFrame(numbers, columns=["region", "time", "cluster"]),
    )


def _standings(result: Clustering, hour: float) -> dict[str, Standing]:
    members = result.panel.members
    standings = {}
    for region in dict.fromkeys(members.places.tolist()):
        own = members.places == region
        nearest = np.abs(members.minutes[own] - 60 * hour).argmin()
        standings[region] = Standing(int(result.labels[own][nearest]), np.bincount(result.labels[own]))
    return standings


def _area(outlines: list[Outline], colour: str, **settings: Any) -> Trace:
    x, y = np.vstack([outline.points for outline in outlines]).T
    return line(x, y, theme.LIGHT.card, width=1, fill="toself", fillcolor=colour, **settings)


def _stripes(background: str, stripe: str) -> dict[str, Any]:
    return {
        "shape": "/",
        "size": 9,
        "solidity": 0.15,
        "bgcolor": background,
        "fgcolor": stripe,
        "fgopacity": 1,
    }


def _labels(outlines: list[Outline], standings: dict[str, Standing], titles: list[str]) -> Trace:
    regions = [str(outline.region) for outline in outlines]
    now = np.array([standings[region].now for region in regions], dtype=int)
    names = ["<br>".join(plain_all(textwrap.wrap(region, 11, break_long_words=False))) for region in regions]
    return {
        "type": "scatter",
        "mode": "text",
        "x": [outline.label[0] for outline in outlines],
        "y": [outline.label[1] for outline in outlines],
        "text": names if len(regions) <= MOST_NAMED else [""] * len(regions),
        "textfont": {"size": 10, "color": theme.LIGHT.text, "shadow": "auto", "weight": 550},
        "customdata": [_shares(region, standings[region], titles) for region in regions],
        **hover("%{customdata}"),
        **clusters.selects_each(now),
    }


def _shares(region: str, standing: Standing, titles: list[str]) -> str:
    shares = standing.counts / standing.counts.sum()
    largest = np.argsort(-shares, kind="stable")[: min(np.count_nonzero(shares), MOST_IN_HOVER)]
    lines = [f"{theme.percent(shares[label])} of the day in {titles[label]}" for label in largest]
    return "<br>".join([f"<b>{plain(region)}</b>", *lines])


def _layout(outlines: RegionMap, time: str) -> dict[str, Any]:
    points = np.vstack([outline.points for outline in outlines.outlines])
    x_range, y_range = np.transpose([np.nanmin(points, axis=0), np.nanmax(points, axis=0)]).tolist()
    corner = {"xref": "paper", "yref": "paper", "x": 0, "xanchor": "left"}
    return {
        "showlegend": False,
        "dragmode": "pan",
        "margin": {"l": 0, "r": 0, "t": 0, "b": 14},
        "xaxis": {"visible": False, "range": x_range, "constrain": "domain"},
        "yaxis": {"visible": False, "range": y_range, "scaleanchor": "x", "constrain": "domain"},
        "annotations": [
            corner | {"y": 1, "text": f"<b>{time}</b>", "font": {"size": 20}},
            corner
            | {"y": 0, "yanchor": "top", "text": plain(outlines.attribution) or " ", "font": {"size": 10}},
        ],
    }
