import numpy as np
import pytest

from core import meters, shapes

HOURS = np.arange(24)


def days(count, opens=8, closes=18, rise=1.0, seed=0):
    busy = (HOURS - opens) % 24 < (closes - opens) % 24
    return (1 + rise * busy) * np.random.default_rng(seed).normal(1, 0.01, (count, 24))


def found(dataset):
    return {(one.building, one.kind): one.sentence for one in shapes.clusterings(dataset).standouts}


def test_a_building_is_held_against_its_own_use(stored):
    readings = {f"office {n}": days(60, 7 + n % 3, 17 + n % 2, 0.8 + n / 10, n) for n in range(8)}
    readings |= {"nocturnal": days(60, 22, 6), "always on": days(60, rise=0.03), "car park": days(60, 20, 6)}
    sentences = found(stored(readings, {"use": ["Office"] * 10 + ["Car park"]}))
    assert set(sentences) == {("nocturnal", "unlike"), ("always on", "unlike")}
    assert sentences["nocturnal", "unlike"].startswith("Its day is high at 22:00–06:00")
    assert sentences["always on", "unlike"].startswith(
        "Its day is nearly flat. The usual day of the use “Office”"
    )


def test_giving_one_building_a_use_hides_no_other(stored):
    readings = {f"office {n}": days(60, 7 + n % 3, 17 + n % 2, 0.8 + n / 10, n) for n in range(8)}
    dataset = stored(readings | {"nocturnal": days(60, 22, 6)}, {"use": ["Office"] + [meters.UNKNOWN] * 8})
    assert set(found(dataset)) == {("nocturnal", "unlike")}


def test_new_hours_are_a_change_but_seasons_and_size_are_none(stored):
    summer = (np.arange(731) % 366 // 122 == 1)[:, None]
    readings = {
        "moved": np.vstack([days(366), days(365, 14, 23)]),
        "left on": np.vstack([days(366), days(365, rise=0.05)]),
        "seasonal": np.where(summer, days(731, 20, 6), days(731)),
        "grown": np.vstack([days(366), 3 * days(365)]),
    }
    sentences = found(stored(readings))
    assert set(sentences) == {("moved", "changed"), ("left on", "changed")}
    assert "In 2024 its day was high at 08:00–18:00" in sentences["moved", "changed"]
    assert "In 2025 it was high at 14:00–23:00" in sentences["moved", "changed"]


@pytest.mark.parametrize(
    ("rises", "name"),
    [
        ((0.04, 0.04, 0.04), "Nearly flat"),
        ((0.04, 0.04, 1), "Nearly flat, or night-heavy"),
        ((1, 1, 1), "Night peak"),
    ],
)
def test_a_ripple_at_night_is_no_night_peak(stored, rises, name):
    readings = {f"night {n}": days(40, 22, 6, rise, n) for n, rise in enumerate(rises)}
    result = shapes.clustering(stored(readings | {"office": days(40)}), k=2)
    assert set(result.names) == {"Midday peak", name}
    assert result.buildings["swing"]["office"] == pytest.approx(1 / (1 + 10 / 24), abs=0.01)
