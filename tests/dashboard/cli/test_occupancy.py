import json

import pandas as pd
import pytest

from core import store
from core.occupancy import MODELS
from core.runtime import workspace
from dashboard.pages.occupancy import PAGE, findings

EXAMPLE = workspace.SHIPPED / "examples/occupancy"
ROOMS = ["office", "studio", "meeting", "kitchen"]


@pytest.fixture
def replay(wattloom, tmp_path):
    """Replays a table, as `friday.csv`, after training on the example."""
    assert wattloom("import", "occupancy", EXAMPLE, "--name", "o").code == 0

    def run(table, *options, out=tmp_path / "out"):
        table.to_csv(tmp_path / "friday.csv", index=False)
        return wattloom(
            "occupancy", "o", "--replay", tmp_path / "friday.csv", "--out", out, "--json", *options
        )

    return run


@pytest.fixture
def friday():
    table = pd.read_csv(EXAMPLE / "readings.csv")
    table = table[table.time.str[:10] == table.time.iloc[-1][:10]]
    return table.assign(time=table.time.str[11:]).reset_index(drop=True)


def test_the_cost_is_that_of_the_lights_written_and_true_counts_do_not_steer_them(replay, friday, tmp_path):
    (day,) = replay(friday).json["days"]
    lights = pd.read_csv(tmp_path / "out/friday.csv")
    assert (list(lights), len(lights)) == (ROOMS, len(friday))
    assert day["cost"] == (lights * 1 + (1 - lights) * 4 * friday[ROOMS]).iloc[:-1].sum().sum()

    (blind,) = replay(friday.drop(columns=[*ROOMS, "hall"])).json["days"]
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "out/friday.csv"), lights)
    assert blind["cost"] is None
    assert blind["expected_cost"] == pytest.approx(day["cost"], rel=0.25)


def test_the_lights_never_overwrite_the_readings(replay, friday, tmp_path):
    assert "would overwrite" in replay(friday, out=tmp_path).err
    assert "time" in pd.read_csv(tmp_path / "friday.csv")


def test_the_oracle_needs_true_counts(replay, friday):
    outcome = replay(friday.drop(columns="office"), "--model", "oracle")
    assert (outcome.code, "true count" in outcome.err) == (2, True)


def test_two_undated_files_of_one_name_are_not_merged(replay, friday, tmp_path):
    (other := tmp_path / "other").mkdir()
    friday[:50].to_csv(other / "friday.csv", index=False)
    outcome = replay(friday, "--replay", other)
    assert (outcome.code, "also the day “friday”" in outcome.err) == (2, True)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"model": "filter", "comfort": 4, "outages": True},
        {"model": "hmm", "alpha": 100, "day": "2025-03-03"},
        {"model": "timeout", "comfort": 2, "outages": True},
    ],
)
def test_the_page_and_the_command_give_one_answer(wattloom, tmp_path, settings):
    floor = json.loads((EXAMPLE / "floor.json").read_text())
    floor["cost"]["sensors_blanked_per_step"] = 1
    floor["prices"] = {"kwh": 0.4, "dark_hour": 0.2, "room_watts": {"studio": 350}}
    (tmp_path / "floor.json").write_text(json.dumps(floor))
    wattloom(
        "import", "occupancy", EXAMPLE / "readings.csv", "--floor", tmp_path / "floor.json", "--name", "o"
    )
    view = PAGE.view_of(settings, store.dataset("o"))
    download = PAGE.slots["bills"].draw(view).table().set_index("policy").iloc[:, 2:]
    total, kwh = download[download.index.str.startswith(MODELS[view.model].replace("5-minute t", "T"))].iloc[
        0
    ]

    options = [
        f"--{name}" if value is True else f"--{name}={value}"
        for name, value in settings.items()
        if name != "day"
    ]
    stored = wattloom("occupancy", "o", "--day", view.steps.name, "--json", *options).json
    from_file = wattloom("occupancy", "o", "--replay", EXAMPLE / "readings.csv", "--json", *options).json
    for found in (stored, from_file):
        (day,) = (day for day in found["days"] if day["day"] == view.steps.name)
        assert (day["cost"], day["kwh"]) == pytest.approx((100 * total, kwh))
        assert day["trained_on"] == ("day" in settings)
    assert PAGE.slots["headline"].draw(view).tiles[3].value == findings.kwh(stored["year"]["saved_kwh"])


def test_a_stored_day_under_another_file_name_is_still_not_trained_on(wattloom, tmp_path):
    table = pd.read_csv(EXAMPLE / "readings.csv")
    for number, (_, rows) in enumerate(table.groupby(table.time.str[:10])):
        for name in (f"day{number}.csv", "copy.txt"):
            rows.assign(time=rows.time.str[11:]).to_csv(tmp_path / name, index=False)
    wattloom(
        "import",
        "occupancy",
        *sorted(tmp_path.glob("day*")),
        "--floor",
        EXAMPLE / "floor.json",
        "--name",
        "o",
    )
    options = "occupancy", "o", "--model", "filter", "--json"
    assert (
        wattloom(*options, "--replay", tmp_path / "copy.txt").json["mean_cost"]
        == wattloom(*options).json["mean_cost"]
    )
