"""Retrofits whose saving is known: nmecr's real one, and OpenDSM's planted ones."""

from datetime import date

import numpy as np
import pandas as pd

from core import meters, store
from core.buildings.comparisons import before_and_after
from core.store import Series

NMECR_KWH = 408_142
NMECR_PERIODS = (date(2012, 3, 1), date(2013, 2, 27)), (date(2014, 2, 28), date(2015, 2, 27))
OPENDSM_PERIODS = (date(2015, 12, 26), date(2016, 12, 25)), (date(2017, 1, 5), date(2018, 1, 4))
OPENDSM_LOADS = "electricity-cdd-hdd", "electricity-cdd-only", "gas-hdd-only", "gas-intercept-only"
OPENDSM_READINGS = "daily", "billing_monthly", "billing_bimonthly"


def nmecr(shared_data):
    """The comparison of its reporting year with its baseline."""
    days = pd.read_csv(shared_data / "retrofits" / "nmecr_retrofit_daily.csv")
    start = _seconds(days["time"])
    readings = Series(start, np.full(len(days), 86400), days["eload"].to_numpy())
    dataset = _stored("nmecr", {"retrofit": readings}, _celsius(start, days["temp_f"]), "UTC")
    return before_and_after(dataset, "retrofit", *NMECR_PERIODS).comparison


def opendsm(shared_data):
    """The share avoided, of a planted 10%, by kind of load and of reading. Therms pass for kWh.

    The 10% was taken off each year's total, whatever its weather. So "least squares" gives what the daily
    files hold after weather, by a regression on the balance points that they were simulated with.
    """
    folder = shared_data / "retrofits" / "opendsm"
    readings = {}
    for load in OPENDSM_LOADS:
        for kind in OPENDSM_READINGS:
            rows = pd.read_csv(folder / f"il-{load}-{kind}.csv")
            start = _seconds(rows["start"])
            readings[f"{load} {kind}"] = Series(start[:-1], np.diff(start), rows["value"].to_numpy()[:-1])
    weather = pd.read_csv(folder / "il-tempF.csv")
    dataset = _stored(
        "opendsm", readings, _celsius(_seconds(weather["dt"]), weather["tempF"]), "America/Chicago"
    )
    shares = {
        kind: {load: _share(dataset, load, kind) for load in OPENDSM_LOADS} for kind in OPENDSM_READINGS
    }
    fahrenheit = weather.groupby(weather["dt"].str[:10])["tempF"].mean()
    shares["least squares"] = {load: _by_least_squares(folder, load, fahrenheit) for load in OPENDSM_LOADS}
    return pd.DataFrame(shares)


def _by_least_squares(folder, load, fahrenheit):
    rows = pd.read_csv(folder / f"il-{load}-daily.csv")
    used = rows.set_index(rows["start"].str[:10])["value"]
    terms = pd.DataFrame({"hdd": (60 - fahrenheit).clip(0), "cdd": (fahrenheit - 65).clip(0)})
    terms = terms[[name for name in terms if name in load]].assign(base=1)
    before, after = (used[str(first) : str(last)] for first, last in OPENDSM_PERIODS)
    expected = terms.loc[after.index] @ np.linalg.lstsq(terms.loc[before.index], before)[0]
    return 1 - after.sum() / expected.sum()


def _share(dataset, load, kind):
    fuel = meters.within(dataset, load.partition("-")[0])
    return before_and_after(fuel, f"{load} {kind}", *OPENDSM_PERIODS).comparison.avoided_share


def _stored(name, readings, celsius, zone):
    fuels = ["gas" if meter.startswith("gas") else "electricity" for meter in readings]
    with store.edit(name, "meters", "Imported") as draft:
        draft.add_series("readings", readings)
        draft.add_series("weather/temperature", {"station": celsius})
        draft.put_frame("meters", pd.DataFrame({"meter": list(readings), "timezone": zone, "fuel": fuels}))
    return store.dataset(name)


def _seconds(stamps):
    return pd.to_datetime(stamps, utc=True).dt.as_unit("s").astype("int64").to_numpy()


def _celsius(start, fahrenheit):
    return Series(start, np.zeros(len(start), np.int64), (fahrenheit.to_numpy() - 32) / 1.8)
