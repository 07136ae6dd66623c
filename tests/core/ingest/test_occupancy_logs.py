"""Event logs, with and without a floor file."""

import json

import numpy as np
import pandas as pd
import pytest

from core import store
from core.floor import storage
from core.ingest.occupancy.naming import looks_like_occupancy
from core.ingest.report import Layout
from tests.core.occupancy import sites

FLOOR = {
    "step_seconds": 60,
    "areas": [{"id": "study", "light": True}, {"id": "out", "kind": "outside"}],
    "doors": [{"between": ["study", "out"]}],
    "sensors": [{"id": "binary_sensor.study_motion", "type": "motion", "area": "study"}],
}
EVENTS = [
    ("08:00:05", 1),
    ("08:00:40", 0),
    ("08:02:10", 1),
    ("08:06:40", 0),
    ("08:15:00", 1),
    ("08:16:40", 0),
]
HELD = [1, 0, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1]
HOME_ASSISTANT = "entity_id,state,last_changed", "binary_sensor.study_motion,{},2024-06-14T{}.000Z"


def log(header, row, states=("off", "on"), events=EVENTS):
    return "\n".join([header, *(row.format(states[on], time) for time, on in events)]) + "\n"


@pytest.fixture
def take(wattloom, tmp_path):
    def run(text, *options, floor=None, file="log.csv"):
        (tmp_path / file).write_text(text)
        if floor:
            (tmp_path / "floor.json").write_text(json.dumps(floor))
            options = (*options, "--floor", tmp_path / "floor.json")
        return wattloom("import", "occupancy", tmp_path / file, "--name", "o", "--json", *options)

    return run


def floor():
    return storage.load_floor(store.dataset("o"))


def readings(day="2024-06-14"):
    return storage.load_day(store.dataset("o"), floor(), day).readings.T


def placed():
    return {
        sensor.id: (sensor.type, floor().labels[floor().index[sensor.area]]) for sensor in floor().sensors
    }


@pytest.mark.parametrize("given", [FLOOR, None])
def test_each_state_holds_until_the_next_event(take, given):
    assert take(log(*HOME_ASSISTANT), floor=given).json["steps"] == 17
    assert readings().tolist() == [HELD]


