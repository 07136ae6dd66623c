"""One part: an HDF5 file of series, of a frame or of a document, named by its hash and never changed.

The layout is described in docs/formats/workspace.md.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, pairwise
from math import inf
from pathlib import Path
from typing import Any, Literal, NamedTuple

import h5py
import numpy as np
import orjson
import pandas as pd

from core.runtime import workspace
from core.runtime.files import publish, scratch_file
from core.store.full_disk import SpillingFile
from core.store.series import Series

CHUNK_ROWS = 8192
BATCH_READINGS = 250_000  # written at once, since HDF5 takes long over each write

Shape = Literal["series", "frame", "document"]


class Piece(NamedTuple):
    """What one part holds of one series. Format 1 recorded only the rows."""

    runs: tuple[int, int]
    values: tuple[int, int]
    begins: float = -inf
    ends: float = inf
    digest: int | None = None


def folder() -> Path:
    return workspace.folder("store/parts")


def path_of(part: str) -> Path:
    return folder() / f"{part}.h5"


def open_part(path: Path) -> h5py.File:
    return h5py.File(path, "r", locking=False)  # nothing ever writes to a published part


def size_of(part: str) -> int:
    with open_part(path_of(part)) as file:
        return file.id.get_filesize()


def shape_of(part: str) -> Shape:
    with open_part(path_of(part)) as file:
        return "series" if "index" in file else "frame" if "columns" in file else "document"


def write_series(named: Iterable[tuple[str, Series]]) -> str:
    def fill(file: h5py.File) -> None:
        runs = _array(file, "runs", np.empty((0, 3), np.int64), chunk_rows=CHUNK_ROWS // 16)
        value = _array(file, "value", np.empty(0), chunk_rows=CHUNK_ROWS)
        index = []
        for batch in batches(pair for pair in named if len(pair[1])):
            run_rows = _append(runs, [_to_runs(series) for _, series in batch])
            value_rows = _append(value, [series.value for _, series in batch])
            for (name, series), *rows in zip(batch, run_rows, value_rows, strict=True):
                span = int(series.start[0]), int(series.ends().max())
                index.append([name, *rows, *span, series.digest()])
        _put_json(file, "index", index)

    return _write(fill)


@lru_cache(maxsize=512)
def series_index(path: Path) -> dict[str, Piece]:
    with open_part(path) as file:
        return {name: Piece(*piece) for name, *piece in _json(file, "index")}


def series_reader(file: h5py.File) -> Callable[[Piece], Series]:
    runs = _reading_ahead(file["runs"])
    value = _reading_ahead(file["value"])

    def read(piece: Piece) -> Series:
        step, seconds, count = runs(*piece.runs).T
        return Series(step.repeat(count).cumsum(), seconds.repeat(count), value(*piece.values))

    return read


def _reading_ahead(array: h5py.Dataset) -> Callable[[int, int], np.ndarray]:
    """Short series come a chunk at a time, since HDF5 takes as long over a row as over a chunk."""
    size = array.chunks[0]
    chunk = lru_cache(maxsize=1)(lambda number: array[number * size : (number + 1) * size])

    def rows(first: int, end: int) -> np.ndarray:
        number, offset = divmod(first, size)
        fits = offset + end - first <= size
        return chunk(number)[offset : offset + end - first].copy() if fits else array[first:end]

    return rows


def write_frame(frame: pd.DataFrame) -> str:
    """Numbers, booleans and times without a zone keep their type; any other column is stored as text."""

    def fill(file: h5py.File) -> None:
        columns = []
        for number, (name, column) in enumerate(frame.items()):
            if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biufmM":
                values = column.to_numpy()
                kind = column.dtype.str
                _array(file, str(number), values.view(np.int64) if values.dtype.kind in "mM" else values)
            elif pd.api.types.is_numeric_dtype(column):
                kind = "<f8"
                _array(file, str(number), column.to_numpy(float, na_value=np.nan))
            else:
                kind = "text"
                _put_json(file, str(number), column.astype("str").to_numpy(object, na_value=None).tolist())
            columns.append([name, kind])
        _put_json(file, "columns", columns)

    return _write(fill)


def read_frame(file: h5py.File) -> pd.DataFrame:
    def column(key: str, kind: str) -> Any:
        return pd.array(_json(file, key), dtype="str") if kind == "text" else file[key][()].view(kind)

    return pd.DataFrame({name: column(str(n), kind) for n, (name, kind) in enumerate(_json(file, "columns"))})


def write_document(document: Any) -> str:
    return _write(lambda file: _put_json(file, "document", document))


def read_document(file: h5py.File) -> Any:
    return _json(file, "document")


def _write(fill: Callable[[h5py.File], None]) -> str:
    with scratch_file(folder()) as scratch:
        with SpillingFile(scratch) as output, h5py.File(output, "w", libver=("v110", "v110")) as file:
            fill(file)
        with scratch.open("rb") as written:
            part = hashlib.file_digest(written, "sha256").hexdigest()
        publish(scratch, path_of(part))
    return part


def batches(named: Iterable[tuple[str, Series]]) -> Iterator[list[tuple[str, Series]]]:
    batch = []
    readings = 0
    for name, series in named:
        batch.append((name, series))
        readings += len(series)
        if readings >= BATCH_READINGS:
            yield batch
            batch = []
            readings = 0
    if batch:
        yield batch


def _to_runs(series: Series) -> np.ndarray:
    """Rows of (step from the previous start, length, count): a regular year takes two."""
    step = np.diff(series.start, prepend=0)
    begins_run = np.ones(len(series), bool)
    begins_run[1:] = (step[1:] != step[:-1]) | (series.seconds[1:] != series.seconds[:-1])
    first = np.flatnonzero(begins_run)
    return np.column_stack([step[first], series.seconds[first], np.diff(first, append=len(series))])


def _array(file: h5py.File, key: str, values: np.ndarray, chunk_rows: int = 0) -> h5py.Dataset:
    """Every array carries checksums, so that damage is an error and never a wrong number."""
    width = values.shape[1:]
    chunks = (chunk_rows or min(max(len(values), 1), CHUNK_ROWS), *width)
    return file.create_dataset(
        key, data=values, maxshape=(None, *width), chunks=chunks, fletcher32=True, track_times=False
    )


def _append(array: h5py.Dataset, blocks: list[np.ndarray]) -> list[tuple[int, int]]:
    """Gives the rows that each block takes."""
    edges = list(accumulate(map(len, blocks), initial=len(array)))
    array.resize(edges[-1], axis=0)
    array[edges[0] :] = np.concatenate(blocks)
    return list(pairwise(edges))


def _put_json(file: h5py.File, key: str, value: Any) -> None:
    _array(file, key, np.frombuffer(orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY), np.uint8))


def _json(file: h5py.File, key: str) -> Any:
    return orjson.loads(file[key][()].tobytes())
