"""Messages as the table that each kind's importer reads."""

from collections.abc import Collection

import pandas as pd

from core.errors import InputError
from core.feeds import inbox
from core.feeds.feed import Feed
from core.floor import storage
from core.floor.parse import parse_floor

TIME = "Time"
NAME = "#name"
CARRIED_READINGS = 12
NAMING = {"meters": "meter", "air": "location", "regions": "region", "weather": "station"}
"""The role of the column that tells a table's series apart."""


def as_table(feed: Feed, rows: pd.DataFrame, heard: Collection[str]) -> pd.DataFrame:
    """`rows` have a TIME, a NAME, and the messages' fields. Only the names `heard` are new."""
    if feed.holds == "occupancy":
        return _on_steps(rows, _step_seconds(feed))
    rows = rows[rows[NAME].isin(heard)].dropna(axis="columns", how="all")
    # Measures of one moment may come in a message each.
    rows = rows.groupby([TIME, NAME], sort=False, dropna=False).last().reset_index()
    if _needs_neighbours(feed):
        rows = rows[rows.duplicated(NAME, keep=False)]
    if not rows[NAME].any():
        return rows.drop(columns=NAME)
    return rows.rename(columns={NAME: NAMING[feed.holds].capitalize()})


def carried_on(feed: Feed, rows: pd.DataFrame) -> pd.DataFrame:
    """The rows that go into the next table too."""
    if not _needs_neighbours(feed):
        return rows[:0]
    return rows.groupby(NAME).tail(CARRIED_READINGS)


def _needs_neighbours(feed: Feed) -> bool:
    """A reading's length, and a register's use, show only against the readings before it."""
    return feed.holds in ("meters", "regions", "weather")


def _on_steps(rows: pd.DataFrame, seconds: int) -> pd.DataFrame:
    """A column for each sensor and a row for each step, on this machine's clock. The later message wins."""
    moments = [pd.to_datetime(stamp, errors="coerce", format="ISO8601") for stamp in rows[TIME]]
    local = pd.DatetimeIndex([_local(moment) for moment in moments], name=TIME).floor(f"{seconds}s")
    sensors = rows.drop(columns=[TIME, NAME])
    if "value" in sensors:
        for name in rows[NAME][sensors["value"].notna()].unique():
            sensors.loc[rows[NAME] == name, name] = sensors["value"]
        sensors = sensors.drop(columns="value")
    steps = sensors.groupby(local).last()
    days = [day.asfreq(f"{seconds}s") for _, day in steps.groupby(steps.index.date)]
    return pd.concat(days).reset_index() if days else steps


def _local(moment: pd.Timestamp) -> pd.Timestamp:
    if pd.isna(moment) or moment.tzinfo is None or moment.utcoffset():
        return moment.tz_localize(None)
    return pd.Timestamp(moment.to_pydatetime().astimezone().replace(tzinfo=None))


def _step_seconds(feed: Feed) -> int:
    if dataset := feed.dataset:
        return storage.load_floor(dataset).step_seconds
    for file in (path for folder in inbox.side_files(feed).values() for path in folder.iterdir()):
        return parse_floor(file.read_bytes(), file.name).step_seconds
    raise InputError("The messages wait for a floor file", "Import one, with some readings, under this name")
