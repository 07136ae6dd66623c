"""Messages as the table that each kind's importer reads."""

from collections.abc import Collection

import pandas as pd

TIME = "Time"
NAME = "#name"
CARRIED_READINGS = 12
NAMING = {
    "meters": "meter",
    "air": "location",
    "regions": "region",
    "weather": "station",
    "occupancy": "sensor_name",
}
"""For what a feed holds, the role of the column that tells its series apart."""


def as_table(holds: str, rows: pd.DataFrame, heard: Collection[str]) -> pd.DataFrame:
    """`rows` have a TIME, a NAME, and the messages' fields. Only the names `heard` have new ones."""
    if holds == "occupancy":
        return _event_log(rows)
    rows = rows[rows[NAME].isin(heard)].dropna(axis="columns", how="all")
    # The measures of one moment may come in a message each.
    rows = rows.groupby([TIME, NAME], sort=False).last().reset_index()
    if holds != "air":
        rows = rows[rows.duplicated(NAME, keep=False)]
    if not rows[NAME].any():
        return rows.drop(columns=NAME)
    return rows.rename(columns={NAME: NAMING[holds].capitalize()})


def carried_on(holds: str, rows: pd.DataFrame) -> pd.DataFrame:
    """The rows that go into the next table too.

    A reading's length and a register's use show only against the readings before. A sensor's state holds
    until its next event, so the day's log is read whole.
    """
    if holds == "air":
        return rows[:0]
    if holds == "occupancy":
        days = rows[TIME].str[:10]
        return rows[days == days.iloc[-1]]
    return rows.groupby(NAME).tail(CARRIED_READINGS)


def _event_log(rows: pd.DataFrame) -> pd.DataFrame:
    events = rows.melt([TIME, NAME], var_name="#field", value_name="#state", ignore_index=False).dropna()
    fields = events["#field"].mask(events["#field"].str.lower().isin(["value", "state"]), "")
    sensors = (events[NAME].astype(str) + " " + fields).str.strip()
    return pd.DataFrame({TIME: events[TIME], "Sensor": sensors, "State": events["#state"]}).sort_index()
