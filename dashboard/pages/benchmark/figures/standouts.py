"""The buildings that stand out: a sentence for each, and the two days that it compares."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from core import shapes
from core.errors import InputError
from dashboard import theme
from dashboard.components.buildings import building_links
from dashboard.components.chart import HOUR_NAMES, Chart, axis, hour_axis, hover, line, plain
from dashboard.components.table import Column, Table
from dashboard.components.view import addresses

KINDS = {"unlike": "Unlike its peers", "changed": "Has changed"}


def key_of(standout: shapes.Standout) -> str:
    return f"{standout.kind} {standout.building}"


def table(found: Sequence[shapes.Standout], names: pd.Series, scope: Mapping[str, str]) -> Table:
    ids = [standout.building for standout in found]
    rows = pd.DataFrame(
        {
            "name": names[ids].to_numpy(),
            "link": building_links(buildings=ids, **scope),
            "kind": [KINDS[standout.kind] for standout in found],
            "draw": addresses("", "standout", map(key_of, found)),
            "sentence": [standout.sentence for standout in found],
        }
    )
    columns = [
        Column("name", "Building", link="link", width=100, wrap=True),
        Column("kind", "Why", link="draw", width=80, wrap=True, minor=True),
        Column("sentence", "What stands out", width=220, wrap=True),
    ]
    return Table(rows, columns)


def two_days(found: Sequence[shapes.Standout], key: str, names: pd.Series) -> Chart:
    if not found:
        raise InputError("No building stands out", "Each keeps its usual hours, as far as the readings show")
    standout = next((one for one in found if key_of(one) == key), found[0])
    styles = (theme.MUTED, 2, "dash"), (theme.ACCENT, 2.5, "solid")
    traces = [
        line(np.arange(24) + 0.5, day, *style, name=plain(name), text=HOUR_NAMES)
        | hover("%{fullData.name}: %{y:.0%} of the day's mean at %{text}")
        for (name, day), style in zip(standout.curves.items(), styles, strict=True)
    ]
    layout = {
        "legend": {
            "title": {"text": f"<b>{plain(theme.shortened(names[standout.building], 40))}</b>", "side": "top"}
        },
        "xaxis": hour_axis(6, range=[0, 24], fixedrange=True),
        "yaxis": axis("Load (of the day's mean)", tickformat=".0%", rangemode="tozero", fixedrange=True),
        "margin": {"t": 80},
    }
    return Chart(traces, layout, pd.DataFrame({"Hour": range(24), **standout.curves}))
