"""A table as it was written: cells as text, each row with its file and line."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypedDict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.arrays import Floats, Mask
from core.ingest.files import Folder
from core.ingest.losses import Losses
from core.ingest.options import Options
from core.ingest.report import Layout, Report
from core.ingest.vocabulary import Vocabulary, plain, unbracketed, words

Rows = NDArray[np.integer]
MISSING = frozenset(words("common")["missing"])
ROW_NUMBERS = "Row number"
"""The heading given to a first column that the header leaves out."""
SKIP_ROWS = "faulty rows=skip"
_SAMPLE = 60
_GUARDS = pa.array(list("=\"'"))
_SHOWN_ROWS = 6
_SHOWN_COLUMNS = 60


def as_slice(rows: Rows) -> Rows | slice:
    """Rising rows as a slice if they have no gap, so that indexing with them copies nothing."""
    return slice(rows[0], rows[-1] + 1) if len(rows) and rows[-1] - rows[0] + 1 == len(rows) else rows


def tidy(cells: pa.Array) -> pa.Array:
    """Cells as text, without padding or the guards that keep an id from becoming a number."""
    text = pc.utf8_trim(pc.fill_null(cells.cast(pa.string()), ""), " \0\t\r\u00a0\u202f\ufeff")
    is_guarded = pc.is_in(pc.utf8_slice_codeunits(text, 0, 1), _GUARDS)
    if not pc.any(is_guarded).as_py():
        return text
    return pc.replace_substring_regex(text, r"""^=?"(.*)"$|^'([\d=+@-].*)$""", r"\1\2")


@dataclass(eq=False)
class Column:
    """One column. Its `heading` is unique in its table."""

    heading: str
    cells: pa.ChunkedArray

    @property
    def is_text(self) -> bool:
        """Parquet and very long files bring numbers and stamps that are converted already."""
        return bool(pa.types.is_string(self.cells.type) or pa.types.is_dictionary(self.cells.type))

    @cached_property
    def distinct(self) -> tuple[NDArray[np.int32], pa.Array]:
        """(codes, texts), where row i holds `texts[codes[i]]`: parse the texts, not the rows."""
        encoded = pc.dictionary_encode(self.cells).combine_chunks()
        codes = encoded.indices
        texts = tidy(encoded.dictionary)
        if codes.null_count:
            codes = codes.fill_null(len(texts))
            texts = pa.concat_arrays([texts, pa.array([""])])
        return codes.to_numpy(), texts

    @cached_property
    def labels(self) -> tuple[NDArray[np.int32], list[str]]:
        """As `distinct`, with each text once: for columns of names."""
        codes, texts = self.distinct
        spaced = pc.replace_substring_regex(texts, "[\u00a0\u202f]", " ")
        merged = pc.utf8_normalize(spaced, "NFC").dictionary_encode()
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

    @property
    def filled(self) -> Mask:
        """Which rows hold anything but a mark for no value."""
        if not self.is_text:
            return np.asarray(self.cells.is_valid())
        codes, texts = self.distinct
        return ~np.asarray(pc.is_in(pc.utf8_lower(texts), pa.array(MISSING)))[codes]

    def at(self, rows: Sequence[int] | Rows) -> list[str]:
        """The text of a few rows."""
        cells = [self.cells[int(row)].as_py() for row in rows]
        texts: list[str] = tidy(pa.array(cells, pa.string() if self.is_text else self.cells.type)).to_pylist()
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
    folder: Folder = ()


class Place(TypedDict):
    file: str
    place: str


