"""A portal's JSON download as a table: a row for each record in its longest lists."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import orjson
import pyarrow as pa

from core.ingest.files import File
from core.ingest.options import Options, WrongTable
from core.ingest.report import Report
from core.ingest.table import Column, Part, Table


def is_json(file: File, data: bytes) -> bool:
    return file.suffix == ".json" and data[:100].lstrip(b"\xef\xbb\xbf \r\n\t").startswith((b"{", b"["))


def json_table(file: File, data: bytes, options: Options, report: Report) -> Table:
    """Each record also has the plain fields of the objects around it, such as its meter and unit."""
    try:
        rows = list(_records(orjson.loads(data.removeprefix(b"\xef\xbb\xbf")), {}))
    except (orjson.JSONDecodeError, RecursionError) as error:
        raise WrongTable(
            f"It is not well-formed JSON ({error}).", "Download it again.", file=file.name
        ) from error
    if not (headings := list(dict.fromkeys(key for row in rows for key in row))):
        raise WrongTable("It holds no list of readings.", "Download the usage data.", file=file.name)
    columns = [
        Column(key, pa.chunked_array([pa.array([row.get(key) for row in rows], pa.string())]))
        for key in headings
    ]
    numbers = np.arange(1, len(rows) + 1, dtype=np.int32)
    return Table(
        columns, [Part(file.name, file.stem, folder=file.folder)], numbers * 0, numbers, options, report
    )


def _records(value: Any, around: dict[str, str]) -> Iterator[dict[str, str]]:
    if isinstance(value, dict):
        lists = [inner for inner in value.values() if _size(inner)]
        longest = max(map(_size, lists), default=0)
        for inner in (inner for inner in lists if _size(inner) * 2 > longest):
            yield from _records(inner, around | _fields(value, deep=False))
        if not lists:
            yield around | _fields(value, deep=True)
    elif isinstance(value, list):
        for inner in value:
            yield from _records(inner, around)


def _size(value: Any) -> int:
    """The most records that one list in it holds."""
    if isinstance(value, list):
        return max(sum(isinstance(inner, dict) for inner in value), *map(_size, value[:3]), 0)
    return max(map(_size, value.values()), default=0) if isinstance(value, dict) else 0


def _fields(record: dict[str, Any], *, deep: bool) -> dict[str, str]:
    found: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict) and deep:
            found |= {f"{key} {inner}": text for inner, text in _fields(value, deep=True).items()}
        elif isinstance(value, str | bool) or (deep and isinstance(value, int | float)):
            found[key] = str(value)
    return found
