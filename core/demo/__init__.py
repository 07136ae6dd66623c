"""Seeded simulators, one per kind of dataset, so that every page has something to show."""

from importlib import import_module

from core import store
from core.runtime.progress import progress

NAMES: dict[store.Kind, str] = {
    "meters": "demo",
    "regions": "demo-regions",
    "occupancy": "demo-floor",
    "air": "demo-air",
}


def install(kind: store.Kind) -> store.Dataset:
    """Simulate the demo of one kind, unless a dataset has its name already."""
    with store.edit(NAMES[kind], kind, f"Added the simulated “{NAMES[kind]}”", simulated=True) as draft:
        if not draft.dataset.parts:
            progress("Simulating the demo", 0.0)
            import_module(f"{__name__}.{kind}").simulate(draft)
    return draft.dataset


def install_missing_kinds() -> None:
    present = {dataset.kind for dataset in store.datasets()}
    for kind in NAMES:
        if kind not in present:
            install(kind)


def install_if_named(name: str) -> None:
    if all(dataset.name != name for dataset in store.datasets()):
        for kind in NAMES:
            if NAMES[kind] == name:
                install(kind)
