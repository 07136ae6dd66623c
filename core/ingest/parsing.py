"""Delimited text to columns: by Arrow where each line is one row, and otherwise by the csv module."""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv
from numpy.typing import NDArray

from core.ingest.numbers import evident_mark
from core.ingest.vocabulary import vocabulary

_BLOCK_BYTES = 4 << 20
_LONGEST_RECORD = 20  # lines
_ISO = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d)?")
_FLOAT = re.compile(r"(-?\d*\.?\d+)?")

Records = list[tuple[int, list[str]]]
"""Rows of cells, each with its line number."""


class Body(NamedTuple):
    cells: pa.Table
    counts: list[int]
    """Rows in each file."""
    line: NDArray[np.int32]
    overlong: list[int]
    """The rows with more cells than the header."""


def parse(texts: list[bytes], skip: int, delimiter: str, types: list[pa.DataType]) -> Body:
    """The rows below the first `skip` lines of each text: in `types` if every cell fits, else as text."""
    counts = [max(text.count(b"\n") - skip, 0) for text in texts]
    bodies = [memoryview(text)[line_end(text, skip) :] for text in texts]
    body = bodies[0] if len(bodies) == 1 else b"".join(bodies)
    width = len(types)
    ragged = Records()
    cells = _by_arrow(body, delimiter, types) or _by_arrow(body, delimiter, [pa.string()] * width, ragged)
    if cells is None or len(cells) + len(ragged) != sum(counts):
        return _by_csv_module(texts, skip, delimiter, width)
    lines = [np.arange(skip + 1, skip + 1 + count, dtype=np.int32) for count in counts]
    overlong = [row for row, found in ragged if any(found[width:])]
    return Body(
        _with_rows(cells, ragged), counts, lines[0] if len(lines) == 1 else np.concatenate(lines), overlong
    )


def quick_type(heading: str, cells: list[str]) -> pa.DataType:
    """The type in which a long column is quickest to parse and loses nothing, going by its first cells."""
    if cells and all(map(_ISO.fullmatch, cells)):
        return pa.timestamp("s")
    is_float = all(map(_FLOAT.fullmatch, cells)) and evident_mark(cells) == "point"
    if is_float and not vocabulary("common").mentions(heading, "naming"):  # Room 1.10 is not room 1.1.
        return pa.float64()
    return pa.dictionary(pa.int32(), pa.string())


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
        ahead = lines[at : at + (_LONGEST_RECORD if '"' in lines[at] else 1)]
        reader = csv.reader(ahead, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            found.append((at + 1, next(reader, [])))
            at += reader.line_num
        except csv.Error:
            found.append((at + 1, split(lines[at], delimiter)))
            at += 1
    return found


def line_end(data: bytes, lines: int) -> int:
    """The offset just past the first lines."""
    end = 0
    for _ in range(lines):
        end = data.find(b"\n", end) + 1 or len(data)
    return end


def as_columns(rows: list[list[str]], width: int) -> pa.Table:
    """Rows of any length as columns of text, null where empty."""
    columns = ([(row[at] or None) if at < len(row) else None for row in rows] for at in range(width))
    return pa.table({str(at): pa.array(cells, pa.string()) for at, cells in enumerate(columns)})


def _by_arrow(
    body: bytes | memoryview, delimiter: str, types: list[pa.DataType], ragged: Records | None = None
) -> pa.Table | None:
    """Rows of another width fail the parse, or go to `ragged`; only one thread can number them."""

    def keep(row: arrow_csv.InvalidRow) -> str:
        assert ragged is not None
        ragged.append((row.number - 1, split(row.text, delimiter)))
        return "skip"

    columns = {str(position): kind for position, kind in enumerate(types)}
    handler = None if ragged is None else keep
    try:
        return arrow_csv.read_csv(
            pa.BufferReader(body),
            arrow_csv.ReadOptions(
                column_names=list(columns), use_threads=not handler, block_size=_BLOCK_BYTES
            ),
            arrow_csv.ParseOptions(
                delimiter=delimiter, ignore_empty_lines=False, invalid_row_handler=handler
            ),
            arrow_csv.ConvertOptions(
                check_utf8=False, column_types=columns, null_values=[""], strings_can_be_null=True
            ),
        )
    except pa.ArrowInvalid:
        return None


def _by_csv_module(texts: list[bytes], skip: int, delimiter: str, width: int) -> Body:
    files = [[record for record in records(text, delimiter) if record[0] > skip] for text in texts]
    rows = [cells for file in files for _, cells in file]
    line = np.array([number for file in files for number, _ in file], dtype=np.int32)
    overlong = [row for row, cells in enumerate(rows) if any(cells[width:])]
    return Body(as_columns(rows, width), list(map(len, files)), line, overlong)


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
