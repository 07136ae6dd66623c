"""OpenDSM's daily model, run by benchmarks.verification in an environment of its own.

Reads a CSV of days (building, electric, date, kwh, celsius, scored), and writes it back with the
prediction for each scored day and the CPU seconds that each building took.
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
    earlier, later = (frame[days["scored"].to_numpy() == kind].asfreq("D") for kind in (False, True))
    electric = bool(days["electric"].iloc[0])
    start = time.process_time()
    baseline = eemeter.DailyBaselineData(earlier, is_electricity_data=electric)
    model = eemeter.DailyModel().fit(baseline, ignore_disqualification=True)
    reporting = eemeter.DailyReportingData(later[["temperature"]], is_electricity_data=electric)
    predicted = model.predict(reporting, ignore_disqualification=True)["predicted"]
    seconds = time.process_time() - start
    return days[days["scored"]].assign(predicted=predicted[scored].to_numpy(), seconds=seconds)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    buildings = [days for _, days in pd.read_csv(sys.argv[1]).groupby("building")]
    predict(buildings[0])  # its first call compiles
    pd.concat(map(predict, buildings)).to_csv(sys.argv[1], index=False)
