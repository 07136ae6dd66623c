"""Cells to numbers: decimal commas, thousands marks, units in the cell, and what is missing."""

import re
import unicodedata
from collections.abc import Callable, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from core.arrays import Floats
from core.ingest.options import Choice, Question
from core.ingest.table import MISSING, ROW_NUMBERS, Column, Table

_CELL = (
    r"^(?P<sign>[-−+(]?) ?[$€£]?(?P<digits>[.,]?\d[\d.,'’ ]*?(?:[eE][-+]?\d+)?)(?P<after>[-)]?)"
    r" ?(?P<unit>(?:[A-Za-z°%µμ€$£][A-Za-z°%µμ/.²³ ]*[23]?)?)$"
)
_DIGITS = {
    "point": r"^(?:\d{1,3}(?:(?:,\d\d)*[,'’ ]\d{3})+|\d*)(?:\.\d*)?(?:[eE][-+]?\d+)?$",
    "comma": r"^(?:\d{1,3}(?:[.'’ ]\d{3})+|\d*)(?:,\d*)?(?:[eE][-+]?\d+)?$",
}
_MATCH_CELL = re.compile(_CELL, re.ASCII).match
_MATCH_DIGITS = {mark: re.compile(pattern).match for mark, pattern in _DIGITS.items()}
_PLAINLY_POINT = re.compile(r"\d+\.(?:\d\d?|\d{4,})", re.ASCII).fullmatch
_WIDE_SPACES = "[\u00a0\u202f\u2009]"
_FULL_WIDTH = "[\uff01-\uff5e\u3000]+"


def is_number(text: str) -> bool:
    return len(text) < 60 and bool(_marks(text))


def is_numeric(column: Column) -> bool:
    """Whether a column mostly holds numbers, or many numbers among a few marks such as `#VALUE!`."""
    some = column.sample[:21]
    if sum(map(is_number, some)) * 2 > len(some):
        return True
    distinct = set(column.sample)
    numbers = sum(map(is_number, distinct))
    return numbers > 2 * (len(distinct) - numbers)


def counts_rows(table: Table, column: Column) -> bool:
    """Whether a column only numbers the rows: it is the first, and rises by one from 0 or 1."""
    top = column.at(range(min(len(table), 20)))
    counts = any(top == [str(row + first) for row in range(len(top))] for first in (0, 1))
    is_telling = len(top) > 2 or column.heading.startswith("Column ")
    return column.heading == ROW_NUMBERS or (counts and is_telling and column is table.columns[0])


def account_for_the_rest(table: Table, why: Callable[[Column], str]) -> None:
    """Put in the report each column of numbers that has been given no use, with the reason."""
    for column in table.columns:
        if column.heading in table.layout.roles or not is_numeric(column):
            continue
        if table.given_role(column):
            evidence = "As you said."
        else:
            evidence = "It numbers the rows." if counts_rows(table, column) else why(column)
        table.account(column, "Not imported", evidence)


def cell_units(column: Column) -> tuple[NDArray[np.int32], list[str]]:
    """(codes, texts) of what follows the number in each cell, as in `1680 kWh`."""
    codes, texts = _distinct(column)
    units = pc.fill_null(pc.struct_field(_split(texts), "unit"), "").dictionary_encode()
    return units.indices.to_numpy()[codes], units.dictionary.to_pylist()


def has_cell_units(column: Column) -> bool:
    return column.is_text and any((found := _match(text)) and found["unit"] for text in column.sample[:10])


def read_numbers(table: Table, column: Column, *, large: bool = False, highest: float = np.inf) -> Floats:
    """A column as numbers, NaN where there is none. Unreadable cells are set aside.

    `large` says that the values are too large to need three decimals, as floor areas are.
    `highest` is the most that a value can be: 20.323 °C is no twenty thousand.
    """
    mark = _decimal_mark(table, column, large, highest) if column.is_text else "point"
    values = _cast(column.cells) if mark == "point" else None
    if values is None:
        codes, texts = _distinct(column)
        parsed = _parse(texts, mark)
        blank = pc.is_in(pc.utf8_lower(texts), pa.array(MISSING)).to_numpy(zero_copy_only=False)
        values = parsed[codes]
        unreadable = (~np.isfinite(parsed) & ~blank)[codes]
    else:
        unreadable = np.isinf(values)
    if unreadable.any():
        values = np.where(unreadable, np.nan, values)
        reason = f"“{column.heading}” is not a number"
        table.lose(np.flatnonzero(unreadable & table.usable), reason, column)
    return values


