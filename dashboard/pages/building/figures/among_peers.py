"""A building beside its peers."""

from collections.abc import Mapping
from math import isfinite

import numpy as np
import pandas as pd

from core.arrays import Floats
from core.buildings.assessment import Assessment
from core.buildings.peers import MIN_PEERS, PERCENTILES, Peers, percentile_of
from core.buildings.shape_peers import Band
from core.errors import InputError
from dashboard import theme
from dashboard.components.buildings import building_links
from dashboard.components.chart import HOUR_NAMES, Chart, Trace, axis, band, hour_axis, hover, line, plain
from dashboard.components.table import Column, Table
from dashboard.theme import digits

SHOWN = slice(2, 99)  # the outermost percentiles are single buildings, often with doubtful data


def typical_days(year: Assessment, peers: Band) -> Chart:
    hours = np.arange(24) + 0.5
    kw = f"%{{y:{digits(year.shapes)}}} kW"
    traces = []
    numbers = {"Hour": HOUR_NAMES}
    for row, (name, y) in enumerate((("Weekday", "y"), ("Weekend", "y2"))):
        low, middle, high = year.mean_kw * peers.shapes[:, row]
        shared: Trace = {"yaxis": y, "text": HOUR_NAMES, "showlegend": row == 0}
        traces += [
            band(hours, low, high, theme.MUTED, 0.25, yaxis=y),
            line(
                hours,
                middle,
                theme.MUTED,
                1.5,
                "dot",
                name="Peers",
                **shared,
                **hover(f"Peers would draw {kw} from %{{text}}"),
            ),
            line(
                hours,
                year.shapes[row],
                theme.ACCENT,
                2.5,
                name="This building",
                **shared,
                **hover(f"It draws {kw} from %{{text}}"),
            ),
        ]
        series = {
            "load": year.shapes[row],
            "peers' lower quartile": low,
            "peers' median": middle,
            "peers' upper quartile": high,
        }
        numbers |= {f"{name} {what} (kW)": values.tolist() for what, values in series.items()}
    layout = {
        "xaxis": hour_axis(6, range=[0, 24], anchor="y2"),
        "yaxis": axis("Weekday (kW)", domain=[0.53, 1], rangemode="tozero"),
        "yaxis2": axis("Weekend (kW)", domain=[0, 0.47], matches="y", rangemode="tozero"),
    }
    return Chart(traces, layout, pd.DataFrame(numbers))


def standing(value: float, percentiles: Floats, title: str, unit: str, peers: Peers) -> Chart:
    """One figure on the curve of its peers."""
    if not isfinite(value):
        raise InputError("This building lacks the figure", "EUI needs a floor area in the buildings table")
    if not len(percentiles):
        raise InputError(f"This needs {MIN_PEERS} buildings with the figure, of one fuel")
    rank = percentile_of(value, percentiles)
    size = digits(percentiles[SHOWN])
    curve = line(
        PERCENTILES[SHOWN],
        percentiles[SHOWN],
        theme.MUTED,
        name=plain(f"{peers.count:,} peers"),
        fill="tozeroy",
    )
    curve |= {
        "fillcolor": theme.faded(theme.MUTED, 0.16),
        **hover(f"%{{x}}% of peers are below %{{y:{size}}}{unit}"),
    }
    mark = {"mode": "markers", "x": [rank], "y": [value], "name": "This building", "cliponaxis": False}
    mark |= {
        "marker": {"color": theme.ACCENT, "size": 14},
        **hover(f"At %{{y:{size}}}{unit}, it is above %{{x:.0f}}% of {plain(peers.description)}"),
    }
    layout = {
        "xaxis": axis("Percentile among peers", range=[0, 100]),
        "yaxis": axis(title, rangemode="tozero"),
    }
    return Chart([curve, mark], layout, pd.DataFrame({"Percentile": PERCENTILES, title: percentiles}))


def similar(found: pd.DataFrame, scope: Mapping[str, str], units: theme.Units) -> Table:
    rows = found.assign(eui=units.eui(found["eui"]), link=building_links(buildings=found["id"], **scope))
    columns = [
        Column("name", "Building", link="link", width=160),
        Column("use", "Use", width=170),
        Column("similarity", "Likeness", ".3f", width=90),
        Column("base_ratio", "Base load, of mean", ".0%", width=100),
        Column("eui", f"EUI ({units.eui.label})", ",.0f", width=120),
    ]
    return Table(rows, columns)
