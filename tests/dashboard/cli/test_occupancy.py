import pandas as pd
import pytest

from core.runtime import workspace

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
