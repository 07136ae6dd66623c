"""The CPU seconds that NREL-PySAM takes over the bills of `benchmarks.usage`."""

import csv
import json
import sys
import time
from pathlib import Path

from PySAM import Utilityrate5, UtilityRateTools

HOURS = 8760


def model_of(record: dict, years: int) -> Utilityrate5.Utilityrate5:
    model = Utilityrate5.new()
    model.assign(
        {"ElectricityRates": UtilityRateTools.URDBv8_to_ElectricityRates(record) | {"rate_escalation": [0]}}
    )
    model.assign(
        {"Lifetime": {"analysis_period": years, "inflation_rate": 0, "system_use_lifetime_output": 0}}
    )
    model.assign({"SystemOutput": {"gen": [0] * HOURS, "degradation": [0]}})
    if record.get("lookbackpercent"):
        model.value("ur_yearzero_usage_peaks", [0] * 12)
    return model


def main(folder: Path, building_years: int, years: int) -> None:
    with (folder / "loads_2018.csv").open() as file:
        loads = [list(map(float, column[1:])) for column in list(zip(*csv.reader(file), strict=True))[1:]]
    models = [model_of(json.loads(path.read_text()), years) for path in sorted(folder.glob("urdb/*.json"))]
    scaled = [
        [kw * (1 + number / 100) for kw in loads[number % len(loads)]] for number in range(building_years)
    ]
    start = time.process_time()
    for number, load in enumerate(scaled):
        model = models[number % len(models)]
        model.Load.load = load
        model.execute(0)
    print(time.process_time() - start)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