@dataclass(eq=False)
class Table:
    """The rows of one sheet, or of all consecutive files that share a header."""

    columns: list[Column]
    parts: list[Part]
    part: NDArray[np.integer]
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
        self.losses = Losses(self.part)
        shown = self.columns[:_SHOWN_COLUMNS]
        top = zip(*(c.at(range(min(len(self), _SHOWN_ROWS))) for c in shown), strict=True)
        self.layout = Layout(self.name, [c.heading for c in shown], [list(row) for row in top])

    def __len__(self) -> int:
        return len(self.line)

    @property
    def name(self) -> str:
        return self.parts[0].name

    def column(self, heading: str) -> Column | None:
        """The column of that heading; failing that, whatever its case, accents, punctuation and brackets."""
        for form in (str, plain, unbracketed):
            wanted = form(heading)
            if found := next((c for c in self.columns if form(c.heading) == wanted), None):
                return found
        return None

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
        rows = np.arange(len(self), dtype=np.int32)
        key = self._key(by, by_file)
        if not self.usable.all():
            rows = rows[self.usable]
            key = key[self.usable]
        if (key[1:] < key[:-1]).any():
            order = np.argsort(key, kind="stable")
            rows = rows[order]
            key = key[order]
        edges = np.flatnonzero(key[1:] != key[:-1]) + 1
        for group in np.split(rows, edges) if len(rows) else ():
            names = tuple(column.labels[1][column.labels[0][group[0]]] for column in by)
            yield self.parts[self.part[group[0]]], names, group

    def cells(self, row: int) -> list[str]:
        texts = [column.cells[int(row)].as_py() for column in self.columns]
        return ["" if text is None else str(text).strip() for text in texts]

    def set_aside(self, rows: Rows, reason: str) -> None:
        """List rows in the report, with their file, line and text. For rows shown to be no readings."""
        listed = ((self.parts[self.part[row]].name, int(self.line[row]), self._text(row)) for row in rows)
        self.report.put_aside(reason, len(rows), listed)

    def lose(self, rows: Rows, reason: str, column: Column | None = None) -> None:
        """Set aside rows, or their cells in a column, that may have been readings: many are a question."""
        self.set_aside(rows, reason)
        self.losses.add(rows, reason, column.heading if column else None)

    def confirm_losses(self) -> None:
        """Ask before going on without over a twentieth of a file's rows, or of a column's cells in it."""
        if loss := self.losses.first_heavy():
            cause = (
                f"{loss.rows:,} of its {loss.among:,} rows cannot be used, starting with "
                f"“{self._text(loss.first)}”. {loss.reason}. Correct the file, or go on without them."
            )
            self.confirm_leaving_out(cause, loss.first)

    def confirm_leaving_out(self, cause: str, row: int) -> None:
        topic, _, answer = SKIP_ROWS.partition("=")
        self.options.ask(topic, cause, {answer: "Leave those rows out"}, lasting=False, **self.where(row))

    def account(
        self, column: Column, role: str, evidence: str, values: Floats | None = None, unit: str = ""
    ) -> None:
        """Say in the report what a column of numbers was taken for. With a unit, give their total."""
        cells = int((self.usable & (column.filled if values is None else ~np.isnan(values))).sum())
        total = float(np.nansum(values, where=self.usable)) if unit and values is not None else None
        self.report.account(self.name, column.heading, role, evidence, cells, total, unit)

    def where(self, row: int) -> Place:
        """The `file` and `place` of an error about a row."""
        return {"file": self.parts[self.part[row]].name, "place": f"line {self.line[row]}"}

    def _key(self, by: Sequence[Column], by_file: bool) -> NDArray[np.integer]:
        """A number for each row's group, in the narrowest type: NumPy sorts 16 bits in linear time."""
        sizes = [len(column.labels[1]) for column in by]
        narrow = np.min_scalar_type(min(len(self.parts) * math.prod(sizes), 2**63))
        key = self.part.astype(narrow) if by_file else np.zeros(len(self), narrow)
        for column, size in zip(by, sizes, strict=True):
            key *= size
            key += column.labels[0].astype(narrow)
        return key

    def _text(self, row: int) -> str:
        cells = (column.cells[int(row)].as_py() for column in self.columns[:_SHOWN_COLUMNS])
        return " | ".join(str(cell) for cell in cells if cell not in (None, ""))[:200]

    @cached_property
    def _given(self) -> dict[Column, str]:
        found = {heading: self.column(heading) for heading in self.options.roles}
        self.report.corrected.update(heading for heading, column in found.items() if column)
        return {column: self.options.roles[heading] for heading, column in found.items() if column}
