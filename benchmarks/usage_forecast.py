"""How well the outturn is forecast on the Cambridge estate. `benchmarks.usage` prints it."""

from datetime import date

import numpy as np
import pandas as pd

from core import usage
from core.store import Dataset
from core.usage import Period

SCORED_YEARS = (2019, 2022)  # the constants were chosen on 2020 and 2021


def backtest(estate: Dataset, years: tuple[int, ...] = SCORED_YEARS) -> pd.DataFrame:
    """A row for each building, fuel and quarter's end, forecast with nothing later known.

    It takes those in service through both years, with under a tenth of the second estimated. The rows
    without a building are their totals.
    """
    whole = usage.statement(estate).ledger
    found = []
    for year in years:
        period = Period.year(year)
        known = {"actual": whole.total("use", period), "last_year": whole.total("use", period.year_before)}
        served = np.minimum(whole.total("days", period), whole.total("days", period.year_before)) >= 364
        scored = served & (whole.total("estimated", period) < 0.1 * known["actual"])
        for until in (date(year, 3, 31), date(year, 6, 30), date(year, 9, 30)):
            ahead = usage.forecast(usage.statement(estate, until=until), "use")
            found.append(ahead.by_row().assign(**known, until=until, year=year)[scored])
            for fuel in ("electricity", "gas"):
                kept = scored & (whole.rows["fuel"] == fuel).to_numpy()
                totals = vars(ahead.where(kept).outturn()) | {
                    name: each[kept].sum() for name, each in known.items()
                }
                found.append(
                    pd.DataFrame([totals | {"building": "", "fuel": fuel, "until": until, "year": year}])
                )
    return pd.concat(found, ignore_index=True)


def scores(rows: pd.DataFrame) -> pd.Series:
    """Errors as a share of all use, and as the median share of a building's own."""
    error, naive = ((rows[each] - rows["actual"]).abs() for each in ("expected", "last_year"))
    return pd.Series(
        {
            "forecasts": len(rows),
            "error": error.sum() / rows["actual"].sum(),
            "last year's": naive.sum() / rows["actual"].sum(),
            "median error": (error / rows["actual"]).median(),
            "last year's median": (naive / rows["actual"]).median(),
            "in the band": rows["actual"].between(rows["low"] - 1e-6, rows["high"] + 1e-6).mean(),
        }
    )
