"""Workbooks and Parquet files to tables."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from functools import reduce

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook

from core.errors import InputError
from core.ingest import limits
from core.ingest.dates import is_stamp
from core.ingest.delimited import check_width
from core.ingest.files import DAMAGE, File
from core.ingest.header import HEAD_ROWS, find_header, unique_headings
from core.ingest.numbers import is_number
from core.ingest.options import Options, WrongTable
from core.ingest.parsing import as_columns
from core.ingest.report import Report
from core.ingest.table import Column, Part, Table

ZIP_MAGIC = b"PK\x03\x04"
WORKBOOK_MAGIC = (ZIP_MAGIC, b"\xd0\xcf\x11\xe0")
PARQUET_MAGIC = b"PAR1"
_OPEN_DOCUMENT = b"opendocument"
_FIRST_DAY = datetime(1900, 1, 1)
_LAST_CELL = re.compile(rb'dimension ref="\w+:([A-Z]+)(\d+)"')


def workbook_tables(file: File, data: bytes, options: Options, report: Report) -> Iterator[Table]:
    """A table for each sheet that holds one."""
    sheets = {name: rows for name, rows in _sheets(file, data) if rows}
    headers = {name: find_header(rows[:HEAD_ROWS], options.header_line) for name, rows in sheets.items()}
    headers = {
        name: header for name, header in headers.items() if header.headings and sheets[name][header.body :]
    }
    if not headers:
        raise WrongTable("It has no rows of data.", "Export it again.", file=file.name)
    layouts = Counter(tuple(header.headings) for header in headers.values())
    for name, header in headers.items():
        cells = as_columns(sheets[name][header.body :], len(header.headings))
        columns = [Column(*pair) for pair in zip(header.headings, cells.columns, strict=True)]
        shown = f"{file.name}, sheet {name}" if len(headers) > 1 else file.name
        stem = file.stem
        folder = file.folder
        if layouts[tuple(header.headings)] > 1:
            stem = name
            folder = (*file.folder, file.stem.rpartition("/")[2])
        numbers = _row_numbers(len(cells), header.body + 1)
        part = Part(shown, stem, header.title, folder)
        yield Table(columns, [part], *numbers, options, report, has_header=header.present)


def parquet_table(file: File, data: bytes, options: Options, report: Report) -> Table:
    import pyarrow.parquet as parquet

    try:
        source = parquet.ParquetFile(pa.BufferReader(data))
        check_width(file.name, source.metadata.num_columns)
        _check_cells(file, source.metadata.num_columns * source.metadata.num_rows, limits.CELLS)
        cells = source.read()
    except (pa.ArrowException, OSError) as error:
        raise _damaged(file, error) from error
    named = zip(unique_headings(cells.column_names), cells.columns, strict=True)
    columns = [Column(name, _plain(found)) for name, found in named if not pa.types.is_nested(found.type)]
    if not columns or not len(cells):
        raise WrongTable("It has no rows of data.", "Export it again.", file=file.name)
    return Table(
        columns,
        [Part(file.name, file.stem, folder=file.folder)],
        *_row_numbers(len(cells), 1),
        options,
        report,
    )


def _plain(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Numbers and stamps stay as they are, which is quick; the rest becomes text."""
    kind = cells.type
    if pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_timestamp(kind):
        return cells
    return cells.cast(pa.int8() if pa.types.is_boolean(kind) else pa.string())


def _row_numbers(count: int, first: int) -> tuple[np.ndarray, np.ndarray]:
    return np.zeros(count, np.int32), np.arange(first, first + count, dtype=np.int32)


def _sheets(file: File, data: bytes) -> Iterator[tuple[str, list[list[str]]]]:
    try:
        if data.startswith(ZIP_MAGIC):
            _check_archive(file, zipfile.ZipFile(io.BytesIO(data)))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=_OPEN_DOCUMENT not in data[:200])
            check_width(file.name, sheet.width)
            _check_cells(file, sheet.total_height * sheet.total_width, limits.SHEET_CELLS)
            rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
            _fill_merged(rows, sheet.merged_cell_ranges or [])
            yield name, rows
    except (CalamineError, *DAMAGE) as error:
        raise _damaged(file, error) from error


def _fill_merged(rows: list[list[str]], ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """A merged name or date holds for each row that it spans. A merged quantity counts once."""
    for (top, left), (bottom, _) in ranges:
        if top == bottom or top >= len(rows) or left >= len(rows[top]):
            continue
        text = rows[top][left]
        if not is_number(text) or not any(map(is_stamp, rows[top][:left])):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = text


def _text(cell: object) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # A fourth decimal shows that the point in 1.234 is no thousands mark.
        return f"{text}0" if text[-4:-3] == "." else text
    if isinstance(cell, date) and cell.year == _FIRST_DAY.year:  # A time from 24:00 on.
        cell = datetime.fromisoformat(cell.isoformat()) - _FIRST_DAY + timedelta(days=1)
    if isinstance(cell, time):
        cell = datetime.combine(_FIRST_DAY, cell) - _FIRST_DAY
    if isinstance(cell, datetime):  # Serial dates fall a hair short of the second that was meant.
        return (cell + timedelta(milliseconds=500)).isoformat(" ", "seconds")
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return str(cell)


def _check_archive(file: File, archive: zipfile.ZipFile) -> None:
    """The workbook's reader makes room for every cell up to the last, so ask each sheet's size first."""
    for name in (name for name in archive.namelist() if name.startswith("xl/worksheets/")):
        with archive.open(name) as sheet:
            if last := _LAST_CELL.search(sheet.read(4096)):
                width = reduce(lambda number, letter: number * 26 + letter - 64, last[1], 0)
                _check_cells(file, width * int(last[2]), limits.SHEET_CELLS)
    if sum(entry.file_size for entry in archive.infolist()) > limits.FILE_BYTES:
        cause = f"It unpacks to more than the limit of {limits.FILE_BYTES / limits.GIB:g} GB a file."
        raise InputError(cause, "Save it as CSV, in several files.", file=file.name)


def _check_cells(file: File, cells: int, limit: int) -> None:
    if cells > limit:
        cause = f"It has more than the limit of {limit:,} cells."
        raise InputError(cause, "Split it, or delete any stray cell far from the table.", file=file.name)


def _damaged(file: File, error: Exception) -> InputError:
    remedy = "Save it again, without a password, or as CSV."
    return InputError(f"It cannot be opened ({error}).", remedy, file=file.name)
