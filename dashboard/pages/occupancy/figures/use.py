"""When each room is used, and which hardly are."""

import numpy as np
import pandas as pd

from core.floor import Floor
from core.occupancy.use import USE_SECONDS, Use
from dashboard import theme
from dashboard.components.chart import Chart, axis, hover, leads_to, plain_all
from dashboard.components.table import Column, Table
from dashboard.pages.occupancy.figures.floor import MOST_LABELS, ROOM_LINK, room_links
from dashboard.pages.occupancy.figures.time import clock_axis, moments

COLUMNS = (
    Column("name", "Room", link="link", swatch="colour", width=130),
    Column("share", "Occupied", ".0%", width=80),
    Column("hours", "Hours a day", ",.1f", width=70, minor=True),
    Column("idle", "Idle", width=105),
    Column("basis", "From", width=85, minor=True),
)


def heatmap(floor: Floor, found: Use) -> Chart:
    areas = np.flatnonzero(np.isfinite(found.share).any(axis=1))
    areas = areas[np.argsort(-found.share[areas].mean(axis=1), kind="stable")]
    names = [floor.areas[a].label for a in areas]
    what = "Share of time occupied" if found.counted[areas].all() else "Estimated share of time occupied"
    trace = {
        "type": "heatmap",
        "z": found.share[areas],
        "x": moments(np.append(found.starts, found.starts[-1] + USE_SECONDS)),
        "y": plain_all(names),
        "zmin": 0,
        "zmax": 1,
        "ygap": int(len(names) <= MOST_LABELS),
        "colorbar": {"title": {"text": what}, "tickformat": ".0%"},
    }
    trace |= hover("%{y} is occupied %{z:.0%} of the time around %{x}")
    trace |= leads_to(ROOM_LINK, [floor.areas[a].id for a in areas])
    rows = axis("Area", type="category", autorange="reversed", showgrid=False, tickfont={"size": 11})
    table = pd.DataFrame(found.share[areas], names, [theme.clock(start / 3600) for start in found.starts])
    return Chart([trace], {"xaxis": clock_axis(), "yaxis": rows}, table.reset_index(names="area"))


def table(rooms: pd.DataFrame) -> Table:
    """`rooms` is that of `core.occupancy.use.rooms`."""
    spells = rooms[["idle_from", "idle_to"]].to_numpy() / 3600
    shown = rooms.assign(
        link=room_links(rooms["id"]),
        colour=np.select(
            [rooms["hardly_used"], rooms["share"].isna()], [theme.WARNING, theme.MUTED], theme.GOOD
        ),
        idle=["–".join(map(theme.clock, spell)) if np.isfinite(spell).all() else "" for spell in spells],
        basis=np.select([rooms["counted"], rooms["share"].isna()], ["Counts", "No sensor"], "Sensors"),
    )
    return Table(shown, COLUMNS)
