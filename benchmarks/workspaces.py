"""The workspaces that the whole product is timed on. Each gives its datasets' names, by kind."""

from dataclasses import replace

import numpy as np

from benchmarks import air
from benchmarks.harness import SHARED_DATA, import_public_buildings, limit, wattloom
from core import demo, store
from core.demo import meters
from core.demo.occupancy import Office
from core.floor import Floor, storage
from core.regions import table_of

Names = dict[str, str]


def demos() -> Names:
    demo.install_missing_kinds()
    return dict(demo.NAMES)


def public() -> Names:
    buildings = SHARED_DATA / "buildings"
    office = SHARED_DATA / "occupancy/office41"
    print(f"| import meters, 707 buildings | {import_public_buildings():.2f} s | |")
    weather = "--buildings", buildings / "bdg1_buildings.csv", "--weather", buildings / "bdg1_weather.zip"
    imports = {
        "meters": ("public", buildings / "bdg1_hourly_507.zip", "--unit", "kWh", *weather),
        "regions": ("rte", SHARED_DATA / "regions/eco2mix_regional_raw.zip"),
        "occupancy": ("office41", office / "train.csv", office / "days", "--floor", office / "floor.json"),
        "air": ("classrooms", SHARED_DATA / "air/hka_classrooms.zip", "--timezone", "UTC"),
    }
    for kind, (name, *files) in imports.items():
        print(f"| import {kind} | {wattloom('import', kind, *files, '--name', name):.2f} s | |", flush=True)
    return {kind: name for kind, (name, *_) in imports.items()}


def estate() -> Names:
    folder = SHARED_DATA / "estate"
    files = folder / "cambridge_2018_2022.zip", "--buildings", folder / "building_floor_roof_areas.csv"
    options = "--weather", folder / "weather.zip", "--timezone", "Europe/London", "--clock", "UTC"
    limit("Import the estate", wattloom("import", "meters", *files, *options, "--name", "estate"), "s", 10)
    return {"meters": "estate"}


def tenfold() -> Names:
    """3,000 buildings, 240 rooms, 400 areas; and 1,824 series, which make ten times the pairs."""
    with store.edit("buildings", "meters", "Simulated") as draft:
        meters.simulate(draft, size=10 * meters.SIZE)
    air.simulate("rooms", 240, 20)
    with store.edit("floor", "occupancy", "Simulated") as draft:
        staff = Office(floor := large_floor(), people=260, seed=1)
        storage.save(draft, floor, [staff.day(f"2025-06-0{day}") for day in range(2, 7)])
    _many_regions("regions", 38)
    return {"meters": "buildings", "regions": "regions", "occupancy": "floor", "air": "rooms"}


def large_floor(wings: int = 21, rooms: int = 18) -> Floor:
    """400 areas: corridors in a row, each with its rooms, and a motion sensor in every fourth room."""
    areas = [{"id": "outside", "kind": "outside"}]
    doors = []
    for wing in range(wings):
        areas += [{"id": f"c{wing}"}, *({"id": f"r{wing}.{n}", "light": True} for n in range(rooms))]
        doors += [[f"c{wing}", f"c{wing - 1}" if wing else "outside"]]
        doors += [[f"c{wing}", f"r{wing}.{n}"] for n in range(rooms)]
    sensors = [{"id": f"m {area['id']}", "type": "motion", "area": area["id"]} for area in areas[2::4]]
    return Floor.model_validate(
        {
            "step_seconds": 15,
            "cost": {"light_cents_per_step": 1, "dark_cents_per_person_step": 4},
            "areas": areas,
            "doors": [{"between": pair} for pair in doors],
            "sensors": sensors + [{"id": f"robot{n}", "type": "robot"} for n in range(6)],
        }
    )


def _many_regions(name: str, count: int) -> None:
    table = table_of("definitive")
    random = np.random.default_rng(1)
    sources = [series for _, series in demo.install("regions").iter_series(table)]
    with store.edit(name, "regions", "Simulated") as draft:
        mixes = random.dirichlet(np.full(len(sources), 0.2), count) @ [series.value for series in sources]
        noisy = mixes * random.normal(1, 0.01, mixes.shape)
        draft.add_series(
            table, {f"Region {n}": replace(sources[0], value=row) for n, row in enumerate(noisy)}
        )


WORKSPACES = {"demo": demos, "public": public, "estate": estate, "tenfold": tenfold}
