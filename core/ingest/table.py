"""A table as it was written: cells as text, each row with its file and line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.errors import InputError
from core.ingest.options import Options
from core.ingest.report import Layout, Report
from core.ingest.vocabulary import Vocabulary, plain, words

Rows = NDArray[np.intp]
MISSING = frozenset(words("common")["missing"])
_SAMPLE = 60
_SHOWN_ROWS, _SHOWN_COLUMNS = 6, 60


def tidy(cells: pa.Array) -> pa.Array:
    """Cells as text, without padding or the guards that keep an id from becoming a number."""
    text = pc.fill_null(cells.cast(pa.string()), "")
    text = pc.utf8_trim(text, ' \t\r\u00a0\u202f\ufeff"')
    return pc.utf8_ltrim(text, "=\"'")


@dataclass(eq=False)
class Column:
    """One column. Its `heading` is unique in its table."""

    heading: str
    cells: pa.ChunkedArray

    @cached_property
    def distinct(self) -> tuple[NDArray[np.int32], pa.Array]:
        """(codes, texts), where row i holds `texts[codes[i]]`: parse the texts, not the rows."""
        encoded = pc.dictionary_encode(self.cells, null_encoding="encode").combine_chunks()
        return encoded.indices.to_numpy(), tidy(encoded.dictionary)

    @cached_property
    def labels(self) -> tuple[NDArray[np.int32], list[str]]:
        """As `distinct`, with each text once: for columns of names."""
        codes, texts = self.distinct
        merged = texts.dictionary_encode()
        if len(merged.dictionary) < len(texts):
            codes = merged.indices.to_numpy()[codes]
        return codes, merged.dictionary.to_pylist()

    @cached_property
    def sample(self) -> list[str]:
        """A few filled cells from all along the column."""
        rows = np.random.default_rng(0).permutation(min(len(self.cells), _SAMPLE))
        if len(self.cells) > _SAMPLE:
            rows = np.random.default_rng(0).integers(len(self.cells), size=_SAMPLE)
        texts = [text for text in self.at(rows) if text.lower() not in MISSING]
        if texts:
            return texts
        rare = self.distinct[1][:_SAMPLE].to_pylist()
        return [text for text in rare if text.lower() not in MISSING]

    def at(self, rows: Sequence[int] | Rows) -> list[str]:
        """The text of a few rows."""
        cells = [self.cells[int(row)] for row in rows]
        texts: list[str] = tidy(pa.array(cells, self.cells.type)).to_pylist()
        return texts

    def text(self) -> NDArray[np.object_]:
        """Every cell's text."""
        codes, labels = self.labels
        return np.array(labels, dtype=object)[codes]


@dataclass(frozen=True)
class Part:
    """The file or sheet that some rows came from, and the rows above its header."""

    name: str
    stem: str
    title: list[list[str]] = field(default_factory=list)


@dataclass(eq=False)
class Table:
    """The rows of one sheet, or of all consecutive files that share a header."""

    columns: list[Column]
    parts: list[Part]
    part: NDArray[np.int32]
    """Each row's index into `parts`."""
    line: NDArray[np.int32]
    options: Options
    report: Report
    delimiter: str = ""
    """Empty for a workbook or Parquet."""
    has_header: bool = True

    def __post_init__(self) -> None:
        self.usable = np.ones(len(self), dtype=bool)
        """Cleared for rows without a time: `groups` leaves them out."""
        shown = self.columns[:_SHOWN_COLUMNS]
        top = zip(*(c.at(range(min(len(self), _SHOWN_ROWS))) for c in shown), strict=True)
        self.layout = Layout(self.name, [c.heading for c in shown], [list(row) for row in top])

    def __len__(self) -> int:
        return len(self.line)

    @property
    def name(self) -> str:
        return self.parts[0].name

    def column(self, heading: str) -> Column | None:
        """The column of that heading, whatever its case, accents and punctuation."""
        exact = [column for column in self.columns if column.heading == heading]
        loose = (column for column in self.columns if plain(column.heading) == plain(heading))
        return exact[0] if exact else next(loose, None)

    def given_role(self, column: Column) -> str | None:
        """The role that the person gave to a column."""
        return self._given.get(column)

    def role(self, column: Column, vocabulary: Vocabulary) -> str | None:
        return self.given_role(column) or vocabulary.role(column.heading)

    def find(self, role: str, vocabulary: Vocabulary) -> list[Column]:
        """The columns that the person gave this role, or else whose headings have it, best first."""
        if given := [column for column, its in self._given.items() if its == role]:
            return given
        matches = ((vocabulary.match(c.heading), c) for c in self.columns if c not in self._given)
        ranked = [(match[1], column) for match, column in matches if match and match[0] == role]
        return [column for _, column in sorted(ranked, key=lambda pair: pair[0])]

    def use(self, column: Column, role: str) -> None:
        """Show, in the preview, that the column was read in this role."""
        self.layout.roles[column.heading] = role

    def groups(self, *by: Column, by_file: bool = True) -> Iterator[tuple[Part, tuple[str, ...], Rows]]:
        """Usable rows, in file order, split by file and by the text in the given columns."""
        key = self.part.astype(np.int64) if by_file else np.zeros(len(self), np.int64)
        for column in by:
            codes, labels = column.labels
            key *= len(labels)
            key += codes
        rows = np.flatnonzero(self.usable)
        if len(rows) < len(key):
            key = key[rows]
        if (key[1:] < key[:-1]).any():
            # NumPy sorts 16-bit keys by radix, in linear time.
            order = np.argsort(key.astype(np.uint16) if key.max() < 1 << 16 else key, kind="stable")
            rows, key = rows[order], key[order]
        edges = np.flatnonzero(key[1:] != key[:-1]) + 1
        del key
        for group in np.split(rows, edges) if len(rows) else ():
            names = tuple(column.labels[1][column.labels[0][group[0]]] for column in by)
            yield self.parts[self.part[group[0]]], names, group

    def cells(self, row: int) -> list[str]:
        texts = [column.cells[int(row)].as_py() for column in self.columns]
        return ["" if text is None else str(text).strip() for text in texts]

    def set_aside(self, rows: Rows, reason: str) -> None:
        """List rows in the report, with their file, line and text."""
        listed = ((self.parts[self.part[row]].name, int(self.line[row]), self._text(row)) for row in rows)
        self.report.put_aside(reason, len(rows), listed)

    def where(self, row: int) -> dict[str, str]:
        """The `file` and `place` of an error about a row."""
        return {"file": self.parts[self.part[row]].name, "place": f"line {self.line[row]}"}

    def _text(self, row: int) -> str:
        cells = (column.cells[int(row)].as_py() for column in self.columns[:_SHOWN_COLUMNS])
        return " | ".join(str(cell) for cell in cells if cell not in (None, ""))[:200]

    @cached_property
    def _given(self) -> dict[Column, str]:
        if "" in self.options.roles:
            raise InputError("A --column has no heading.", "Write it as HEADING=ROLE.")
        found = ((self.column(heading), role) for heading, role in self.options.roles.items())
        return {column: role for column, role in found if column}
