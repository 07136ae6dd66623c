import itertools
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from core import demo, meters, pollutants, regions, store
from core.demo.occupancy import Office
from core.floor import storage
from core.floor.parse import parse_floor
from core.ingest.export import export, writing
from core.ingest.importer import importer
from core.meters import storage as meter_storage
from core.runtime import workspace
from core.store import Series
from tests.faults import contents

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


def again(dataset, folder, name):
    with (folder / "export.zip").open("wb") as file:
        export(dataset, file)
    reader = importer(dataset.kind)
    reader.run([folder / "export.zip"], name, reader.options())
    return store.dataset(name)


def assert_same(first, second):
    assert (first.kind, first.simulated) == (second.kind, second.simulated)
    assert contents.of_dataset(first) == contents.of_dataset(second)
    for table in (table for table in first.tables() if first.shape(table) == "frame"):
        pd.testing.assert_frame_equal(first.frame(table), second.frame(table), check_exact=True)


NAMES = st.text(min_size=1, max_size=5) | st.sampled_from(
    ["a, b", "=1+1", "'x", " 007", "NA", "../x", "a\nb"]
)
NUMBERS = st.floats()
READINGS = st.dictionaries(
    st.integers(0, 2**31), st.tuples(st.integers(0, 3600), NUMBERS), min_size=1, max_size=4
)
SERIES = READINGS.map(
    lambda held: Series(*map(np.array, zip(*((t, *held[t]) for t in sorted(held)), strict=True)))
)
COLUMNS = {
    "str": st.none() | st.just("") | NAMES,
    "float32": st.floats(width=32),
    "int16": st.integers(0, 99),
    "bool": st.booleans(),
    "datetime64[s]": st.none() | st.sampled_from(["2024-02-29 23:59:59", "1969-01-01"]),
}
FRAMES = st.lists(st.fixed_dictionaries(COLUMNS), max_size=3).map(
    lambda rows: pd.DataFrame(rows, columns=list(COLUMNS)).astype({kind: kind for kind in COLUMNS})
)
DOCUMENTS = st.recursive(
    st.none() | st.booleans() | st.floats(-1e9, 1e9) | NAMES,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=2),
    max_leaves=4,
)
TABLES = st.one_of(
    st.tuples(st.just("add_series"), st.dictionaries(NAMES, SERIES, min_size=1, max_size=3)),
    st.tuples(st.just("put_frame"), FRAMES),
    st.tuples(st.just("put_document"), DOCUMENTS),
)
COUNTER = itertools.count()


@settings(phases=[Phase.generate])
@given(st.sampled_from(["meters", "regions", "air"]), st.dictionaries(NAMES, TABLES, min_size=1, max_size=3))
def test_tables_of_any_content_come_back_exactly(tmp_path_factory, kind, tables):
    name = f"dataset {next(COUNTER)}"
    with store.edit(name, kind, "Made up") as draft:
        for table, (method, content) in tables.items():
            getattr(draft, method)(f"later/{table}", content)
    assert_same(draft.dataset, again(draft.dataset, tmp_path_factory.mktemp("export"), f"{name} again"))


@pytest.fixture
def kept(home):
    """A dataset of each kind, with corrections, prices, statuses and opening hours."""
    shutil.copytree(Path(contents.__file__).with_name("format-1") / "store", home / "store")


@pytest.mark.parametrize("name", ["campus", "regions", "floor", "rooms"])
def test_export_delete_and_import_loses_nothing_and_a_second_import_changes_nothing(name, kept, tmp_path):
    first = store.dataset(name)
    store.delete(name)
    for _ in range(2):
        assert_same(first, again(first, tmp_path, name))


@pytest.mark.slow
@pytest.mark.parametrize("kind", store.KINDS)
def test_a_demo_comes_back_whole(kind, tmp_path):
    first = demo.install(kind)
    assert_same(first, again(first, tmp_path, "again"))


def test_the_plain_files_keep_fuels_apart_and_in_their_true_units(wattloom, tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "ROWS_PER_FILE", 2)
    hours = meter_storage.Quantities(Series(np.array([0, 3600]), np.full(2, 3600), np.array([1.0, 2.0])))
    rows = {"main, east": {}, "sub": {"parent": "main, east"}, "boiler": {"fuel": "gas", "stated_unit": "m3"}}
    with store.edit("site", "meters", "Imported") as draft:
        meter_storage.add(draft, meters.Estate({}, rows), dict.fromkeys(rows, hours))
    files = unpacked(wattloom, "site", tmp_path)
    assert pd.read_csv(files / "readings.csv").to_dict("list") == {
        "meter": ["main, east"] * 2,
        "start": ["1970-01-01 00:00:00Z", "1970-01-01 01:00:00Z"],
        "end": ["1970-01-01 01:00:00Z", "1970-01-01 02:00:00Z"],
        "kWh": [1, 2],
    }
    assert pd.read_csv(files / "readings-2.csv")["meter"].tolist() == ["sub"] * 2
    assert pd.read_csv(files / "readings-gas.csv")["kWh"].tolist() == [10.6, 21.2]
    imported = wattloom("import", "meters", files, "--name", "again", "--json").json
    assert (imported["meters"], imported["total_kwh"]) == (3, 3)
    assert {total["fuel"]: total["quantity"] for total in imported["totals"]} == {
        "electricity": 3,
        "gas": 31.8,
    }


def test_an_export_reports_the_figures_of_its_import_and_its_readings_import_alone(wattloom, tmp_path):
    first = wattloom("import", "meters", EXAMPLES / "meters", "--name", "first", "--json").json
    files = unpacked(wattloom, "first", tmp_path)
    for name, paths in {"whole": [files], "plain": [files / "readings.csv", files / "buildings.csv"]}.items():
        again = wattloom("import", "meters", *paths, "--name", name, "--json").json
        for key in ("meters", "readings", "total_kwh", "first_start", "last_end"):
            assert again[key] == pytest.approx(first[key]), (name, key)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (
            lambda files: (files / "buildings.csv").write_text("id\nHall"),
            "buildings.csv: It has been changed",
        ),
        (
            lambda files: (files / "march.csv").write_text("time,kWh"),
            "march.csv: It is no part of the export",
        ),
        (lambda files: (files / "weather.csv").unlink(), "weather.csv: This file of the export is missing"),
        (lambda files: (files / "wattloom.json").write_text("{}"), "This export is damaged"),
    ],
)
def test_an_export_that_was_altered_is_refused_and_not_half_believed(
    spoil, message, kept, wattloom, tmp_path
):
    spoil(files := unpacked(wattloom, "campus", tmp_path))
    assert message in wattloom("import", "meters", files, "--name", "again").err


def test_an_export_joins_no_dataset_whose_settings_differ(kept, wattloom, tmp_path):
    files = unpacked(wattloom, "campus", tmp_path)
    assert "Import it as meters" in wattloom("import", "air", files, "--name", "again").err
    with store.edit("campus", "meters", "Edited") as draft:
        meters.Estate.of(draft.dataset).updated(meters.Estate({}, {"Aravaca Works": {"fuel": "gas"}})).save(
            draft
        )
    assert "differ in their “meters”" in wattloom("import", "meters", files, "--name", "campus").err
