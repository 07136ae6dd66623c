"""A workspace of the shipped examples, in which everything that a user names has an awkward name."""

import json
import tempfile
from pathlib import Path

import pandas as pd

from core.runtime import workspace
from tests.conftest import exit_code

DATASETS = {"meters": "<b>A&B</b>", "regions": "=1+1", "occupancy": "../x", "air": "Bâtiment 東"}
NAME = "=1+1 <b>A&B</b> ../x Bâtiment 東"
EXAMPLES = workspace.SHIPPED / "examples"


def build():
    with tempfile.TemporaryDirectory() as folder:
        for kind, write in {"meters": _meters, "regions": _regions, "occupancy": _floor, "air": _air}.items():
            assert exit_code(["import", kind, *write(Path(folder)), "--name", DATASETS[kind]]) == 0


def _named(count):
    return [f"{NAME} {letter}" for letter in "pqrstuvw"[:count]]


def _renamed(example, target, unit=""):
    table = pd.read_csv(EXAMPLES / example, index_col=0)
    table.set_axis([name + unit for name in _named(table.shape[1])], axis=1).to_csv(target)
    return target


def _meters(folder):
    buildings = pd.read_csv(EXAMPLES / "meters/buildings.csv")
    names = _named(len(buildings))
    buildings.assign(Building=names, Use=NAME, Industry=NAME).to_csv(folder / "buildings.csv", index=False)
    readings = _renamed("meters/readings.csv", folder / "<b>A&B.csv", " (kWh)")
    sides = ["--buildings", folder / "buildings.csv", "--weather", EXAMPLES / "meters/weather.csv"]
    return [readings, *sides, "--timezone", "Europe/Madrid"]


def _regions(folder):
    table = pd.read_csv(EXAMPLES / "regions/load.csv")
    regions = table["Region"].unique()
    table.replace({"Region": dict(zip(regions, _named(len(regions)), strict=True))}).to_csv(
        folder / "load.csv", index=False
    )
    return [folder / "load.csv"]


def _air(folder):
    table = pd.read_csv(EXAMPLES / "air/rooms.csv", index_col=0)
    rooms = table.set_axis(_named(table.shape[1]), axis=1).rename_axis(columns="Room")
    rooms.stack().rename("CO2 (ppm)").to_csv(folder / "air.csv")
    return [folder / "air.csv", "--timezone", "Europe/Berlin"]


def _floor(folder):
    text = (EXAMPLES / "occupancy/floor.json").read_text()
    floor = json.loads(text)
    ids = {part["id"]: f"{NAME} {part['id']}" for part in floor["areas"] + floor["sensors"]}
    for old, new in ids.items():
        text = text.replace(f'"{old}"', f'"{new}"')
    (folder / "floor.json").write_text(json.dumps(json.loads(text) | {"name": NAME}))
    readings = pd.read_csv(EXAMPLES / "occupancy/readings.csv").rename(columns=ids)
    readings.to_csv(folder / "floor.csv", index=False)
    return [folder / "floor.csv", "--floor", folder / "floor.json"]


def views(page):
    """The settings of each tab of a page, on each kind of dataset that it shows."""
    tabs = dict.fromkeys(slot.tab for slot in page.slots.values() if slot.tab) or [""]
    datasets = [DATASETS[kind] for kind in page.kinds] or [""]
    return [{"dataset": dataset, "tab": tab} for dataset in datasets for tab in tabs]
