"""A row per building: the heatmap with its strips, and the table."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd
from dash import html
from dash.development.base_component import Component

from core import meters, shapes
from dashboard import theme
from dashboard.components.buildings import building_links, opens_buildings
from dashboard.components.chart import Chart, Trace, axis, hover, line, plain, steps, thinned_along
from dashboard.components.elements import legend
from dashboard.components.table import Column, Part, Table
from dashboard.pages.benchmark import fields
from dashboard.theme import Units

STRIPS = ("industry", "use", "climate", "area_m2", "eui")
COLUMNS = 50  # each stands for 2% of a building's days
STRIP_WIDTH = 5.5  # in points of the share axis
MOST_ROWS = 800
THINNEST = 0.035  # of the rows: a thinner group has no room for its label
MOST_NAMED = 24  # buildings; beyond it the rows are labelled by group


def heatmap(
    clustering: shapes.Clustering,
    by_runner_up: bool,
    scope: Mapping[str, str],
    units: Units,
    zoom: Sequence[int] = (),
) -> Chart:
    everyone = shapes.heatmap_order(clustering, by_runner_up)
    shown = _shown(len(everyone), zoom)
    order = everyone[shown]
    strips = _strips(clustering, units)
    rows = clustering.buildings.iloc[order]
    shares = {
        "type": "heatmap",
        "z": _cells(clustering.shares[order], rows),
        "x0": 50 / COLUMNS,
        "dx": 100 / COLUMNS,
        "hoverinfo": "skip",
        **steps([theme.category(cluster.colour) for cluster in clustering.clusters]),
    }
    centres = [104.5 + STRIP_WIDTH * place for place in range(len(strips))]
    right = centres[-1] + STRIP_WIDTH / 2 if strips else 100
    # One unseen line carries the hover and the link, once per row and without a further image.
    sentences = _sentences(rows, clustering.shares[order].max(axis=1), units)
    unseen = line(np.full(len(rows), 50), np.arange(len(everyone))[shown], theme.CLEAR, 0)
    about = {"text": sentences, **hover("%{text}")}
    link = opens_buildings(buildings=rows.index, **scope)
    sizes = Counter(clustering.buildings["shape"].to_numpy()[everyone])
    labels = [
        {"text": fields.FIELDS[field], "x": x, "y": 0, "yref": "paper", "yanchor": "top", "textangle": -90}
        for field, x in zip(strips, centres, strict=True)
    ]
    layout = {
        "xaxis": axis(
            "Share of the building's days",
            range=[0, right],
            tickvals=[0, 25, 50, 75],
            ticktext=["0%", "25%", "50%", "75%"],
            fixedrange=True,
            showline=False,
            automargin=False,
        ),
        "yaxis": {
            "range": [shown.stop - 0.5, shown.start - 0.5],
            "showgrid": False,
            "zeroline": False,
            **(_names(rows) if len(everyone) <= MOST_NAMED else _group_labels(sizes)),
        },
        "annotations": labels,
        "shapes": _dividers(sizes, right),
        "hoverdistance": -1,
        "showlegend": False,
        "margin": {"r": 2, "t": 8, "b": 66},
    }
    traces = [shares, *([_strip_trace(strips, order)] if strips else [])]
    placed = {"y0": shown.start + (shown.step - 1) / 2, "dy": shown.step}
    return Chart(
        [*(trace | placed for trace in traces), unseen | about | link],
        layout | (thinned_along("yaxis") if len(everyone) > MOST_ROWS else {}),
        lambda: table(clustering, scope, units, everyone).table(),
    )


def _shown(count: int, zoom: Sequence[int]) -> slice:
    """Of more rows than any screen has pixels for, an even sample of those in view."""
    zoomed = len(zoom) == 2 and count > MOST_ROWS
    first, last = np.clip(sorted(zoom), 0, count - 1).tolist() if zoomed else (0, count - 1)
    return slice(first, last + 1, (last - first) // MOST_ROWS + 1)


def _cells(shares: np.ndarray, rows: pd.DataFrame) -> np.ndarray:
    """Each row's clusters from left to right: the dominant one, the runner-up, then the rest by share."""
    ranked = np.argsort(
        -shares - (np.arange(shares.shape[1]) == rows[["dominant"]].to_numpy()), kind="stable"
    )
    ends = np.take_along_axis(shares, ranked, axis=1).cumsum(axis=1)[:, :-1]
    middles = (np.arange(COLUMNS) + 0.5) / COLUMNS
    return np.take_along_axis(ranked, (middles[:, None] > ends[:, None]).sum(axis=2), axis=1).astype(np.uint8)


def _strips(clustering: shapes.Clustering, units: Units) -> dict[str, pd.Series]:
    """The fields that anything is known of."""
    found = {field: shapes.categories(clustering, field, fields.scale(field, units)) for field in STRIPS}
    return {field: kinds for field, kinds in found.items() if list(kinds.cat.categories) != [meters.UNKNOWN]}


