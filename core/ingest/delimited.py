"""Delimited text to a table. Files that share a header are parsed together, in one pass."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv
from numpy.typing import NDArray

from core.errors import InputError
from core.ingest import limits
from core.ingest.files import File
from core.ingest.header import HEAD_ROWS, Header, find_header
from core.ingest.options import Options, WrongTable
from core.ingest.report import Report
from core.ingest.table import Column, Part, Table

BATCH_BYTES = 128 << 20
_HEAD_BYTES = 4 << 20
_DELIMITERS = "\t;|,"  # The comma comes last: beside another delimiter it is a decimal mark.

Records = list[tuple[int, list[str]]]
"""Rows of cells, each with its line number."""


def as_utf8(file: File, data: bytes) -> bytes:
    """A text file's contents in UTF-8, each line ended by a line feed."""
    if not data.isascii():
        best = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
        data = str(best).encode() if best else b"\0"
    if b"\0" in data[:100]:
        raise WrongTable("It is not a text table.", "Save it as CSV, Excel or Parquet.", file=file.name)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data if data.endswith(b"\n") else data + b"\n"


def delimiter_of(data: bytes) -> str:
    """The first delimiter that cuts most of the lower lines of the file's head alike."""
    head = islice(io.StringIO(data[:_HEAD_BYTES].decode(errors="ignore")), HEAD_ROWS)
    lines = [line for line in head if line.strip()]
    lower = lines[len(lines) // 2 :]
    for delimiter in (mark for mark in _DELIMITERS if any(mark in line for line in lower)):
        if sum(len(split(line, delimiter)) > 1 for line in lower) * 2 >= len(lower):
            return delimiter
    return ","


def split(line: str, delimiter: str) -> list[str]:
    """The cells of one line."""
    try:
        return next(csv.reader([line.rstrip("\n")], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return [line]


def records(data: bytes, delimiter: str) -> Records:
    """Every row, the slow way: right for line breaks in cells and for a quote left open."""
    lines = io.StringIO(data.decode(errors="replace")).readlines()
    found: Records = []
    at = 0
    while at < len(lines):
        ahead = lines[at : at + 20] if '"' in lines[at] else lines[at : at + 1]
        reader = csv.reader(ahead, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            found.append((at + 1, next(reader, [])))
            at += reader.line_num
        except csv.Error:
            found.append((at + 1, split(lines[at], delimiter)))
            at += 1
    return found


@dataclass
class Batch:
    """The bodies of consecutive files that have the same header."""

    delimiter: str
    header: Header
    header_lines: int
    signature: bytes
    """The header's own lines, by which a file of the same layout is known."""
    parts: list[Part] = field(default_factory=list)
    texts: list[bytes] = field(default_factory=list)
    size: int = 0

    @classmethod
    def starting_with(cls, file: File, data: bytes, options: Options) -> "Batch":
        delimiter = delimiter_of(data)
        head = records(data[: _line_end(data, HEAD_ROWS)], delimiter)
        check_width(file.name, max(len(cells) for _, cells in head))
        header = find_header([cells for _, cells in head], options.header_line)
        if not header.headings or not any(any(cells) for _, cells in head[header.body :]):
            raise WrongTable("It has no rows of data.", "Export it again.", file=file.name)
        _refuse_split_decimals(file, head[header.body :], header, delimiter)
        lines = head[header.body][0] - 1
        batch = cls(delimiter, header, lines, _header_text(data, len(header.title), lines))
        batch.add(file, data)
        return batch

    def fits(self, data: bytes) -> bool:
        text = _header_text(data, len(self.header.title), self.header_lines)
        return self.header.present and self.size + len(data) < BATCH_BYTES and text == self.signature

    def add(self, file: File, data: bytes) -> None:
        title = records(data[: _line_end(data, len(self.header.title))], self.delimiter)
        self.parts.append(Part(file.name, file.stem, [[c.strip() for c in row] for _, row in title]))
        self.texts.append(data)
        self.size += len(data)

    def table(self, options: Options, report: Report) -> Table:
        width = len(self.header.headings)
        cells, counts, line, overlong = self._parse_quickly(width) or self._parse_slowly(width)
        self.texts.clear()
        part = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
        columns = [Column(*pair) for pair in zip(self.header.headings, cells.columns, strict=True)]
        table = Table(columns, self.parts, part, line, options, report, self.delimiter, self.header.present)
        table.set_aside(np.array(overlong, dtype=np.intp), "It has more cells than the header")
        table.usable[overlong] = False
        return table

    def _parse_quickly(self, width: int) -> "_Parsed | None":
        """Arrow's parser, while each line is one row; None if not."""
        counts = [max(text.count(b"\n") - self.header_lines, 0) for text in self.texts]
        bodies = [memoryview(text)[_line_end(text, self.header_lines) :] for text in self.texts]
        ragged: Records = []

        def keep(row: arrow_csv.InvalidRow) -> str:
            ragged.append((row.number - 1, split(row.text, self.delimiter)))
            return "skip"

        names = [str(position) for position in range(width)]
        try:
            cells = arrow_csv.read_csv(
                pa.BufferReader(bodies[0] if len(bodies) == 1 else b"".join(bodies)),
                arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=_HEAD_BYTES),
                arrow_csv.ParseOptions(
                    delimiter=self.delimiter, ignore_empty_lines=False, invalid_row_handler=keep
                ),
                arrow_csv.ConvertOptions(
                    check_utf8=False,
                    column_types=dict.fromkeys(names, pa.string()),
                    null_values=[""],
                    strings_can_be_null=True,
                ),
            )
        except pa.ArrowInvalid:
            return None
        if len(cells) + len(ragged) != sum(counts):
            return None
        first = self.header_lines + 1
        line = np.concatenate([np.arange(first, first + count, dtype=np.int32) for count in counts])
        overlong = [row for row, found in ragged if any(found[width:])]
        return _with_rows(cells, ragged), counts, line, overlong

    def _parse_slowly(self, width: int) -> "_Parsed":
        files = [
            [record for record in records(text, self.delimiter) if record[0] > self.header_lines]
            for text in self.texts
        ]
        rows = [cells for file in files for _, cells in file]
        line = np.array([number for file in files for number, _ in file], dtype=np.int32)
        overlong = [row for row, cells in enumerate(rows) if any(cells[width:])]
        return as_columns(rows, width), list(map(len, files)), line, overlong


_Parsed = tuple[pa.Table, list[int], NDArray[np.int32], list[int]]
"""Cells, rows per file, each row's line, and the rows that overflow the header."""


def as_columns(rows: list[list[str]], width: int) -> pa.Table:
    """Rows of any length as columns of text, null where empty."""
    columns = ([(row[at] or None) if at < len(row) else None for row in rows] for at in range(width))
    return pa.table({str(at): pa.array(cells, pa.string()) for at, cells in enumerate(columns)})


def check_width(name: str, columns: int) -> None:
    if columns > limits.COLUMNS:
        cause = f"It has {columns:,} columns, more than the limit of {limits.COLUMNS:,}."
        raise InputError(cause, "Split it into several files.", file=name)


def _with_rows(cells: pa.Table, ragged: Records) -> pa.Table:
    """Put the rows that Arrow refused back in their places."""
    if not ragged:
        return cells
    extra = as_columns([found for _, found in ragged], cells.num_columns)
    places = np.array([row for row, _ in ragged]) - np.arange(len(ragged))
    if len(ragged) > 1000:
        order = np.insert(np.arange(len(cells)), places, len(cells) + np.arange(len(ragged)))
        return pa.concat_tables([cells, extra]).take(order)
    return pa.concat_tables(_interleaved(cells, extra, places.tolist()))


def _interleaved(cells: pa.Table, extra: pa.Table, places: list[int]) -> Iterator[pa.Table]:
    start = 0
    for index, place in enumerate(places):
        yield cells[start:place]
        yield extra[index : index + 1]
        start = place
    yield cells[start:]


def _line_end(data: bytes, lines: int) -> int:
    end = 0
    for _ in range(lines):
        end = data.find(b"\n", end) + 1 or len(data)
    return end


def _header_text(data: bytes, title_lines: int, lines: int) -> bytes:
    return data[_line_end(data, title_lines) : _line_end(data, lines)]


def _refuse_split_decimals(file: File, body: Records, header: Header, delimiter: str) -> None:
    """`0,35` unquoted between commas makes a column of digits that has no heading."""
    last = len(header.headings)
    if delimiter != "," or not header.present or header.headings[-1] != f"Column {last}":
        return
    endings = Counter(cells[-1].isdigit() for _, cells in body if len(cells) == last)
    if endings[True] > endings[False]:
        raise InputError(
            "Its rows have more cells than its header, as when decimal commas stand between commas.",
            "Save it with semicolons or decimal points, or give every column a heading.",
            file=file.name,
        )
