import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def export(tmp_path):
    """`export("north", meters=3)` writes hourly readings, and gives the command that imports them."""

    def write(name, meters=3, days=40, dataset="site"):
        hours = pd.date_range("2024-01-01", periods=24 * days, freq="h", name="time")
        rng = np.random.default_rng(list(name.encode()))
        values = 1 + rng.random((len(hours), meters)).round(3)
        path = tmp_path / f"{name}.csv"
        pd.DataFrame(values, hours, [f"{name} {number}" for number in range(meters)]).to_csv(path)
        return ["import", "meters", str(path), "--name", dataset, "--unit", "kWh", "--timezone", "UTC"]

    return write
