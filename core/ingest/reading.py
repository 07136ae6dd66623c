"""Files of any tabular format to tables."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from core.ingest.delimited import Batch, as_utf8
from core.ingest.files import File, not_a_table
from core.ingest.options import Options, WrongTable
from core.ingest.report import Report
from core.ingest.sheets import PARQUET_MAGIC, WORKBOOK_MAGIC, parquet_table, workbook_tables
from core.ingest.side_by_side import blocks
from core.ingest.table import Table
from core.runtime.progress import progress

T = TypeVar("T")

Special = Callable[[File, bytes], T | None]
"""Reads a format that is no table, or returns None for a file of another format."""


def read_tables(
    files: Sequence[File],
    options: Options,
    report: Report,
    read: Callable[[Table], T],
    special: Iterable[Special[T]] = (),
) -> list[T]:
    """What `read` makes of each table in the files, in order.

    Consecutive files with the same header come as one table, and tables side by side as several. A file
    or sheet for which `read` raises `WrongTable` is listed in the report, unless nothing else
    could be read either.
    """
    results: list[T] = []
    skipped: list[WrongTable] = []
    for item in _contents(files, options, report, list(special), skipped):
        if not isinstance(item, Table):
            results.append(item)
            continue
        for table in blocks(item):
            report.show(table.layout)
            try:
                results.append(read(table))
                table.confirm_losses()
            except WrongTable as error:
                skipped.append(error)
    if not results:
        raise skipped[0]
    for wrong in skipped:
        report.put_aside(f"Skipped: {wrong.cause.rstrip('.')}", 1, [(wrong.file, 0, "")])
    return results


def _contents(
    files: Sequence[File],
    options: Options,
    report: Report,
    special: list[Special[T]],
    skipped: list[WrongTable],
) -> Iterator[Table | T]:
    batch: Batch | None = None
    for index, file in enumerate(files):
        if index % (len(files) // 50 + 1) == 0:
            progress(f"Reading {file.name}", 0.8 * index / len(files))
        try:
            found = _content(file, options, report, special, batch)
        except WrongTable as error:
            skipped.append(error)
            continue
        if batch and found is not batch:
            yield batch.table(options, report)
        batch = found if isinstance(found, Batch) else None
        if not isinstance(found, Batch):
            yield from found
    if batch:
        yield batch.table(options, report)


def _content(
    file: File, options: Options, report: Report, special: list[Special[T]], batch: Batch | None
) -> Batch | Sequence[Table | T]:
    """A file's tables, or the batch that its text has joined or started. Bytes decide, not names."""
    data = file.read()
    for read in special:
        if (result := read(file, data)) is not None:
            return [result]
    if data.startswith(WORKBOOK_MAGIC):
        return list(workbook_tables(file, data, options, report))
    if data.startswith(PARQUET_MAGIC):
        return [parquet_table(file, data, options, report)]
    if data.startswith(b"%PDF"):
        raise not_a_table(file.name)
    text = as_utf8(file, data, options.encoding)
    if batch and batch.fits(text):
        batch.add(file, text)
        return batch
    return Batch.starting_with(file, text, options)
