import pandas as pd
import pytest

from core.air.grid import STEPS_PER_DAY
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