def _strip_trace(strips: dict[str, pd.Series], order: np.ndarray) -> Trace:
    palette: list[str] = []
    columns = []
    for field, kinds in strips.items():
        columns.append(kinds.cat.codes.to_numpy(np.uint8)[order] + len(palette))
        palette += fields.colours(field, list(kinds.cat.categories))
    place = {"x0": 104.5, "dx": STRIP_WIDTH}
    return {"type": "heatmap", "z": np.column_stack(columns), "hoverinfo": "skip", **place, **steps(palette)}


def _sentences(rows: pd.DataFrame, largest: np.ndarray, units: Units) -> list[str]:
    def sentence(
        name: str, shape: str, share: float, swing: float, area: float, eui: float, *kinds: str
    ) -> str:
        follows = (
            "is nearly flat"
            if swing < shapes.NEARLY_FLAT
            else "has no dominant shape"
            if shape == shapes.NO_DOMINANT_NAME
            else f"is “{shape}” on {share:.0%} of days"
        )
        facts = [*kinds, units.area.text(area), units.eui.text(eui)]
        known = " · ".join(fact for fact in facts if fact not in (meters.UNKNOWN, theme.NO_VALUE))
        return f"<b>{plain(name)}</b> {follows}<br>{plain(known)}"

    name, shape, *facts = (
        rows[column].tolist() for column in ("name", "shape", "swing", "area_m2", "eui", *STRIPS[:3])
    )
    return list(map(sentence, name, shape, largest.tolist(), *facts))


def _dividers(sizes: Counter[str], right: float) -> list[dict[str, Any]]:
    """A line between one group of rows and the next."""
    path = "".join(f"M0,{end - 0.5}H{right}" for end in list(accumulate(sizes.values()))[:-1])
    return [{"type": "path", "path": path, "line": {"color": theme.LIGHT.card, "width": 1.5}}] if path else []


def _names(rows: pd.DataFrame) -> dict[str, Any]:
    return {
        "tickvals": list(range(len(rows))),
        "ticktext": [plain(theme.shortened(name)) for name in rows["name"]],
    }


def _group_labels(sizes: Counter[str]) -> dict[str, Any]:
    ends = accumulate(sizes.values())
    labels = {
        end - size / 2 - 0.5: f"{name} ({size:,})"
        for (name, size), end in zip(sizes.items(), ends, strict=True)
        if size >= THINNEST * sizes.total()
    }
    return {"tickvals": list(labels), "ticktext": list(labels.values()), "automargin": False}


def key(clustering: shapes.Clustering, units: Units) -> list[Component]:
    parts: list[Component] = []
    for field, kinds in _strips(clustering, units).items():
        names = list(kinds.cat.categories)
        parts += [
            html.B(fields.title(field, units)),
            legend(dict(zip(names, fields.colours(field, names), strict=True))),
        ]
    return parts or [html.Span("Add a buildings table on the Data page to see use, area and intensity here.")]


def table(
    clustering: shapes.Clustering, scope: Mapping[str, str], units: Units, order: np.ndarray | None = None
) -> Table:
    """Without an `order`, the most intensive building comes first."""
    found = clustering.buildings
    colours = np.array([*(theme.category(cluster.colour) for cluster in clustering.clusters), theme.MUTED])
    rows = found.assign(
        link=building_links(buildings=found.index, **scope),
        colour=colours[found["dominant"]],
        area=units.area(found["area_m2"]),
        eui=units.eui(found["eui"]),
        basis=found["extrapolated"]
        .map({True: "Extrapolated", False: "Full year"})
        .where(found["eui"].notna()),
        largest=clustering.shares.max(axis=1).round(4),
        **{f"share{place}": column.round(4) for place, column in enumerate(clustering.shares.T)},
    )
    parts = [Part(f"share{place}", name, str(colours[place])) for place, name in enumerate(clustering.names)]
    columns = [
        Column("name", "Building", link="link", width=160),
        Column("use", "Use", width=110),
        Column("area", fields.title("area_m2", units), ",.0f", width=90, minor=True),
        Column("eui", fields.title("eui", units), ",.0f", width=98),
        Column("basis", "EUI from", minor=True),
        Column("days", "Days", ",", width=70, minor=True),
        Column("shape", "Dominant shape", swatch="colour", width=160),
        Column("swing", "Daily swing", ".0%", width=80, minor=True),
        Column("entropy", "Variety (bits)", ".2f", width=80, minor=True),
        Column("largest", "Its days, by shape", width=190, parts=parts),
    ]
    return Table(
        rows.sort_values("eui", ascending=False, kind="stable") if order is None else rows.iloc[order],
        columns,
    )
