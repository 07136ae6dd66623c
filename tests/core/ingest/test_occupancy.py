import json

import numpy as np
import pandas as pd
import pytest

from core import store
from core.floor import storage
from core.runtime import workspace

FLOOR = {
    "step_seconds": 60,
    "cost": {"light_cents_per_step": "column price", "dark_cents_per_person_step": 4},
    "areas": [{"id": "lab", "light": "L1"}, {"id": "hall"}, {"id": "store"}],
    "doors": [{"between": ["lab", "hall"]}],
    "sensors": [{"id": "pir", "type": "motion", "area": "lab"}, {"id": "bot", "type": "robot"}],
}
CSV = """time,pir,bot,price,lab
08:00:00,no motion,"('lab', 0)",1.5,0
08:01:00,motion,"('hall', 2)",,1
08:03:00,,,2.5,2
08:04:00,motion,"('lab', 1)",2.5,1
"""


@pytest.fixture
def take(wattloom, tmp_path):
    def run(text=CSV, floor=FLOOR, file="monday.csv", *options):
        (tmp_path / file).write_text(text)
        (tmp_path / "floor.json").write_text(floor if isinstance(floor, str) else json.dumps(floor))
        return wattloom(
            "import",
            "occupancy",
            tmp_path / file,
            "--name",
            "o",
            "--floor",
            tmp_path / "floor.json",
            "--json",
            *options,
        )

    return run


def day(name="monday"):
    dataset = store.dataset("o")
    return storage.load_day(dataset, storage.load_floor(dataset), name)


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        "Sensor export\n\n" + CSV.replace("time,pir", "Time,PIR").replace("no motion", "OFF") + "\n\n",
        "time;pir;bot;price;lab\n8:00;0;lab:0;1,5;0\n8:01;1;Hall:2;;1\n8:03;;None;2,5;2\n8:04;1;lab:1;2,5;1\n",
    ],
)
def test_a_file_without_dates_is_one_day_with_silence_in_its_gaps(take, text):
    assert take(text).json.items() >= {"days": 1, "areas": 3, "steps": 5}.items()
    found, nan = day(), np.nan
    np.testing.assert_array_equal(found.readings.T, [[0, 1, nan, nan, 1], [0, 2, nan, nan, 1]])
    np.testing.assert_array_equal(found.counts[:, 0], [0, 1, nan, 2, 1])
    assert found.places[:, 1].tolist() == [0, 1, -1, -1, 0]
    assert found.price.tolist() == [1.5, 1.5, 1.5, 2.5, 2.5]


@pytest.mark.parametrize(
    ("text", "change", "message"),
    [
        (
            CSV.replace("pir", "pir2"),
            {},
            "monday.csv, column 2: The floor has no sensor or area called “pir2”. Did",
        ),
        (CSV.replace("hall", "attic"), {}, "line 3: “bot” reports from “attic”"),
        (CSV.replace("08:03", "07:03"), {}, "line 4: The times are out of order"),
        (CSV.replace("08:03", "08:01"), {}, "line 4: The times are out of order"),
        (CSV.replace("motion", "wiggle"), {}, "line 2: “pir” holds “no wiggle”"),
        ("time,pir\n08:00,1\n08:01,0\n", {}, "has no price of light"),
        (CSV, {"step_seconds": 600}, "within one step of 600 s"),
        (CSV, {"step_seconds": 0}, "floor.json, step_seconds: Input should be greater"),
        (CSV, {"doors": [{"between": ["lab", "void"]}]}, "doors[0]: The door leads to “void”"),
        (
            CSV,
            {"sensors": [{"id": "pir", "type": "motion", "area": "lob"}]},
            "sensors[0]: “pir” stands at “lob”",
        ),
        (CSV, {"sensors": [{"id": "pir", "type": "radar"}]}, "sensors[0].type: Input should be 'motion'"),
        (
            CSV,
            {"sensors": [{"id": "d", "type": "door_counter", "between": ["lab", "store"]}]},
            "No door joins",
        ),
        (CSV, {"areas": [{"id": "lab", "light": True}] * 2}, "areas[1]: The id “lab” is used twice"),
    ],
)
def test_bad_input_is_named_with_its_place_and_nothing_is_stored(take, text, change, message):
    outcome = take(text, FLOOR | change)
    assert (outcome.code, store.datasets()) == (2, [])
    assert message in outcome.err


def test_broken_json_is_named_with_its_line(take):
    assert "floor.json, line 2: It is not JSON" in take(floor='{"a":\n,}').err


def test_another_day_of_the_same_name_replaces_nothing(take):
    assert take().code == take().code == 0
    assert "another day called “monday”" in take(CSV.replace("no motion", "motion")).err
    assert day().readings[0, 0] == 0


def test_dated_rows_split_at_midnight_and_later_imports_fill_in(take):
    take("time,pir,price\n2024-05-01 23:59,1,1\n2024-05-02 00:00,0,1\n")
    bigger = FLOOR | {"sensors": [{"id": "air", "type": "co2", "area": "lab"}, *FLOOR["sensors"]]}
    assert take("time,air,price\n2024-05-02 00:00,600,1\n2024-05-02 00:01,650,1\n", bigger).code == 0
    assert storage.day_names(store.dataset("o")) == ["2024-05-01", "2024-05-02"]
    np.testing.assert_array_equal(day("2024-05-02").readings[:, :2], [[600, 0], [650, np.nan]])
    assert "it lacks “air”" in take().err


def test_the_hour_that_comes_twice_is_kept_once(take):
    times = pd.date_range("2024-10-27 00:00", periods=240, freq="min", tz="UTC").tz_convert("Europe/Paris")
    found = take("time,pir,price\n" + "".join(f"{time},1,1\n" for time in times)).json
    assert (found["steps"], found["set_aside"]) == (180, 60)


def test_robods_three_files_become_one_floor(wattloom, shared_data):
    folder, floor = shared_data / "occupancy/robod", workspace.SHIPPED / "occupancy/robod.json"
    found = wattloom("import", "occupancy", folder, "--name", "o", "--floor", floor, "--json").json
    assert (found["days"], found["areas"]) == (29, 3)
    rows = pd.read_csv(folder / "combined_Room3.csv", nrows=288)
    np.testing.assert_array_equal(day("2021-09-07").counts[:, 2], rows.occupant_count)
    np.testing.assert_allclose(day("2021-09-07").readings[:, 6], rows.indoor_co2, rtol=1e-6)
