"""Importing meters: 10 million rows against plain pandas, and the 707 public buildings."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv as arrow_csv

from benchmarks import harness
from core.ingest.meters import IMPORTER, MeterOptions

METERS, READINGS = 286, 35_040  # a year of quarter hours each
ZONE = "Europe/Berlin"


def write_file(path: Path) -> None:
    """A long table on the local clock, meter by meter, with both clock changes in it."""
    times = pd.date_range("2023-01-01", periods=READINGS, freq="15min", tz=ZONE)
    stamps = pa.array(times.strftime("%Y-%m-%d %H:%M:%S"), pa.string())
    rng = np.random.default_rng(0)
    schema = pa.schema({"meter": pa.string(), "timestamp": pa.string(), "kwh": pa.float64()})
    with arrow_csv.CSVWriter(
        path, schema, write_options=arrow_csv.WriteOptions(quoting_style="none")
    ) as writer:
        for meter in range(METERS):
            kwh = (rng.gamma(2, size=READINGS) * rng.uniform(0.2, 20)).round(3)
            writer.write_table(pa.table([pa.repeat(f"M{meter:05}", READINGS), stamps, kwh], schema=schema))


def plain_pandas(path: Path) -> None:
    table = pd.read_csv(path)
    table["timestamp"] = pd.to_datetime(table["timestamp"])
    table.set_index("timestamp").groupby("meter")["kwh"].resample("h").sum()


def ours(path: Path) -> None:
    """All that an import does: checks, clock changes, the report, and writing the store."""
    parsed, _ = IMPORTER.run([path], "large", MeterOptions(timezone=ZONE))
    assert parsed.summary["readings"] == METERS * READINGS


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, harness.scratch_workspace():
        write_file(path := Path(folder) / "readings.csv")
        theirs, _ = harness.in_fresh_process(plain_pandas, path)
        taken, peak = harness.in_fresh_process(ours, path)
    harness.speedup("Import 10 million rows", taken, "plain pandas", theirs, at_least=2)
    harness.limit("Import 10 million rows, peak memory", peak, "GB", at_most=1.5)
    with harness.scratch_workspace():
        harness.limit("Import the 707 public buildings", harness.import_public_buildings(), "s", at_most=20)


if __name__ == "__main__":
    main()
