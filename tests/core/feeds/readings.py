"""Small files whose totals are known, and what a dataset then holds."""

from core import meters, store
from core.pollutants import READINGS

ZONE = {"timezone": "Europe/London"}
HOURS = [hour % 7 + 1.5 for hour in range(24)]
DAILY = sum(HOURS)


def day(number, heading="Mill (kWh)", scale=1):
    rows = (f"2024-01-{number:02} {hour:02}:00,{value * scale}\n" for hour, value in enumerate(HOURS))
    return f"Time,{heading}\n{''.join(rows)}"


def totals(name="site"):
    if not (found := [dataset for dataset in store.datasets() if dataset.name == name]):
        return {}
    ids = list(meters.all_meters(found[0]).index)
    records = meters.iter_records(found[0], ids)
    return {id: round(float(each.readings.value.sum()), 6) for id, each in zip(ids, records, strict=True)}


def air(name="school", measure="co2"):
    found = [dataset for dataset in store.datasets() if dataset.name == name]
    series = found[0].iter_series(READINGS + measure) if found else ()
    return {room: each.value.tolist() for room, each in series}
