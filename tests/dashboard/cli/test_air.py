import pandas as pd
import pytest

from core import store
from core.air.grid import STEPS_PER_DAY
from dashboard.pages.air import PAGE
from tests.core.air import school


@pytest.fixture(autouse=True)
def dataset(tmp_path):
    school.imported(school.levels(10), tmp_path)


def test_out_has_each_later_point_at_its_intervals_end(wattloom, tmp_path):
    result = wattloom(
        "air", "school", "--split-at", "2024-10-14", "--out", tmp_path / "out.csv", "--json"
    ).json
    out = pd.read_csv(tmp_path / "out.csv")
    assert list(out) == ["location", "time", "probability"]
    assert len(out) == 4 * 3 * STEPS_PER_DAY
    assert (out["time"].min(), out["time"].max()) == (
        "2024-10-14T00:15:00+02:00",
        "2024-10-17T00:00:00+02:00",
    )
    assert out["probability"].between(0, 1).all()
    assert result["trained_until"] == "2024-10-13T22:00:00+00:00"
    assert list(result["models"]) == ["blend", "vote", "level", "yesterday", "hour-of-week"]
    latest = out.groupby("location")["probability"].last().to_dict()
    assert {row["location"]: row["probability"] for row in result["forecast"]} == pytest.approx(latest)


@pytest.mark.parametrize(
    ("options", "values"),
    [
        ("", {}),
        (
            "--threshold 900 --horizon 4 --model yesterday --false-alarms 7 --split-at 2024-10-11",
            {"threshold": "900", "horizon": 4, "model": "yesterday", "alarms": 7, "split": "2024-10-11"},
        ),
        (
            "--threshold 1,100 --horizon 12 --false-alarms 5 --at 2024-10-10T08:30",
            {"threshold": "1,100", "horizon": 12, "alarms": 5, "day": "2024-10-10", "time": "08:30"},
        ),
    ],
)
def test_the_page_and_the_command_give_one_answer(wattloom, monkeypatch, options, values):
    result = wattloom("air", "school", *options.split(), "--json").json
    monkeypatch.setattr("core.runtime.results.code_version", lambda: "so that the page works it out anew")
    view = PAGE.view_of(values, store.dataset("school"))
    rooms, scores = (PAGE.slots[slot].draw(view).table() for slot in ("watch", "scores"))
    forecast, models = pd.DataFrame(result["forecast"]), pd.DataFrame(result["models"].values())
    assert rooms["Room"].tolist() == forecast["location"].tolist()
    assert rooms["Chance"].tolist() == forecast["probability"].tolist()
    if "day" in values:
        for said, happened in zip(rooms["What happened"], forecast["happened"], strict=True):
            assert happened["verdict"] in said.lower()
    else:
        assert rooms.iloc[:, -1].tolist() == forecast["sentence"].tolist()
    for column, key in (
        ("Average precision", "average_precision"),
        ("Alarms that came true", "alarms_came_true"),
        ("False alarms a week", "false_alarms_per_week"),
    ):
        assert scores[column].tolist() == pytest.approx(models[key].astype(float).tolist(), nan_ok=True)
    came_true = f"{result['evaluation']['alarms_came_true']:.0%}"
    assert PAGE.slots["headline"].draw(view).tiles[3].value == came_true
    assert f"{came_true} came true" in PAGE.slots["record"].draw(view)


def test_the_text_says_when_it_fell_back_and_when_it_is_old(wattloom):
    text = wattloom("air", "school", "--pollutant", "CO2", "--threshold", 1400, "--horizon", 3).out
    assert "CO₂ above 1,400 ppm within 3 hours" in text
    assert "Too few events to learn from" in text
    assert "Out of date" in text


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("--pollutant", "PM2.5", "It holds: co2"),
        ("--threshold", "nan", "between 250 and 10,000 ppm"),
        ("--horizon", 25, "1 to 24"),
        ("--model", "oracle", "blend, vote"),
        ("--split-at", "2020-01-01", "nothing to learn from"),
        ("--split-at", "2030-01-01", "nothing to forecast"),
        ("--false-alarms", 99, "0.5, 1, 2"),
    ],
)
def test_a_bad_option_gets_one_message(wattloom, option, value, message):
    outcome = wattloom("air", "school", option, value)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err