def _cast(cells: pa.ChunkedArray) -> Floats | None:
    """The quick way, for a column of nothing but plain numbers and empty cells."""
    if pa.types.is_dictionary(cells.type):
        return None
    try:
        if pa.types.is_string(cells.type) and cells[0].as_py() != (cells[0].as_py() or "").strip():
            cells = pc.ascii_trim_whitespace(cells)
        return np.asarray(cells.cast(pa.float64(), safe=False).to_numpy(), dtype=np.float64)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return None


def _narrowed(text: str) -> str:
    """`１２．５` as `12.5`. Only full-width forms: NFKC of the whole cell would make 102 of `10²`."""
    if text.isascii():
        return text
    return re.sub(_FULL_WIDTH, lambda run: unicodedata.normalize("NFKC", run[0]), text).strip()


def _distinct(column: Column) -> tuple[NDArray[np.int32], pa.Array]:
    """The column's codes and texts, with the few that hold full-width forms narrowed."""
    codes, texts = column.distinct
    if pc.all(pc.string_is_ascii(texts)).as_py():
        return codes, texts
    is_wide = pc.match_substring_regex(texts, _FULL_WIDTH)
    narrowed = pa.array(map(_narrowed, texts.filter(is_wide).to_pylist()), texts.type)
    return codes, pc.replace_with_mask(texts, is_wide, narrowed)


def _split(texts: pa.Array) -> pa.Array:
    return pc.extract_regex(pc.replace_substring_regex(texts, _WIDE_SPACES, " "), _CELL)


def _parse(texts: pa.Array, mark: str) -> Floats:
    cells = _split(texts)
    digits, sign, after = (pc.struct_field(cells, name) for name in ("digits", "sign", "after"))
    digits = pc.if_else(pc.match_substring_regex(digits, _DIGITS[mark]), digits, None)
    digits = pc.replace_substring_regex(digits, "[,'’ ]" if mark == "point" else "[.'’ ]", "")
    values = pc.replace_substring(digits, ",", ".").cast(pa.float64())
    negative = pc.or_(pc.is_in(sign, pa.array(list("-−("))), pc.equal(after, "-"))
    signed = pc.if_else(negative, pc.negate(values), values)
    return np.asarray(signed.to_numpy(zero_copy_only=False), dtype=np.float64)


def _match(text: str) -> re.Match[str] | None:
    return _MATCH_CELL(re.sub(_WIDE_SPACES, " ", _narrowed(text)))


def _marks(text: str) -> list[str]:
    """The decimal marks under which a cell is a number."""
    if _PLAINLY_POINT(text):
        return ["point"]
    if text.isascii() and text.isdigit():
        return list(_DIGITS)
    if not (found := _match(text)):
        return []
    marks = [mark for mark, match in _MATCH_DIGITS.items() if match(found["digits"])]
    if len(marks) == 2 and found["digits"][:2] in ("0.", "0,"):
        return ["point" if found["digits"][1] == "." else "comma"]
    return marks


def evident_mark(texts: Iterable[str]) -> str | None:
    """The mark that most of the telling cells show: `0,35` tells, `1,234` does not."""
    votes = [marks[0] for marks in map(_marks, texts) if len(marks) == 1]
    return max(_DIGITS, key=votes.count) if votes else None


def _decimal_mark(table: Table, column: Column, large: bool, highest: float) -> str:
    if mark := table.options.decimal or evident_mark(column.sample):
        return mark
    texts = _distinct(column)[1]
    marked = texts.filter(pc.match_substring_regex(texts, r"\d[.,]\d|^[.,]\d"))[:20_000].to_pylist()
    marked = [text for text in marked if is_number(text)]
    if not marked:
        return "point"
    others = (text for other in table.columns[:200] if is_numeric(other) for text in other.sample)
    if mark := evident_mark(marked) or evident_mark(others):
        return mark
    # Only cells like 1,234 are left. The separator's own convention decides, unless bare whole
    # numbers among them (987 beside 1,234) suggest thousands.
    written = "comma" if "," in marked[0] else "point"
    usual = "comma" if table.delimiter == ";" else "point"
    if np.nanmedian(_parse(pa.array(marked), "point" if written == "comma" else "comma")) > highest:
        return written
    if large and written != usual:
        return usual
    has_bare = any(text.isdecimal() and int(text) > 0 for text in column.sample)
    if written == usual and (table.delimiter in (",", "") or not has_bare):
        return usual
    cause = f"In “{column.heading}”, the mark in {marked[0]} may stand for decimals or for thousands."
    likely = usual if has_bare and written != usual else written
    choices = [
        Choice(label, {"decimal": mark}, likely=mark == likely)
        for mark, label in table.options.declared()["decimal"].choices.items()
    ]
    raise Question(cause, "decimal", choices=choices, file=table.name)
