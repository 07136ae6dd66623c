"""The daily model's held-out error, beside day-type means and OpenDSM."""

import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

import numpy as np
import pandas as pd
from platformdirs import user_cache_path

from core.buildings.daily_model import accuracy, predict_daily, predict_from_weather
from core.buildings.sites import iter_sites
from core.buildings.verification import has_weather

OPENDSM = ["opendsm==1.2.7", "pandas<3", "multimethod<2"]
STRIDE, TUNED_ON = 17, (4, 8, 12)  # places in name order, modulo the stride
FIRST_WEEK = np.datetime64("2010-01-04")


def day_type_means(known, _known_rest, days, _rest):
    weekday, weekend = (known.daily[known.on_weekend == kind].mean() for kind in (False, True))
    return np.where(days.on_weekend, weekend, weekday)


MODELS = {
    "Day-type means": day_type_means,
    "Change points alone": predict_from_weather,
    "Wattloom": predict_daily,
}


def scored_buildings(dataset, ids):
    """Complete days with weather, for the buildings that the model was not tuned on."""
    wanted = [building for place, building in enumerate(sorted(ids)) if place % STRIDE not in TUNED_ON]
    complete = {site.id: history.complete() for site, history in iter_sites(dataset, wanted)}
    return {name: days[~np.isnan(days.temperature)] for name, days in complete.items() if has_weather(days)}


def held_out(days, weeks):
    """Every second block of so many weeks."""
    return (days.dates - FIRST_WEEK).astype(int) // (7 * weeks) % 2 == 1


def score(predict, buildings, weeks):
    """Each building's CV(RMSE) and CPU seconds. Day types come from the calendar, never from the readings."""
    rows = []
    for days in buildings.values():
        scored, rest = held_out(days, weeks), days.on_weekend | days.holiday
        start = time.process_time()
        predicted = predict(days[~scored], rest[~scored], days[scored], rest[scored])
        rows.append((accuracy(days.daily[scored], predicted).cv_rmse, time.process_time() - start))
    return pd.DataFrame(rows, index=list(buildings), columns=["cv_rmse", "seconds"])


def score_opendsm(buildings, weeks, python):
    frames = [
        pd.DataFrame(
            {
                "date": days.dates,
                "kwh": days.daily,
                "celsius": days.temperature,
                "scored": held_out(days, weeks),
            }
        ).assign(building=building)
        for building, days in buildings.items()
    ]
    with tempfile.TemporaryDirectory() as folder:
        exchange = Path(folder) / "days.csv"
        pd.concat(frames).to_csv(exchange, index=False)
        subprocess.run([python, "-P", Path(__file__).with_name("opendsm_daily.py"), exchange], check=True)
        results = pd.read_csv(exchange).groupby("building")
    errors = results.apply(
        lambda days: accuracy(days["kwh"].to_numpy(), days["predicted"].to_numpy()).cv_rmse
    )
    return pd.DataFrame({"cv_rmse": errors, "seconds": results["seconds"].first()})


def opendsm_python():
    """An interpreter with OpenDSM, which needs an older pandas; installed once, in the user's cache."""
    folder = user_cache_path("wattloom-benchmarks") / "opendsm"
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    if not python.exists():
        venv.create(folder, with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *OPENDSM], check=True)
    return python
