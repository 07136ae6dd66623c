"""Light control: replay speed, frame rate and a large floor. `--costs` prints the costs instead."""

import sys
from pathlib import Path

import numpy as np

from benchmarks.harness import SHARED_DATA, limit, scratch_workspace, seconds, speedup
from benchmarks.occupancy_floors import fresh_floors
from benchmarks.occupancy_pgmpy import replay_by_queries
from benchmarks.workspaces import large_floor
from core import store
from core.demo.occupancy import Office
from core.floor import Day, Floor, storage
from core.floor.parse import parse_floor
from core.ingest.files import gather
from core.ingest.occupancy import read_days
from core.ingest.options import Options
from core.ingest.report import Report
from core.occupancy import DEFAULT_ALPHA, MODELS, Model, bill, train, with_outages
from core.occupancy.adviser import sensor_savings
from core.runtime import workspace
from tests.browser import driver

DATA = SHARED_DATA / "occupancy"
FRESH_SEED = 2030
"""Settings were chosen on the floors of other seeds."""
QUERIED_STEPS = 200
"""pgmpy is timed on this many steps, and its time scaled to the day."""
COUNT_FRAMES = """() => new Promise((done) => {
    const clock = document.querySelector(".player-clock"), start = performance.now(), shown = new Set();
    const tick = (now) => {
        shown.add(clock.textContent);
        now - start < 4000 ? requestAnimationFrame(tick) : done((now - start) / shown.size);
    };
    requestAnimationFrame(tick);
})"""


def read(floor_file: Path, *paths: Path) -> tuple[Floor, list[Day]]:
    floor = parse_floor(floor_file.read_bytes(), floor_file.name)
    return floor, read_days(gather(paths), floor, Options(), Report())[0]


def office(name: str, *files: str) -> tuple[Floor, list[Day]]:
    return read(DATA / name / "floor.json", *(DATA / name / file for file in files))


def cost(floor: Floor, model: Model, day: Day) -> float:
    return bill(floor, day, model.replay(with_outages(floor, day)).lights(floor, day.price)).total


def replay_speed() -> None:
    floor, (training, day) = office("office41", "train.csv", "days/day0.csv")
    day = with_outages(floor, day)
    queries = replay_by_queries(floor, [training], DEFAULT_ALPHA)
    theirs = seconds(lambda: queries(day[:QUERIED_STEPS])) * len(day) / QUERIED_STEPS
    for name in MODELS:
        model = train(name, floor, [training])
        ours = seconds(lambda model=model: model.replay(day), repeats=5)
        limit(f"Replay a day of office41: {name}", ours, "s", 0.5)
        speedup(f"The same: {name}", ours, "a pgmpy query per area and step", theirs, 100)


def frame_rate(floors: dict[str, tuple[Floor, list[Day]]]) -> None:
    with scratch_workspace() as home:
        for name, (floor, days) in floors.items():
            with store.edit(name, "occupancy", "Benchmark") as draft:
                storage.save(draft, floor, days)
        with driver.serving(home) as address, driver.chromium() as browser:
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            for name in floors:
                page.goto(driver.as_owner(f"{address}occupancy?dataset={name}&other=hmm&at=09:00:00"))
                print(f"{name}: trained and shown in {seconds(lambda: driver.settle(page, 900)):.0f} s")
                print(f"{name}: {page.text_content('#occupancy-finding')}")
                page.select_option("[name=speed]", "60")
                page.get_by_role("button", name="Play", exact=True).click()
                limit(
                    f"A frame of two policies side by side: {name}",
                    page.evaluate(COUNT_FRAMES),
                    "ms",
                    1000 / 30,
                )


def print_costs(title: str, floor: Floor, splits: list[tuple[list[Day], list[Day]]]) -> None:
    """Mean cents a day over each split's scored days."""
    found = {}
    for name in MODELS:
        models = [(train(name, floor, training), scored) for training, scored in splits]
        found[name] = np.mean([cost(floor, model, day) for model, scored in models for day in scored])
    print(f"{title}: " + ", ".join(f"{name} {cents:,.0f}" for name, cents in found.items()), flush=True)


def costs() -> None:
    floor, days = office("office41", "train.csv", "days")
    print_costs("office41, train.csv to days/", floor, [(days[:1], days[1:])])
    print_costs("office41, without true counts", floor, [([days[0].without_counts()], days[1:])])
    print_costs(
        "office41, each of 11 days from the others",
        floor,
        [(days[:k] + days[k + 1 :], [days[k]]) for k in range(11)],
    )
    floor, days = office("office14", "data1.csv", "data2.csv")
    print_costs("office14, day 1 to day 2", floor, [(days[:1], days[1:])])
    for name, floor, days in fresh_floors(FRESH_SEED):
        print_costs(f"A fresh floor ({name}), day 1 to days 2-4", floor, [(days[:1], days[1:])])
    floor, days = read(workspace.SHIPPED / "occupancy/robod.json", DATA / "robod")
    blocks = [
        (days[: block[0]] + days[block[-1] + 1 :], days[block[0] : block[-1] + 1])
        for block in np.array_split(range(len(days)), 5)
    ]
    print_costs("ROBOD, five blocks of days", floor, blocks)
    print_costs(
        "ROBOD, without true counts", floor, [([day.without_counts() for day in a], b) for a, b in blocks]
    )


def main() -> None:
    replay_speed()
    large = large_floor()
    staff = Office(large, people=200, seed=0)
    days = [staff.day("first"), staff.day("second")]
    model = train("filter", large, days[:1])
    limit("The adviser on 400 areas", seconds(lambda: sensor_savings(model, large, days[1:])), "s", 10)
    frame_rate(
        {
            "office41": office("office41", "train.csv", "days/day0.csv"),
            "400-areas": (large, days),
        }
    )


if __name__ == "__main__":
    costs() if "--costs" in sys.argv else main()
