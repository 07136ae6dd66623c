"""The workspace's datasets, the public ones on offer, and the grids of buildings and meters."""

from functools import lru_cache, partial
from typing import Any

import pandas as pd
from dash import html
from dash.development.base_component import Component

from core import store
from core.errors import InputError
from core.ingest import public
from core.ingest.coverage import COMPLETE, STATES, Coverage
from core.ingest.meters.buildings import Sites
from core.runtime import jobs
from core.store import Dataset
from dashboard import theme
from dashboard.components import states
from dashboard.components.access import can_edit
from dashboard.components.buildings import building_links
from dashboard.components.elements import badge
from dashboard.components.headline import Headline, Tile
from dashboard.components.table import Column, Table
from dashboard.components.view import address
from dashboard.pages.data.forms import action
from dashboard.pages.data.view import KINDS, page_of

_CONTENTS = {
    "meters": ("readings", "meter"),
    "regions": ("load/", "region"),
    "air": ("air/", "location"),
}


def fetch_job(key: str) -> str:
    return f"fetch{key}"


def size_of(dataset: Dataset) -> tuple[int, str, int]:
    """How many series or days a dataset has, what one is called, and its bytes."""
    if dataset.kind == "occupancy":
        return len(dataset.tables("day/")), "day", dataset.size_bytes
    prefix, noun = _CONTENTS[dataset.kind]
    names = {name for table in dataset.tables(prefix) for name in dataset.series_names(table)}
    return len(names), noun, dataset.size_bytes


def _described(*datasets: Dataset) -> tuple[str, str]:
    """What datasets of one kind hold together, and their size."""
    try:
        counts, nouns, sizes = zip(*map(size_of, datasets), strict=True)
    except InputError:
        return "Damaged", theme.NO_VALUE
    return theme.count(sum(counts), nouns[0]), f"{theme.number(max(sum(sizes) / 1e6, 0.1), 1)} MB"


def summary() -> Headline:
    datasets = store.datasets()
    own = sum(not dataset.simulated for dataset in datasets)
    if own:
        simulated = f", beside {len(datasets) - own} simulated" if own < len(datasets) else ""
        finding = f"This workspace holds {theme.count(own, 'dataset')} of your own{simulated}."
    else:
        finding = "Only simulated data is here so far" if datasets else "There is no data here yet"
        finding += ": drop in a utility’s download to see your own buildings."
    return Headline(
        finding, [_tile(label, [d for d in datasets if d.kind == kind]) for kind, label in KINDS.items()]
    )


def _tile(label: str, datasets: list[Dataset]) -> Tile:
    if not datasets:
        return Tile(label, "None yet")
    shown = [dataset for dataset in datasets if not dataset.simulated] or datasets
    first = shown[0]
    where = f"“{theme.shortened(first.name)}”" if len(shown) == 1 else f"{len(shown)} datasets"
    return Tile(label, _described(*shown)[0], f"In {where}{' (simulated)' * first.simulated}", page_of(first))


def datasets_list() -> Component:
    if not (datasets := store.datasets()):
        return html.P("There is no dataset yet. Import some files first.", className="weak")
    head = html.Thead(html.Tr([html.Th(title) for title in ("Name", "Kind", "Holds", "Size", "")]))
    table = html.Table(
        [head, html.Tbody([_dataset_row(dataset) for dataset in datasets])], className="data-table"
    )
    return html.Div(table, className="data-scroll")


def _dataset_row(dataset: Dataset) -> html.Tr:
    name = dataset.name
    title = [
        html.A(name, href=page_of(dataset)),
        " ",
        badge("Simulated", "warning") if dataset.simulated else None,
    ]
    tools: list[Component] = [states.link_button("Coverage", address(tab="coverage", checked=name))]
    if can_edit():
        export = html.A(
            "Export",
            href=address("export", dataset=name),
            download="",
            className="btn btn-sm btn-outline-secondary",
        )
        tools += [export, action("Rename", "askRename", name=name), action("Delete", "askDelete", name=name)]
    cells: list[Any] = [
        title,
        KINDS[dataset.kind],
        *_described(dataset),
        html.Div(tools, className="data-actions"),
    ]
    return html.Tr([html.Td(cell) for cell in cells])


def undo() -> list[Any]:
    if not can_edit() or not (last := store.last_action()):
        return []
    return [
        html.Span(f"Last change: {last}", className="weak"),
        action("Undo", "edit", edit="undo", last=last),
    ]


def public_sets() -> list[Component]:
    """Raises `jobs.Pending` while one is being fetched, so that the page shows its progress."""
    held = {dataset.name: dataset for dataset in store.datasets()}
    entries: list[Component] = [html.H3("Public data")]
    for key, offered in public.SETS.items():
        status = jobs.status(fetch_job(key))
        if status and status.state == "running":
            raise jobs.Pending(status)
        button = (
            states.link_button("Open", page_of(held[key]))
            if key in held
            else action("Download", "edit", edit="fetch", set=key)
        )
        text = [html.B(offered.title), html.P(f"{offered.description} {offered.credit}", className="weak")]
        entries.append(html.Div([html.Div(text), button], className="data-public"))
        if status and status.state in ("refused", "failed"):
            entries.append(states.notice(status.step))
    return entries


@lru_cache(maxsize=4)
def _sites(dataset: Dataset) -> Sites:
    return Sites.of(dataset)


@lru_cache(maxsize=4)
def _buildings(dataset: Dataset) -> pd.DataFrame:
    return _sites(dataset).table()


def soundness(dataset: Dataset, found: Coverage) -> Table:
    rows = found.table.assign(link=None)
    if dataset.kind == "meters":
        buildings = map(_sites(dataset).building_of, rows["name"])
        rows["link"] = building_links(dataset.name, buildings)
    counts = [Column(state, state, ",d", width=82) for state in STATES[COMPLETE:]]
    return Table(
        rows,
        [
            Column("name", "Series", link="link", width=240),
            Column("first", "From"),
            Column("last", "To"),
            *counts,
        ],
    )


def buildings(dataset: Dataset, area: theme.Unit) -> Table:
    rows = _buildings(dataset)
    links = pd.Series(building_links(dataset.name, rows["id"]), dtype=object)
    rows = rows.assign(
        link=links.where(rows["meters"] != ""), area_m2=area(rows["area_m2"].astype(float)).round(2)
    )
    editable = partial(Column, editable=can_edit())
    return Table(
        rows,
        [
            Column("id", "Building", link="link", width=130),
            editable("name", "Name", width=110),
            editable("use", "Use", width=100),
            editable("industry", "Industry", width=84),
            editable("area_m2", f"Area ({area.label})", ",.0f", width=80),
            editable("timezone", "Time zone", width=120),
            editable("climate", "Climate", width=72),
            editable("country", "Country", width=72),
            editable("weather", "Weather station", width=86),
            Column("meters", "Meters", width=150, minor=True),
        ],
    )


def meters(dataset: Dataset) -> Table:
    sites, names = _sites(dataset), dataset.series_names("readings")
    rows = pd.DataFrame({"meter": names, "building": list(map(sites.building_of, names))})
    return Table(rows, [Column("meter", "Meter"), Column("building", "Building", editable=can_edit())])
