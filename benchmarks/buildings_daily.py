"""One whole year predicting the next: the daily model beside day-type means and OpenDSM."""

import os
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

import numpy as np
import pandas as pd
from platformdirs import user_cache_path

from core.buildings.daily_model import accuracy, predict_from_weather, predict_next_year
from core.buildings.screening import screen

OPENDSM = ["opendsm==1.2.7", "pandas<3", "multimethod<2"]
SOUND_DAYS = 328  # nine tenths of a year, as OpenDSM asks of a baseline


def day_type_means(known, _known_rest, days, _rest):
    weekday, weekend = (known.daily[known.on_weekend == kind].mean() for kind in (False, True))
    return np.where(days.on_weekend, weekend, weekday)


MODELS = {
    "Day-type means": day_type_means,
    "Change points alone": predict_from_weather,
    "Wattloom": predict_next_year,
}


def sound_pairs(histories, known, years):
    """Each building's usable days with weather in two years, where both have enough."""
    pairs = {}
    for building, history in histories.items():
        usable = [screen(history[history.within(year)], known).days for year in years]
        usable = [days[~np.isnan(days.temperature)] for days in usable]
        if all(len(days) >= SOUND_DAYS and days.daily.sum() > 0 for days in usable):
            pairs[building] = usable
    return pairs


def score(predict, pairs):
    """Each building's errors and CPU seconds. Day types come from the calendar, never from the readings."""
    rows = []
    for old, new in pairs.values():
        start = time.process_time()
        predicted = predict(old, old.day_off, new, new.day_off)
        rows.append(_errors(new.daily, predicted, time.process_time() - start))
    return pd.DataFrame(rows)


def score_opendsm(pairs, electric, python):
    frames = [
        pd.DataFrame({"date": days.dates, "kwh": days.daily, "celsius": days.temperature}).assign(
            building=building, electric=electric, scored=scored
        )
        for building, years in pairs.items()
        for scored, days in zip((False, True), years, strict=True)
    ]
    with tempfile.TemporaryDirectory() as folder:
        exchange = Path(folder) / "days.csv"
        pd.concat(frames).to_csv(exchange, index=False)
        # Importing core tells numba to keep its cache in the workspace, through code that OpenDSM lacks.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
        script = Path(__file__).with_name("opendsm_daily.py")
        subprocess.run([python, "-P", script, exchange], check=True, env=environment)
        results = pd.read_csv(exchange).groupby("building")
    return pd.DataFrame(
        _errors(days["kwh"].to_numpy(), days["predicted"].to_numpy(), days["seconds"].iloc[0])
        for _, days in results
    )


def _errors(measured, predicted, seconds):
    found = accuracy(measured, predicted)
    return {"cv_rmse": found.cv_rmse, "yearly_miss": abs(found.nmbe), "seconds": seconds}


def opendsm_python():
    """An interpreter with OpenDSM, which needs an older pandas; installed once, in the user's cache."""
    folder = user_cache_path("wattloom-benchmarks") / "opendsm"
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    if not python.exists():
        venv.create(folder, with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *OPENDSM], check=True)
    return python
