"""What an estate used, spent and emitted: totals, the year before, peaks, bills, forecasts and targets."""

from core.usage.billing import Bill, bill
from core.usage.comparison import Bridge, bridge
from core.usage.outlook import Forecast, forecast
from core.usage.periods import Period
from core.usage.selection import Selection
from core.usage.statements import Statement, latest_year, statement

__all__ = [
    "Bill",
    "Bridge",
    "Forecast",
    "Period",
    "Selection",
    "Statement",
    "bill",
    "bridge",
    "forecast",
    "latest_year",
    "statement",
]
