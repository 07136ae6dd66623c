"""OpenDSM's daily model, run by benchmarks.buildings in an environment of its own.

Reads a CSV of days (building, date, kwh, celsius, scored), and writes it back with the prediction for
each scored day and the CPU seconds that each building took.
"""

import logging
import sys
import time
import warnings

import pandas as pd
from opendsm import eemeter


def predict(days):
    frame = pd.DataFrame({"observed": days["kwh"], "temperature": days["celsius"] * 1.8 + 32})
    frame.index = pd.DatetimeIndex(days["date"], tz="UTC")
    scored = frame.index[days["scored"]]
    frame.loc[scored, "observed"] = float("nan")
    frame = frame.asfreq("D")
    start = time.process_time()
    baseline = eemeter.DailyBaselineData(frame, is_electricity_data=True)
    model = eemeter.DailyModel().fit(baseline, ignore_disqualification=True)
    reporting = eemeter.DailyReportingData(frame[["temperature"]], is_electricity_data=True)
    predicted = model.predict(reporting, ignore_disqualification=True)["predicted"]
    seconds = time.process_time() - start
    return days[days["scored"]].assign(predicted=predicted[scored].to_numpy(), seconds=seconds)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    buildings = [days for _, days in pd.read_csv(sys.argv[1]).groupby("building")]
    predict(buildings[0])  # its first call compiles
    pd.concat(map(predict, buildings)).to_csv(sys.argv[1], index=False)
