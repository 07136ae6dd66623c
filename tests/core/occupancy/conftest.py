import pytest

from core.demo.occupancy import Office
from core.floor import Floor
from core.floor.parse import parse_floor
from core.ingest.files import gather
from core.ingest.occupancy import read_days
from core.ingest.options import Options
from core.ingest.report import Report
from core.occupancy import train


@pytest.fixture(scope="session")
def public_floor(shared_data):
    """`public_floor("office41", "train.csv")` gives the floor and those days."""

    def read(name, *paths):
        folder = shared_data / "occupancy" / name
        floor = parse_floor((folder / "floor.json").read_bytes(), "floor.json")
        return floor, read_days(gather(folder / path for path in paths), floor, Options(), Report())[0]

    return read


@pytest.fixture(scope="session")
def suite():
    """Four rooms off a hall, in one-minute steps. Nothing watches room d."""
    return Floor(
        step_seconds=60,
        cost={"light_cents_per_step": 1, "dark_cents_per_person_step": 4, "action_lag_steps": 1},
        areas=[
            *({"id": room, "light": True} for room in "abcd"),
            {"id": "hall"},
            {"id": "out", "kind": "outside"},
        ],
        doors=[{"between": ["hall", area]} for area in [*"abcd", "out"]],
        sensors=[
            {"id": "motion_a", "type": "motion", "area": "a"},
            {"id": "motion_b", "type": "motion", "area": "b"},
            {"id": "door_c", "type": "door_counter", "between": ["c", "hall"]},
            {"id": "robot", "type": "robot"},
        ],
    )


@pytest.fixture(scope="session")
def week(suite):
    office = Office(suite, people=3, seed=1)
    return [office.day(f"day{number}") for number in range(5)]


@pytest.fixture(scope="session")
def fitted(suite, week):
    return train("filter", suite, week[:3])
