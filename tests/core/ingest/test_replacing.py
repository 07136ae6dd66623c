"""Readings that differ from the stored ones replace nothing without a word."""

import numpy as np
import pandas as pd
import pytest

from core import store
from core.ingest.importer import importer
from core.ingest.options import Question
from core.regions import table_of


@pytest.fixture
def load(tmp_path):
    def run(kind, path, level, day="2024-03-04", **options):
        heading = {"air": "CO2 (ppm)", "regions": "Load"}[kind]
        frame = pd.DataFrame(
            {"time": pd.date_range(day, periods=24, freq="h"), heading: level + np.arange(24)}
        )
        (tmp_path / path).parent.mkdir(exist_ok=True)
        frame.to_csv(tmp_path / path, index=False)
        reader = importer(kind)
        reader.run([tmp_path / path], "site", reader.options(timezone="UTC", **options))
        dataset = store.dataset("site")
        table = {"air": "air/co2", "regions": table_of("definitive")}[kind]
        return {name: series.value[::24].tolist() for name, series in dataset.iter_series(table)}

    return run


def asked(load, *arguments):
    with pytest.raises(Question) as raised:
        load(*arguments)
    return raised.value.choices


def test_two_schools_rooms_of_one_name_imported_in_turn_stay_apart(load):
    load("air", "a/room1.csv", 500)
    another, _ = asked(load, "air", "b/room1.csv", 700)
    assert another.likely
    assert load("air", "b/room1.csv", 700, **another.options) == {"room1": [500], "b/room1": [700]}
    load("air", "b/room1.csv", 800, "2024-03-05")
    assert load("air", "a/room1.csv", 600, "2024-03-05") == {"room1": [500, 600], "b/room1": [700, 800]}


def test_a_corrected_file_replaces_on_request(load):
    load("air", "a/room1.csv", 500)
    _, corrected = asked(load, "air", "a/room1.csv", 700)
    assert load("air", "a/room1.csv", 700, **corrected.options) == {"room1": [700]}


def test_rooms_that_no_folder_tells_apart_are_told_by_their_readings_or_asked_about(load):
    load("air", "a/room1.csv", 500)
    load("air", "c/room1.csv", 700, location="room1", this_time=("room room1=another",))
    assert load("air", "a/room1.csv", 700) == {"room1": [500], "room1 (2)": [700]}
    assert len(asked(load, "air", "a/room1.csv", 900, "2024-03-05")) == 3


def test_a_region_s_readings_are_replaced_only_on_request(load):
    load("regions", "North.csv", 500)
    assert load("regions", "North.csv", 500) == {"North": [500]}
    [replace] = asked(load, "regions", "North.csv", 700)
    assert load("regions", "North.csv", 700, **replace.options) == {"North": [700]}
