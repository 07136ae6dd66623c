"""Writing an export: plain files for people, and beside them every table exactly."""

import zipfile
from collections.abc import Iterator
from itertools import count
from typing import IO, Any

import orjson
import pyarrow as pa
import pyarrow.csv as arrow_csv

from core.ingest.export import exact, plain_files
from core.ingest.export.figures import figures
from core.runtime.progress import progress
from core.store import Dataset, check_whole

ROWS_PER_FILE = 10_000_000  # which keeps a file within what an import reads at once


def export(dataset: Dataset, target: IO[bytes]) -> None:
    check_whole(dataset)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for stem, tables in plain_files.long_tables(dataset):
            progress("Writing the readings", 0.1)
            _write_csv(archive, stem, tables)
        for file, content in plain_files.small_files(dataset):
            archive.writestr(file, content)
        progress("Writing the settings", 0.8)
        tables_held = {
            table: _write_exactly(archive, dataset, table, n) for n, table in enumerate(dataset.tables())
        }
        listing = {
            "wattloom_export": exact.FORMAT,
            "name": dataset.name,
            "kind": dataset.kind,
            "simulated": dataset.simulated,
            "figures": figures(dataset),
            "files": {entry.filename: entry.CRC for entry in archive.infolist()},
            "tables": tables_held,
        }
        archive.writestr(exact.LISTING, orjson.dumps(listing, option=orjson.OPT_INDENT_2))


def _write_csv(archive: zipfile.ZipFile, stem: str, tables: Iterator[pa.Table]) -> None:
    table = next(tables, None)
    for number in count(1):
        if table is None:
            return
        name = f"{stem}.csv" if number == 1 else f"{stem}-{number}.csv"
        with (
            archive.open(name, "w", force_zip64=True) as stream,
            arrow_csv.CSVWriter(stream, table.schema) as writer,
        ):
            rows = 0
            while table is not None and rows < ROWS_PER_FILE:
                writer.write_table(table)
                rows += len(table)
                table = next(tables, None)


def _write_exactly(archive: zipfile.ZipFile, dataset: Dataset, table: str, number: int) -> dict[str, Any]:
    shape = dataset.shape(table)
    if shape == "document":
        return {"shape": shape, "content": dataset.document(table)}
    file = f"wattloom/{number}.parquet"
    with archive.open(zipfile.ZipInfo(file), "w", force_zip64=True) as stream:  # not compressed a second time
        if shape == "series":
            return {"shape": shape, "file": file, "lengths": exact.write_series(dataset, table, stream)}
        return {"shape": shape, "file": file, "types": exact.write_frame(dataset.frame(table), stream)}
