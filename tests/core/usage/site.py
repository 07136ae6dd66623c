"""Small estates whose figures can be worked by hand."""

import numpy as np
import pandas as pd

from core import store
from core.meters import Bills, Estate, storage
from core.meters.storage import Quantities
from core.store import Series
from core.tariffs import Tariff


def moment(text, zone="UTC"):
    return int(pd.Timestamp(str(text), tz=zone).timestamp())


def hourly(first, days, kwh, step=3600, zone="UTC"):
    start = moment(first, zone) + step * np.arange(days * 86400 // step)
    return Series(start, np.full(len(start), step), np.broadcast_to(kwh, len(start)).astype(float))


def monthly_bills(first, quantities, costs, months=1, demand_kw=np.nan):
    edges = np.array([moment(np.datetime64(first) + months * bill) for bill in range(len(quantities) + 1)])
    columns = np.array([quantities, costs, np.broadcast_to(demand_kw, len(costs))], float)
    return Bills(edges[:-1], np.diff(edges), *columns, np.zeros(len(costs), bool))


def flat(name, rate, **more):
    return Tariff.of({"name": name, "energy": [{"rate": rate}], **more})


def stored(buildings=None, celsius=None, **described):
    """The dataset "site". Each meter is its readings, bills or both, and what is stated of it."""

    def quantities(held):
        kinds = {Series: Quantities, Bills: lambda bills: Quantities(bills=bills)}
        return kinds.get(type(held), lambda both: both)(held)

    rows = {meter: row for meter, (_, row) in described.items()}
    with store.edit("site", "meters", "Imported") as draft:
        held = {meter: quantities(each) for meter, (each, _) in described.items()}
        storage.add(draft, Estate(buildings or {}, rows), held)
        if celsius is not None:
            draft.add_series("weather/temperature", {"station": celsius})
    return draft.dataset
