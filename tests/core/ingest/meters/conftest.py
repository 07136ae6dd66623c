from dataclasses import dataclass

import pandas as pd
import pytest

from core import meters, store
from core.ingest.meters import IMPORTER, MeterOptions
from core.ingest.report import Report
from core.store import Series


@dataclass
class Imported:
    summary: dict
    report: Report
    name: str

    @property
    def total(self):
        return pytest.approx(self.summary["total_kwh"])

    @property
    def meters(self):
        """Those that draw."""
        table = meters.all_meters(store.dataset(self.name))
        return table.index[table["direction"] == "drawn"].tolist()

    @property
    def table(self):
        return meters.all_meters(store.dataset(self.name))

    @property
    def totals(self):
        """Such as {"gas": 12, "fed_in": 3}."""
        found = self.summary["totals"]
        named = {
            row["fuel" if row["direction"] == "drawn" else "direction"]: row["quantity"] for row in found
        }
        return pytest.approx(named)

    def stored(self, meter=None):
        [meter] = [meter] if meter else self.meters or self.table.index
        return next(meters.iter_records(store.dataset(self.name), [meter]))

    def series(self, meter=None):
        record = self.stored(meter)
        if len(record.bills):
            return Series(record.bills.start, record.bills.seconds, record.bills.quantity)
        return record.filled.series

    def kwh(self, meter=None):
        return pytest.approx(self.series(meter).value.tolist())

    def starts(self, meter=None, form="%H:%M"):
        """In UTC."""
        return pd.to_datetime(self.series(meter).start, unit="s").strftime(form).tolist()

    def minutes(self, meter=None):
        return (self.series(meter).seconds // 60).tolist()

    @property
    def lines(self):
        return sorted(row.line for row in self.report.rows)


@pytest.fixture
def write(tmp_path):
    """`write(lines, name)` makes a file of lines, text or bytes."""

    def write(content, name="meter.csv"):
        content = content if isinstance(content, str | bytes) else "\n".join(content) + "\n"
        path = tmp_path / "files" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def load(write):
    """Import a path, or what `write` takes. The zone is UTC unless the test says otherwise."""

    def load(content, name="site", **options):
        path = content if hasattr(content, "exists") else write(content)
        parsed, report = IMPORTER.run([path], name, MeterOptions(**{"timezone": "UTC", **options}))
        return Imported(parsed.summary, report, name)

    return load
