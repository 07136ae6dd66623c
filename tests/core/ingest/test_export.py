import zipfile

import numpy as np
import pandas as pd
import pytest

from core import pollutants, regions, store
from core.demo.occupancy import Office
from core.floor import storage
from core.floor.parse import parse_floor
from core.runtime import workspace

EXAMPLES = workspace.SHIPPED / "examples"


def unpacked(wattloom, name, folder):
    assert wattloom("export", name, "--out", folder / "export.zip").code == 0
    with zipfile.ZipFile(folder / "export.zip") as archive:
        archive.extractall(folder / "files")
    return folder / "files"


@pytest.mark.parametrize("name", ["2025-03-03", "monday"])
def test_an_exported_floor_imports_again(wattloom, tmp_path, name):
    floor = parse_floor((workspace.SHIPPED / "occupancy/office41.json").read_bytes(), "floor.json")
    day = Office(floor, people=5, seed=0).day(name)[:300]
    day = day.silenced(np.random.default_rng(0).random(day.readings.shape) < 0.1)
    with store.edit("first", "occupancy", "Simulated") as draft:
        storage.save(draft, floor, [day])
    files = unpacked(wattloom, "first", tmp_path)
    wattloom("import", "occupancy", files / "days", "--floor", files / "floor.json", "--name", "second")
    pd.testing.assert_frame_equal(*(store.dataset(each).frame(f"day/{name}") for each in ("first", "second")))


def readings(name, prefix):
    dataset = store.dataset(name)
    found = (pair for table in dataset.tables(prefix) for pair in dataset.iter_series(table))
    return {key: (series.start.tolist(), series.value.tolist()) for key, series in found}


@pytest.mark.parametrize(
    ("kind", "prefix", "options"),
    [("regions", regions.READINGS, []), ("air", pollutants.READINGS, ["--timezone", "Europe/Berlin"])],
)
def test_exported_series_import_again(wattloom, tmp_path, kind, prefix, options):
    wattloom("import", kind, EXAMPLES / kind, *options, "--name", "first")
    files = sorted(unpacked(wattloom, "first", tmp_path).glob("*.csv"))
    wattloom("import", kind, *files, *options, "--name", "second")
    assert readings("first", prefix) == readings("second", prefix) != {}
