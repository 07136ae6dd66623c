"""What the analysis accepts."""

from core.errors import InputError

MAX_LAG = 40
MAX_SERIES = 2400
MAX_CLUSTERS = 100
MIN_DAYS = 28
MIN_SERIES = 3


def longest_lag(days: int) -> int:
    """Return the longest lag whose windows have more days than a pair has windows."""
    return (days - 3) // 3


def check_lag(lag: int, days: int) -> None:
    """Refuse a lag that `days` of differenced data cannot support."""
    if not 0 <= lag <= longest_lag(days):
        raise InputError(
            f"A lag of {lag} is not possible with {days:,} usable days: "
            f"the longest possible lag is {longest_lag(days)}.",
            f"Choose a lag from 0 to {longest_lag(days)}, or more days.",
        )


def check_series_count(count: int) -> None:
    """Refuse more series than fit in memory: the distances grow with the square of their number."""
    if count > MAX_SERIES:
        raise InputError(
            f"These are {count:,} series, and the limit is {MAX_SERIES:,}.",
            "Choose fewer regions or buildings.",
        )