@pytest.mark.parametrize(
    ("header", "row", "states"),
    [
        ("Timestamp;Point Name;Present Value", "14.06.2024 {1};Study Occ Sensor;{0}", ("Inactive", "Active")),
        ("when,what,now", "2024-06-14 {1},Study,{0}", ("Unoccupied", "Occupied")),
        ("time,room,type,value", "2024-06-14 {1},Study,motion,{0}", ("0", "1")),
        ("time,room,PIR", "2024-06-14 {1},Study,{0}", ("false", "true")),
        ("Timestamp,Study PIR", "2024-06-14 {1},{0}", ("0.0", "1.0")),
        ("Timestamp,Trend Flags,Status,Value", "14-Jun-2024 {1},{{ }},{{ok}},{0} {{ok}}", ("false", "true")),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_building_systems_logs_read_alike(take, header, row, states, order):
    assert take(log(header, row, states, EVENTS[::order]), file="Study_Occupancy.csv").code == 0
    assert list(placed().values()) == [("motion", "Study")]
    assert readings().tolist() == [HELD]


def test_names_propose_and_values_confirm(take):
    reports = {
        "binary_sensor.front_door_motion": ("on", "off"),
        "binary_sensor.lab_2_pir": ("off", "on"),
        "sensor.lab_2_co2": ("455", "612.5"),
        "sensor.lab_2_occupancy": ("0", "3"),
        "sensor.lab_2_motion_battery": ("100", "99"),
        "sensor.grid_co2": ("0.21", "0.19"),
        "binary_sensor.lab_2_door": ("on", "off"),
        "light.lab_2_motion": ("on", "off"),
        "weather.home": ("rainy", "sunny"),
    }
    rows = [
        f"{name},{state},2024-06-14 08:0{n}:00"
        for name, its in reports.items()
        for n, state in enumerate(its)
    ]
    outcome = take("\n".join([HOME_ASSISTANT[0], *rows]))
    assert placed() == {
        "binary_sensor.front_door_motion": ("motion", "Front door"),
        "binary_sensor.lab_2_pir": ("motion", "Lab 2"),
        "sensor.lab_2_co2": ("co2", "Lab 2"),
        "sensor.lab_2_occupancy": ("camera", "Lab 2"),
    }
    assert readings()[2].tolist() == [455, 612.5]
    assert {column["heading"]: column["cells"] for column in outcome.json["columns"]} == dict.fromkeys(
        reports, 2
    )


def test_a_switch_whose_name_says_nothing_is_a_question(take):
    text = log("time,sensor,state", "2024-06-14 {1},B12,{0}")
    assert "“B12” do not say" in take(text).err
    assert take(text, "--answer", "on and off=motion").code == 0
    assert readings().tolist() == [HELD]


def test_a_sensor_that_the_floor_file_lacks_is_a_question(take):
    text = log(*HOME_ASSISTANT) + "binary_sensor.hall_motion,on,2024-06-14T08:01:00Z"
    assert "no sensor called “binary_sensor.hall_motion”" in take(text, floor=FLOOR).err
    assert take(text, "--answer", "other sensors=skip", floor=FLOOR).json["sensors"] == 1


def test_unavailable_is_silence_and_pulses_do_not_hold(take):
    events = [("08:00:00", 1), ("08:01:00", 2), ("08:04:00", 0)]
    text = log(*HOME_ASSISTANT, ("off", "on", "unavailable"), events)
    take(text + "".join(f"binary_sensor.yard_motion,on,2024-06-14T08:0{n}:30Z\n" for n in (0, 3)))
    np.testing.assert_array_equal(readings(), [[1, np.nan, np.nan, np.nan, 0], [1, 0, 0, 1, 0]])


@pytest.mark.parametrize("values", [(1, 2, 1, 3), (501, 503, 504, 507)])
def test_a_door_counter_may_report_crossings_or_their_running_total(take, values):
    counter = {"id": "gate", "type": "door_counter", "between": ["study", "out"]}
    times = ("08:00:00", "08:01:10", "08:01:40", "08:03:00")
    rows = [f"2024-06-14 {time},gate,{value}" for time, value in zip(times, values, strict=True)]
    take("\n".join(["time,sensor,value", *rows]), floor=FLOOR | {"sensors": [counter]})
    assert readings()[0, 1:].tolist() == [3, 0, 3]


def test_a_fortnight_in_utc_gives_the_local_days_a_silent_weekend_and_the_hours(take):
    counts = sites.head_counts("2025-03-24")  # the clocks go forward on the 30th
    assert take(sites.home_assistant_log(counts), "--timezone", "Europe/Berlin").json["days"] == 12
    assert floor().labels == ["Kitchen", "Meeting room", "Open office", "Studio", "Outside"]
    for day in ("2025-03-25", "2025-03-29", "2025-04-01"):
        np.testing.assert_array_equal(readings(day).T, sites.motion(counts).loc[day])
    hours = floor().hours
    assert (hours.start.hour in (7, 8), hours.end.hour, hours.weekends) == (True, 17, False)
    assert "follow the clock of Europe/Berlin" in take(log(*HOME_ASSISTANT), "--timezone", "UTC").err


def test_utc_that_cuts_the_working_day_in_two_asks_for_the_zone(take):
    text = sites.home_assistant_log(sites.head_counts(days=2), "Australia/Sydney")
    assert "--timezone" in take(text).err


def test_a_weekday_without_events_is_left_out_not_taken_for_empty(take):
    rows = [f"2024-06-{day} 08:0{n}:00,hall pir,{1 - n}" for day in (10, 12) for n in (0, 1)]
    take("\n".join(["time,sensor,state", *rows]))
    assert storage.day_names(store.dataset("o")) == ["2024-06-10", "2024-06-12"]


def test_a_later_log_adds_its_sensors_and_keeps_the_days(take):
    take(log(*HOME_ASSISTANT))
    take(log(HOME_ASSISTANT[0], "binary_sensor.hall_motion,{},2024-06-17T{}Z"))
    assert floor().labels == ["Study", "Hall", "Outside"]
    assert (readings()[0].tolist(), readings("2024-06-17")[1].tolist()) == (HELD, HELD)


def test_rows_that_drift_by_half_a_step_each_get_a_step(take):
    times = pd.date_range("2024-06-14 08:00", periods=18, freq="31s")
    text = "\n".join(
        ["time,binary_sensor.study_motion", *(f"{time},{n % 2}" for n, time in enumerate(times))]
    )
    assert take(text, floor=FLOOR | {"step_seconds": 30}).code == 0
    assert np.isfinite(readings()).sum() == 18


def test_remarks_beside_the_steps_are_no_sensor(take):
    text = "time,binary_sensor.study_motion,Remarks\n2024-06-14 08:00,1,new battery\n2024-06-14 08:01,0,"
    assert take(text, floor=FLOOR).json["steps"] == 2


def test_a_simulated_floor_takes_further_days(take):
    take(log(*HOME_ASSISTANT), floor=FLOOR | {"simulated": True})
    assert take(log(*HOME_ASSISTANT).replace("06-14", "06-17")).code == 0
    assert (store.dataset("o").simulated, len(storage.day_names(store.dataset("o")))) == (True, 2)


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (["binary_sensor.a_motion", "on"], True),
        (["Room 1", "Unoccupied"], True),
        (["sensor.energy", "12.5"], False),
    ],
)
def test_a_log_is_recognised_by_its_top(row, expected):
    assert looks_like_occupancy(Layout("log.csv", ["entity_id", "state"], [row])) is expected
