"""A register that arrives in successive files counts as if it had come in one."""

import numpy as np
import pandas as pd
import pytest

from core import meters, store
from core.ingest.options import Question

TIMES = pd.date_range("2024-01-01", periods=60, freq="2h")
FAULTS = ["none", "rollover", "reset", "reset to zero", "dip to zero", "dip to half", "spike"]


def table(rows, *columns, heading="meter,time,Register kWh", times=TIMES):
    return [
        heading,
        *(",".join(["Mill", str(times[row]), *(str(column[row]) for column in columns)]) for row in rows),
    ]


def totals(name="site"):
    dataset = store.dataset(name)
    records = meters.iter_records(dataset, meters.all_meters(dataset).index)
    return {record.meter: record.filled.series.value.sum().round(6) for record in records}


def register(fault, random, at):
    """Its readings with a fault at one of them, and the use that they show."""
    use = random.integers(2, 9, len(TIMES))
    values = 50_000 + use.cumsum()
    if fault == "rollover":
        values = (values + 100_001 - values[at]) % 100_000
    elif fault.startswith("reset"):
        use[at] *= fault == "reset"
        values[at:] = use[at:].cumsum()
    elif fault != "none":
        values[at] *= {"dip to zero": 0, "dip to half": 0.5, "spike": 1.5}[fault]
    return values, use[1:].sum()


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("seed", [1, *(pytest.param(n, marks=pytest.mark.slow) for n in range(2, 6))])
def test_any_split_of_a_register_gives_the_same_total(load, write, fault, seed):
    random = np.random.default_rng([seed, FAULTS.index(fault)])
    at = random.integers(5, 55)
    values, expected = register(fault, random, at)
    cuts = np.unique([*random.integers(1, 60, 3), *at + random.integers(0, 2, 2)])
    parts = np.split(np.arange(60), cuts)
    if seed % 2:
        parts += [parts[1], np.arange(at - 3, at + 1)]
        parts = [parts[number] for number in random.permutation(len(parts))]
    for number, rows in enumerate(parts):
        path = write(table(rows, values), f"parts/{number}.csv")
        load(path)
    load(path.parent, "together")
    load(table(range(60), values), "whole")
    assert totals() == totals("together") == totals("whole") == {"Mill": expected}


@pytest.mark.parametrize("step", ["h", "D", "MS"])
def test_a_reading_of_each_meter_in_each_file(load, step):
    for number, time in enumerate(pd.date_range("2024-01-01", periods=4, freq=step)):
        rows = [f"Mill,{time},{5000 + 10 * number}", f"Gym,{time},{700 + 10 * number}"]
        got = load(["meter,time,kWh", *rows], register=not number)
        assert got.total == (20 if number else 0)
    assert totals() == {"Mill": 30, "Gym": 30}


@pytest.mark.parametrize(
    ("heading", "names"),
    [("meter", ["1001", "1002"]), ("building", [f"Hall {n}" for n in range(25)]), ("where", ["Mill", "Gym"])],
)
def test_names_that_stand_once_in_each_file_are_meters(load, heading, names):
    for day in range(3):
        rows = [f"{name},{TIMES[12 * day]},{500 * (n + 1) + 7 * day}" for n, name in enumerate(names)]
        load([f"{heading},time,Cumulative kWh", *rows])
    assert totals() == dict.fromkeys(names, 14)


def test_lone_readings_in_numbered_files_need_a_name(load, write):
    paths = [write(["time,Cumulative kWh", f"{TIMES[n]},{500 + 7 * n}"], f"day {n}.csv") for n in range(3)]
    with pytest.raises(Question, match="names no meter"):
        load(paths[0])
    for path in paths:
        load(path, meter="Mill")
    assert totals() == {"Mill": 14}


def test_a_lone_reading_that_may_be_a_register_says_that_it_needs_two(load):
    with pytest.raises(Question, match="A register needs two"):
        load(table([0], [5000], heading="meter,time,kWh"))


def test_a_dip_in_one_tariff_costs_the_other_nothing(load):
    random = np.random.default_rng(1)
    day, day_use = register("dip to half", random, 29)
    night, night_use = register("none", random, 0)
    for rows in (range(30), [30], range(31, 60)):
        load(table(rows, day, night, heading="meter,time,1.8.1 kWh,1.8.2 kWh"))
    assert totals() == {"Mill": day_use + night_use}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ([[0], [50_000], [50_004], [50_009]], [0, 0, 4, 9]),
        ([[0], [5], [9]], [0, 0, 9]),
        ([[1000, 1004, 1009], [50_000, 50_003], [50_005]], [9, 12, 14]),
    ],
)
def test_no_lifetime_total_is_booked_between_files(load, files, expected):
    values = np.concatenate(files)
    parts = np.split(np.arange(len(values)), np.cumsum([len(file) for file in files])[:-1])
    for rows, total in zip(parts, expected, strict=True):
        load(table(rows, values))
        assert sum(totals().values()) == total


@pytest.mark.parametrize("first", [30, 1])
def test_namesakes_each_count_on_from_their_own_readings(load, write, first):
    random = np.random.default_rng(2)
    sites = {site: register("none", random, 0) for site in ("north", "south")}
    for rows in (range(first), range(first, 60)):
        for number, (site, (values, _)) in enumerate(sites.items()):
            lines = ["time,Cumulative kWh", *(f"{TIMES[row]},{values[row] + 900 * number}" for row in rows)]
            path = write(lines, f"{site}/main.csv")
        load(path.parent.parent)
    assert sorted(totals().values()) == sorted(use for _, use in sites.values())


def test_a_real_register_in_halves_is_asked_about_once(load, shared_data):
    lines = (shared_data / "exports/meters/metasys_trend_register.csv").read_text().splitlines()
    half = len(lines) // 2
    with pytest.raises(Question, match="may be a running total"):
        load(lines[:half])
    load(lines[:half], register=True)
    load(lines[half:])
    assert totals() == {"POWER.MON1.TOTAL": 4600}


def test_undoing_an_import_forgets_its_readings(load):
    values = [100, 104, 900, 111]
    load(table([0, 1], values))
    load(table([2], values))
    store.undo("site")
    assert load(table([3], values)).kwh() == [4, 7]
