"""A file for HDF5 to write to. HDF5 cannot recover from a failed write: it crashes, or never closes."""

import io
from pathlib import Path
from typing import Any, Self


class SpillingFile:
    """If the disk fills, it goes on in memory, and raises the error once HDF5 has finished."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file: io.FileIO | io.BytesIO = io.FileIO(path, "r+")
        self._failure: OSError | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()
        if self._failure:
            raise self._failure

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def write(self, content: Any) -> int:
        rest = memoryview(content).cast("B")
        while rest:
            rest = rest[self._or_in_memory("write", rest) :]
        return len(content)

    def truncate(self, size: int) -> int:
        return self._or_in_memory("truncate", size)

    def _or_in_memory(self, method: str, argument: Any) -> int:
        try:
            return getattr(self._file, method)(argument)
        except OSError as error:
            self._failure, position = error, self._file.tell()
            self._file.close()
            self._file = io.BytesIO(self._path.read_bytes())
            self._file.seek(position)
            return getattr(self._file, method)(argument)
