"""Delimited text to a table. Files that share a header are parsed together, in one pass."""

import io
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice, zip_longest

import chardet
import numpy as np
import pyarrow as pa

from core.errors import InputError
from core.ingest import limits
from core.ingest.files import File, not_a_table
from core.ingest.header import HEAD_ROWS, Header, find_header
from core.ingest.options import Options, WrongTable
from core.ingest.parsing import Records, line_end, parse, quick_type, records, split
from core.ingest.report import Report
from core.ingest.table import Column, Part, Table

BATCH_BYTES = 128 << 20
TYPED_BYTES = 8 << 20
"""Above this, plain numbers and stamps are converted as they are parsed, and their spelling is not kept."""
_HEAD_BYTES = 4 << 20
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_DELIMITERS = "\t;|,"  # The comma comes last: beside another delimiter it is a decimal mark.


def as_utf8(file: File, data: bytes, encoding: str | None = None) -> bytes:
    """A text file's contents in UTF-8, each line ended by a line feed."""
    if not data.isascii() or b"\0" in data[:100]:  # Plain ASCII is UTF-8 already.
        codec = (
            encoding or chardet.detect(data, max_bytes=len(data), include_encodings=_ENCODINGS)["encoding"]
        )
        if not codec:
            raise not_a_table(file.name)
        data = data.decode(codec, errors="replace").removeprefix("\ufeff").encode()
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data if data.endswith(b"\n") else data + b"\n"


def delimiter_of(data: bytes) -> str:
    """The first delimiter that cuts most of the lower lines of the file's head alike."""
    head = islice(io.StringIO(data[:_HEAD_BYTES].decode(errors="ignore")), HEAD_ROWS)
    lines = [line for line in head if line.strip()]
    lower = lines[len(lines) // 2 :]
    for delimiter in (mark for mark in _DELIMITERS if any(mark in line for line in lower)):
        cuts = sum(len(split(line, delimiter)) > 1 for line in lower) * 2 >= len(lower)
        if cuts and not _stands_in_cells(delimiter, lines):
            return delimiter
    return ","


def _stands_in_cells(mark: str, lines: list[str]) -> bool:
    """Whether the line above the mark's first is a header of commas that fits the rows below it."""
    first = next(at for at, line in enumerate(lines) if mark in line)
    widths = {len(split(line, ",")) for line in lines[first - 1 : first + 3]}
    return first > 0 and len(widths) == 1 and widths != {1}


@dataclass
class Batch:
    """The bodies of consecutive files that have the same header."""

    delimiter: str
    header: Header
    header_lines: int
    signature: bytes
    """The header's own lines, by which a file of the same layout is known."""
    head: list[list[str]]
    """The first rows of the first body."""
    parts: list[Part] = field(default_factory=list)
    texts: list[bytes] = field(default_factory=list)
    size: int = 0

    @classmethod
    def starting_with(cls, file: File, data: bytes, options: Options) -> "Batch":
        delimiter = delimiter_of(data)
        head = records(data[: line_end(data, HEAD_ROWS)], delimiter)
        check_width(file.name, max(len(cells) for _, cells in head))
        header = find_header([cells for _, cells in head], options.header_line)
        if not header.headings or not any(any(cells) for _, cells in head[header.body :]):
            raise WrongTable("It has no rows of data.", "Export it again.", file=file.name)
        _refuse_split_decimals(file, head[header.body :], header, delimiter)
        lines = head[header.body][0] - 1
        batch = cls(
            delimiter,
            header,
            lines,
            _header_text(data, len(header.title), lines),
            [cells for _, cells in head[header.body :]],
        )
        batch.add(file, data)
        return batch

    def fits(self, data: bytes) -> bool:
        text = _header_text(data, len(self.header.title), self.header_lines)
        if not self.header.present or text != self.signature or self.size + len(data) >= BATCH_BYTES:
            return False
        first_row = data[line_end(data, self.header_lines) : line_end(data, self.header_lines + 1)]
        return not any(split(first_row.decode(), self.delimiter)[len(self.header.headings) :])

    def add(self, file: File, data: bytes) -> None:
        title = records(data[: line_end(data, len(self.header.title))], self.delimiter)
        self.parts.append(
            Part(file.name, file.stem, [[c.strip() for c in row] for _, row in title], file.folder)
        )
        self.texts.append(data)
        self.size += len(data)

    def table(self, options: Options, report: Report) -> Table:
        headings = self.header.headings
        types = [pa.string()] * len(headings)
        if self.size > TYPED_BYTES and options.decimal != "comma":
            columns = zip_longest(headings, *self.head, fillvalue="")
            types = [
                quick_type(heading, [cell.strip() for cell in cells])
                for heading, *cells in islice(columns, len(headings))
            ]
        body = parse(self.texts, self.header_lines, self.delimiter, types)
        self.texts.clear()
        files = np.arange(len(self.parts), dtype=np.min_scalar_type(len(self.parts)))
        table = Table(
            [Column(*pair) for pair in zip(headings, body.cells.columns, strict=True)],
            self.parts,
            np.repeat(files, body.counts),
            body.line,
            options,
            report,
            self.delimiter,
            self.header.present,
        )
        table.lose(np.array(body.overlong, dtype=np.intp), "It has more cells than the header")
        table.usable[body.overlong] = False
        return table


def check_width(name: str, columns: int) -> None:
    if columns > limits.COLUMNS:
        cause = f"It has {columns:,} columns, more than the limit of {limits.COLUMNS:,}."
        raise InputError(cause, "Split it into several files.", file=name)


def _header_text(data: bytes, title_lines: int, lines: int) -> bytes:
    return data[line_end(data, title_lines) : line_end(data, lines)]


def _refuse_split_decimals(file: File, body: Records, header: Header, delimiter: str) -> None:
    """`0,35` unquoted between commas makes a column of digits that has no heading."""
    last = len(header.headings)
    if delimiter != "," or not header.present or header.written == last:
        return
    endings = Counter(cells[-1].isdigit() for _, cells in body if len(cells) == last)
    if endings[True] > endings[False]:
        raise InputError(
            "Its rows have more cells than its header, as when decimal commas stand between commas.",
            "Save it with semicolons or decimal points, or give every column a heading.",
            file=file.name,
        )
