"""Portfolio Manager's deliveries of fuel, which have a date and no period, as bills."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from core.ingest.stamps import read_stamps
from core.ingest.table import Column, Rows, Table

_METER = ("Portfolio Manager ID", "Portfolio Manager Meter ID", "Meter ID", "Meter Name")


def with_deliveries_as_bills(table: Table) -> list[Table]:
    """Its other rows, and its deliveries with periods. Empty for a table that has no deliveries."""
    delivered = table.column(_METER[0]) and table.column("Delivery Date")
    if not delivered:
        return []
    period = list(filter(None, map(table.column, ("Start Date", "End Date"))))
    is_delivery = delivered.filled & ~period[0].filled if period else delivered.filled
    if not is_delivery.any():
        return []
    rows = np.flatnonzero(is_delivery)
    dates = read_stamps(dated := _taken(table, rows, [delivered])).wall
    dated.confirm_losses()
    bills = _taken(table, rows[dated.usable], [c for c in table.columns if c not in (delivered, *period)])
    bills = replace(bills, columns=[*_periods(bills, dates[dated.usable]), *bills.columns])
    others = _taken(table, np.flatnonzero(~is_delivery), [c for c in table.columns if c is not delivered])
    return [others, bills] if period and len(others) else [bills]


def _taken(table: Table, rows: Rows, columns: list[Column]) -> Table:
    taken = [Column(column.heading, column.cells.take(rows)) for column in columns]
    return replace(table, columns=taken, part=table.part[rows], line=table.line[rows])


def _periods(table: Table, dates: np.ndarray) -> list[Column]:
    """Each counts in its month, whose days a meter's several deliveries share. Repeated rows share theirs."""
    months = dates.astype("datetime64[s]").astype("datetime64[M]")
    first = months.astype("datetime64[D]")
    days = ((months + 1) - first).astype(int)
    cells = pd.DataFrame({"date": dates} | {c.heading: c.labels[0] for c in table.columns})
    meter = [column.labels[0] for column in filter(None, map(table.column, _METER))]
    of_month = cells.groupby(list(cells.columns)).ngroup().groupby([table.part, first, *meter])
    turn = of_month.rank(method="dense").to_numpy(int)
    count = of_month.transform("nunique").to_numpy()
    return [
        Column(heading, pa.chunked_array([np.datetime_as_string(first + days * done // count).tolist()]))
        for heading, done in (("Start Date", turn - 1), ("End Date", turn))
    ]
