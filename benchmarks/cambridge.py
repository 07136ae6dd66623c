"""Five years of the University of Cambridge's estate, and its two halves."""

from benchmarks.harness import SHARED_DATA, wattloom
from core import store

FUELS = "electricity", "gas"


def imported():
    folder = SHARED_DATA / "estate"
    files = folder / "cambridge_2018_2022.zip", "--weather", folder / "weather.zip"
    table = "--buildings", folder / "building_floor_roof_areas.csv"
    wattloom("import", "meters", *files, *table, "--timezone=Europe/London", "--clock=UTC", "--name=estate")
    return store.dataset("estate")


def reports(building):
    """Rules and constants were developed on the even-numbered buildings, so figures are of the odd ones."""
    return int(building.removeprefix("b")) % 2 == 1
