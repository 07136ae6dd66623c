"""A small school with a timetable, for the air tests."""

import numpy as np
import pandas as pd

from core.air.grid import STEPS_PER_DAY, Grid
from core.ingest.air import IMPORTER, AirOptions

ZONE = "Europe/Berlin"
ROOMS = ("A", "B", "<b>C&D</b>", "E")


def levels(days=35, seed=0):
    """CO2 by time and room. It starts on a Monday, and includes the autumn clock change."""
    random = np.random.default_rng(seed)
    times = pd.date_range("2024-10-07", periods=days * STEPS_PER_DAY, freq="15min", tz=ZONE)
    hour, day = np.array(times.hour + times.minute / 60), np.arange(len(times)) // STEPS_PER_DAY
    columns = {}
    for number, room in enumerate(ROOMS):
        lesson = (times.day_of_week < 5) & (times.day_of_week != number)
        height = random.uniform(450, 1100, days + 1)[day] * lesson
        columns[room] = (
            430 + height * np.exp(-((hour - 10 - number) ** 2) / 2) + random.normal(0, 8, len(times))
        )
    return pd.DataFrame(columns, times).round()


def grid(table, **optional):
    start = int(table.index[0].timestamp())
    return Grid(start, ZONE, tuple(table), table.to_numpy(np.float32).T.copy(), **optional)


def imported(table, folder, name="school"):
    from core import store

    long = table.rename_axis(index="time", columns="room").stack().dropna().rename("CO2 (ppm)")
    long.to_csv(folder / "readings.csv")
    IMPORTER.run([folder / "readings.csv"], name, AirOptions(timezone=ZONE))
    return store.dataset(name)
