"""The rows of a SQL query, as a table for the importer. Nothing is ever committed.

SQLAlchemy is loaded when it is needed, so that a server starts without it.
"""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from core.errors import InputError
from core.feeds import inbox
from core.feeds.feed import Feed
from core.feeds.sources.source import TIMEOUT_SECONDS, Server

if TYPE_CHECKING:
    import sqlalchemy as sql

TABLE = "query.csv"
LOOK_BACK = pd.Timedelta(days=7)  # for rows that reach the database late
CATCH_UP = pd.Timedelta(days=92)  # further still, for a logger that hands in its backlog
CATCH_UP_EVERY_SECONDS = 86400
BEGINNING = "1970-01-01"
LONGEST_QUERY_SECONDS = 600
_ROWS_AT_ONCE = 50_000


@dataclass(frozen=True, kw_only=True)
class Query(Server):
    key = "sql"
    usual_seconds = 900
    example = "postgresql://USER@HOST/DATABASE"

    query: str

    def checked(self) -> Self:
        from sqlalchemy.exc import SQLAlchemyError

        if not self.query.strip():
            raise InputError("The query is missing")
        try:
            is_sound = "@" not in (self._url.host or "") + "".join(self.parts[2:])
            self._url.get_dialect().import_dbapi()
        except (SQLAlchemyError, ValueError):
            is_sound = False
        except ImportError as error:
            remedy = "Install it into Wattloom's environment"
            raise InputError(f"This database needs the driver “{error.name}”", remedy) from None
        if not is_sound:
            remedy = f"Write it as {self.example}, and give a password with signs in it apart"
            raise InputError("This is no address of a database", remedy)
        return self

    @property
    def shown(self) -> str:
        return f"{super().shown}: {' '.join(self.query.split())}"

    def fetch(self, feed: Feed) -> None:
        import sqlalchemy as sql
        from sqlalchemy.exc import SQLAlchemyError

        marks = feed.recall("seen", {"asked": BEGINNING, "next": BEGINNING, "caught_up": 0})
        # A result that waits is replaced by the new one, which must therefore reach back as far.
        since = marks["asked" if inbox.deliveries(feed) else "next"]
        if catches_up := abs(time.time() - marks["caught_up"]) >= CATCH_UP_EVERY_SECONDS:
            since = min(since, max(BEGINNING, _date_text(pd.Timestamp(marks["next"]) - CATCH_UP)))
        newest: list[pd.Timestamp] = []
        with self.naming_failures(SQLAlchemyError, ImportError), self._engine().connect() as connection:
            statement = sql.text(self.query)
            if "since" in statement.compile().params:
                statement = statement.bindparams(since=datetime.fromisoformat(since))
            result = connection.execute(statement)
            if first := result.fetchmany(_ROWS_AT_ONCE):
                inbox.receive(feed, TABLE, _as_csv(first, result, newest), replaces=True)
        reached = min(max(newest), pd.Timestamp.now()) - LOOK_BACK if newest else pd.Timestamp(since)
        marks = marks | {"asked": since, "next": max(marks["next"], _date_text(reached))}
        feed.keep("seen", marks | {"caught_up": time.time()} if catches_up else marks)

    @property
    def _url(self) -> sql.URL:
        import sqlalchemy as sql

        url = sql.make_url(self.address)
        return url.set(password=self.password) if self.password else url

    def _engine(self) -> sql.Engine:
        import sqlalchemy as sql

        if self._url.get_backend_name() != "postgresql":
            return sql.create_engine(self._url, poolclass=sql.NullPool)
        settings = f"-c default_transaction_read_only=on -c statement_timeout={LONGEST_QUERY_SECONDS}s"
        limits = {"connect_timeout": TIMEOUT_SECONDS, "options": settings}
        return sql.create_engine(
            self._url, poolclass=sql.NullPool, connect_args=limits, execution_options={"stream_results": True}
        )


def _date_text(moment: pd.Timestamp) -> str:
    return moment.date().isoformat()


def _as_csv(first: Sequence[Any], rest: sql.Result, newest: list[pd.Timestamp]) -> Iterator[bytes]:
    """Adds the newest time of each block of rows to `newest`."""
    rows = first
    while rows:
        block = pd.DataFrame(rows, columns=list(rest.keys()), dtype=object)
        newest += _newest(block)
        yield block.to_csv(index=False, header=rows is first).encode()
        rows = rest.fetchmany(_ROWS_AT_ONCE)


def _newest(block: pd.DataFrame) -> list[pd.Timestamp]:
    """Of the first column that holds times, which SQLite gives as text."""
    for _, column in block.items():
        sample = column.iloc[0]
        if isinstance(sample, date) or (isinstance(sample, str) and sample[4:5] == sample[7:8] == "-"):
            times = pd.to_datetime(column.unique(), utc=True, errors="coerce", format="ISO8601").dropna()
            if len(times):
                return [times.max().tz_localize(None)]
    return []
