"""Each analysis as a command and as a call to `core`: with an empty cache, and again."""

import shutil
import zipfile
from pathlib import Path

from benchmarks.harness import in_fresh_process, seconds, wattloom
from benchmarks.workspaces import Names
from core import air, gcc, meters, shapes, store
from core.buildings import detail, ranking, shape_peers
from core.occupancy import analysis


def first_building(dataset: store.Dataset) -> str:
    return meters.buildings(dataset).index[0]


def air_setup(dataset: store.Dataset) -> air.Setup:
    return air.Setup(air.ask(dataset, "co2"))


# In order: each is cold but for what those before it have left in the cache.
CALLS = {
    "meters": {
        "shapes.clustering": shapes.clustering,
        "shapes.overview": shapes.overview,
        "shapes.peer_test": shapes.peer_test,
        "buildings.ranking": ranking.ranking,
        "buildings.detail": lambda data: detail.detail(data, first_building(data)),
        "buildings.most_similar": lambda data: shape_peers.most_similar(data, first_building(data)),
    },
    "regions": {"gcc.cluster": gcc.cluster},
    "occupancy": {
        "occupancy.trained": lambda data: analysis.trained(data, "boosted"),
        "occupancy.sensor_checks": analysis.sensor_checks,
        "occupancy.advice": analysis.advice,
    },
    "air": {
        "air.replay": lambda data: air.replay(data, air_setup(data)),
        "air.evaluation": lambda data: air.evaluation(data, air_setup(data)),
    },
}


def time_commands(home: Path, names: Names) -> None:
    out = home / "out"
    estate = names["meters"]
    commands = [("datasets",), *((command, estate) for command in ("usage", "changes", "shapes", "savings"))]
    commands += [("report", estate, "--out", out / "report.html"), ("gcc", names.get("regions", estate))]
    if "occupancy" in names:
        wattloom("export", names["occupancy"], "--out", out / "floor.zip")
        with zipfile.ZipFile(out / "floor.zip") as archive:
            day = archive.extract(max(name for name in archive.namelist() if name.startswith("days/")), out)
        commands += [
            ("occupancy", names["occupancy"], "--replay", day, "--out", out / "lights"),
            ("air", names["air"]),
        ]
    for command in commands:
        _forget_results(home)
        print(
            f"| wattloom {command[0]} | {wattloom(*command):.2f} s | {wattloom(*command):.2f} s |", flush=True
        )


def time_core(home: Path, names: Names) -> None:
    _forget_results(home)
    for kind, name in names.items():
        _, peak = in_fresh_process(_time_calls, kind, name)
        print(f"| peak memory, {kind} | {peak:.2f} GB | |", flush=True)


def _time_calls(kind: str, name: str) -> None:
    dataset = store.dataset(name)
    for title, call in CALLS[kind].items():
        cold, warm = (seconds(lambda call=call: call(dataset)) for _ in range(2))
        print(f"| {title} | {cold:.2f} s | {warm * 1000:.1f} ms |", flush=True)


def _forget_results(home: Path) -> None:
    shutil.rmtree(home / "cache", ignore_errors=True)
