"""Any table to Parquet or JSON and back, bit for bit, whatever it is about."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import IO, Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from core.ingest import limits
from core.store import Dataset, Series
from core.store.parts import Shape, batches

LISTING = "wattloom.json"
FORMAT = 1
_SERIES = pa.schema([("start", pa.int64()), ("seconds", pa.int64()), ("value", pa.float64())])
_ENCODING = {"start": "DELTA_BINARY_PACKED", "seconds": "DELTA_BINARY_PACKED"}


@dataclass(frozen=True)
class Table:
    shape: Shape
    content: Any  # series by name, a frame or a document


def write_series(dataset: Dataset, table: str, stream: IO[bytes]) -> dict[str, int]:
    """One series after another. Gives the length of each."""
    lengths: dict[str, int] = {}
    with pq.ParquetWriter(
        stream, _SERIES, compression="zstd", use_dictionary=["value"], column_encoding=_ENCODING
    ) as writer:
        for batch in batches(dataset.iter_series(table)):
            lengths |= {name: len(series) for name, series in batch}
            writer.write_table(pa.concat_tables(pa.table(vars(series), _SERIES) for _, series in batch))
    return lengths


def read_series(content: bytes, lengths: Mapping[str, int]) -> Iterator[tuple[str, Series]]:
    rows = _parquet(content).read()
    whole = Series(*(rows[name].to_numpy() for name in _SERIES.names))
    first = 0
    for name, length in lengths.items():
        yield name, whole[first : first + length]
        first += length


def write_frame(frame: pd.DataFrame, stream: IO[bytes]) -> dict[str, str]:
    """Gives each column's type, since Parquet has none for times in whole seconds."""
    pq.write_table(pa.Table.from_pandas(frame, preserve_index=False), stream, compression="zstd")
    return {str(name): str(dtype) for name, dtype in frame.dtypes.items()}


def read_frame(content: bytes, types: Mapping[str, str]) -> pd.DataFrame:
    return _parquet(content).read().to_pandas(ignore_metadata=True).astype(types)


def _parquet(content: bytes) -> pq.ParquetFile:
    file = pq.ParquetFile(io.BytesIO(content))
    if file.metadata.num_rows * file.metadata.num_columns > 3 * limits.CELLS:
        raise ValueError("It declares more cells than an export can hold")
    return file
