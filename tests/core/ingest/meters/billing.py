"""Four months of one meter's bills, to vary."""

import numpy as np

MONTHS = ["2025-01-01,2025-01-31", "2025-02-01,2025-02-28", "2025-03-01,2025-03-31", "2025-04-01,2025-04-30"]
USE = [1000, 1100, 5000, 900]
MARCH = MONTHS[2]
JUNE = "2025-06-01,2025-06-30"
HEAD = "meter,start,end,usage (kWh),cost (GBP)"
BILLS = [f"Hall,{month},{use},{use / 10}" for month, use in zip(MONTHS, USE, strict=True)]


def table(headings, cells):
    rows = (f"Hall,{month},{cells.format(use=use)}" for month, use in zip(MONTHS, USE, strict=True))
    return [f"meter,start,end,{headings}", *rows]


def bills(imported, meter=None):
    held = imported.stored(meter).bills
    return [tuple(row) for row in np.column_stack([held.quantity, held.cost]).round(6).tolist()]
