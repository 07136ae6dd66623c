"""Files of one name in several folders, as rooms and as meters."""

import shutil

import numpy as np
import pandas as pd
import pytest

from core import store
from core.ingest.importer import importer

VALUES = 500.0 + np.arange(24) * 7 % 11
KINDS = {"air": ("CO2 (ppm)", "air/co2"), "meters": ("kWh", "readings")}


class Site:
    def __init__(self, kind, root):
        self.kind, self.root, self.files = kind, root, []

    def write(self, folder, start="2024-01-15", values=VALUES):
        path = self.root / folder / "room1.csv"
        path.parent.mkdir(parents=True, exist_ok=True)
        times = pd.date_range(start, periods=len(values), freq="h")
        pd.DataFrame({"time": times, KINDS[self.kind][0]: values}).to_csv(path, index=False)
        self.files.append(path)
        return path

    def load(self, *paths):
        """The number of readings under each name."""
        reader = importer(self.kind)
        _, report = reader.run(paths or [self.root], "site", reader.options(timezone="UTC"))
        self.notes = " ".join(report.notes)
        return {name: len(found) for name, found in store.dataset("site").iter_series(KINDS[self.kind][1])}


@pytest.fixture(params=KINDS)
def site(request, tmp_path):
    return Site(request.param, tmp_path / "exports")


@pytest.mark.parametrize("way", ["folder", "folders", "files", "zip"])
@pytest.mark.parametrize("differ", [True, False])
def test_the_readings_decide_however_the_files_are_given(site, way, differ):
    site.write("a")
    site.write("b", "2024-01-15" if differ else "2023-01-15", VALUES + 100)
    paths = {
        "folder": [site.root],
        "folders": [file.parent for file in site.files],
        "files": site.files,
        "zip": [shutil.make_archive(site.root, "zip", site.root)],
    }
    assert site.load(*paths[way]) == ({"a/room1": 24, "b/room1": 24} if differ else {"room1": 48})
    assert ("“a/room1”, “b/room1”" if differ else "joined as one") in site.notes


@pytest.mark.parametrize("form", ["{school}/{year}", "{year}/{school}"])
def test_only_the_folder_that_tells_them_apart_names_them(site, form):
    for year in (2023, 2024):
        site.write(form.format(school="a", year=year), f"{year}-01-15")
        site.write(form.format(school="b", year=year), f"{year}-01-15", VALUES + 100)
    assert site.load() == {"a/room1": 48, "b/room1": 48}


@pytest.mark.parametrize(
    ("start", "values", "names"),
    [
        ("2024-01-15", [*VALUES[:-3], 600, 610, 605], ["room1"]),
        ("2024-01-15 23:00", VALUES + 100, ["room1"]),
        ("2024-01-15 20:00", VALUES + 100, ["a/room1", "b/room1"]),
        ("2024-01-15 00:00:17", VALUES + 100, ["a/room1", "b/room1"]),
    ],
    ids=["corrected", "shared edge", "short overlap", "other seconds"],
)
def test_a_few_changed_readings_make_no_namesake(site, start, values, names):
    site.write("a")
    site.write("b", start, values)
    assert list(site.load(*site.files)) == names


def test_a_later_file_continues_the_one_of_its_folder(site):
    site.write("a")
    site.write("b", values=VALUES + 100)
    site.load()
    assert site.load(site.write("b", "2024-01-16")) == {"a/room1": 24, "b/room1": 48}


def test_meters_that_are_mostly_idle_are_told_apart_by_their_use(tmp_path):
    site = Site("meters", tmp_path / "exports")
    site.write("a", values=[0] * 20 + [3, 1, 4, 0])
    site.write("b", values=[0] * 20 + [5, 9, 2, 0])
    assert list(site.load(*site.files)) == ["a/room1", "b/room1"]
