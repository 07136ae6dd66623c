"""Where a table's header is, under any title rows: no library finds it."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest

from core.ingest.dates import is_stamp
from core.ingest.numbers import is_number
from core.ingest.table import MISSING, ROW_NUMBERS
from core.ingest.vocabulary import vocabulary

HEAD_ROWS = 80
_NARROW_BRACKETS = str.maketrans("\uff08\uff09\uff3b\uff3d", "()[]")
_FORMULA_ERROR = re.compile(r"#[A-Z/0]+[!?]")
_UNIT = re.compile(
    r"[(\[].*[)\]]|[kmg]?(wh?|vah?|varh?|j)|°?[cf]|%|pp[mb]|hpa|[uµμm]g/m[3³]|m[23²³]|ft[2²]|units?", re.I
)


@dataclass(frozen=True)
class Header:
    headings: list[str]
    title: list[list[str]]
    body: int
    """The index of the first row below the header."""
    written: int
    """How many cells the header row has; 0 without one."""

    @property
    def present(self) -> bool:
        return self.written > 0


def find_header(rows: list[list[str]], line: int | None) -> Header:
    """The header among a table's first rows; `line` is the person's own answer."""
    rows = [[cell.strip() for cell in row] for row in rows]
    kinds = [[_kind(cell) for cell in row] for row in rows]
    body = _body_kinds(kinds)
    data = (at for at, row in enumerate(kinds) if _is_data(row, body) and not _is_title(kinds, at, body))
    first = next(data, len(rows))
    index = _header_index(rows[:first], kinds, body) if line is None else min(line, len(rows)) - 1
    if index < 0:
        start = first if first < len(rows) else 0
        return Header(unique_headings([""] * len(body)), rows[:start], start, 0)
    names = rows[index]
    below = index + 1
    if below < len(rows) and _is_units(rows[below], kinds[below]):
        names = _joined(names, rows[below], "{} ({})")
        below = below + 1
    elif index and _heads_groups(rows[index - 1], names):
        names = _joined(_spread(rows[index - 1]), names, "{} {}")
    if len(names) == len(body) - 1 and _has_row_names(names, body):
        names = [ROW_NUMBERS, *names]
    padded = [*names, *[""] * (len(body) - len(names))]
    return Header(unique_headings(padded), rows[:index], below, len(names))


def unique_headings(names: list[str]) -> list[str]:
    """Name blank headings by their position, and number repeated ones."""
    seen: Counter[str] = Counter()
    headings = []
    for position, name in enumerate(names, start=1):
        name = (
            " ".join(unicodedata.normalize("NFC", name).translate(_NARROW_BRACKETS).split())
            or f"Column {position}"
        )
        seen[name] += 1
        headings.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return headings


@lru_cache(maxsize=4096)
def _kind(cell: str) -> str:
    if cell.lower() in MISSING:
        return ""
    if is_stamp(cell):
        return "stamp"
    return "number" if is_number(cell) or _FORMULA_ERROR.fullmatch(cell) else "text"


def _body_kinds(kinds: list[list[str]]) -> list[str]:
    """What each column mostly holds, judged on the lower half of the rows."""
    filled = [row for row in kinds if any(row)]
    if len(filled) > 2 and sum(map(bool, filled[-1])) == 1:
        filled.pop()  # A closing remark must not outvote a short table.
    lower = filled[len(filled) // 2 :]
    width = Counter(map(len, reversed(lower))).most_common(1)[0][0] if lower else 0
    votes = (Counter(filter(None, column)) for column in zip_longest(*reversed(lower)))
    return [vote.most_common(1)[0][0] if vote else "" for vote in votes][:width]


def _is_data(row: list[str], body: list[str]) -> bool:
    """Whether a row holds what the body holds: its stamp if there is one, and numbers."""
    pairs = [(kind, usual) for kind, usual in zip(row, body, strict=False) if kind]
    agree = [kind for kind, usual in pairs if kind == usual != "text"]
    clash = sum(kind != usual and usual in ("stamp", "number") for kind, usual in pairs)
    anchor = "stamp" if "stamp" in body else "number"
    return anchor in agree and len(agree) > clash and len(pairs) >= min(2, sum(map(bool, body)))


def _is_title(kinds: list[list[str]], at: int, body: list[str]) -> bool:
    """Without stamps to go by, a site's coordinates are known by the row of mere names below them."""
    return "stamp" not in body and at < 3 and kinds[at + 1 : at + 2] == [["text"] * len(body)] != [body]


def _header_index(above: list[list[str]], kinds: list[list[str]], body: list[str]) -> int:
    """The row above the data that fits the body's columns best, or -1."""
    used = [position for position, kind in enumerate(body) if kind]
    # Titles stand above a header; but in a table of mostly text, the rows that resemble it stand below.
    prefers_last = "stamp" in body or ("text" not in body and "number" in body)
    scores = {}
    for index, row in enumerate(above):
        inside = sum(bool(row[position]) for position in used if position < len(row))
        alike = sum(kind == usual != "text" for kind, usual in zip(kinds[index], body, strict=False) if kind)
        under_names = index - 1 in scores and _is_units(row, kinds[index])
        if inside * 2 >= len(used) and inside and not under_names and not _is_remark(row, len(used)):
            scores[index] = (inside, -alike, index if prefers_last else -index)
    return max(scores, key=lambda index: scores[index], default=-1)


def _has_row_names(names: list[str], body: list[str]) -> bool:
    """R names its rows in a column without a heading, so that `date` stands one column early."""
    at = body.index("stamp") if "stamp" in body else 0
    is_time = [vocabulary("common").mentions(name, "time") for name in [*names, ""]]
    return at > 0 and is_time[at - 1] and not is_time[at]


def _is_remark(row: list[str], width: int) -> bool:
    return width > 1 and bool(row[0]) and not any(row[1:])


def _is_units(row: list[str], kinds: list[str]) -> bool:
    filled = [cell for cell in row if cell]
    units = sum(bool(_UNIT.fullmatch(cell)) for cell in filled)
    return units > 0 and units * 2 >= len(filled) and not {"stamp", "number"} & set(kinds)


def _heads_groups(upper: list[str], names: list[str]) -> bool:
    """Whether the row above the headings tells repeated ones apart, or gives groups of them a unit."""
    filled = [name for name in names if name]
    pairs = {pair for pair in zip_longest(_spread(upper), names) if pair[1]}
    groups = [text for text in upper if text]
    if len(groups) > 1 and len(pairs) > len(set(filled)) and not groups[0].endswith(":"):
        return True
    return bool(groups) and not upper[0] and all(re.search(r"[(\[].+[)\]]$", text) for text in groups)


def _spread(groups: list[str]) -> list[str]:
    """A merged cell's text over each column that it spans."""
    spread = list(groups)
    for position in range(1, len(spread)):
        spread[position] = spread[position] or spread[position - 1]
    return spread


def _joined(upper: list[str], lower: list[str], form: str) -> list[str]:
    pairs = zip_longest(upper, lower, fillvalue="")
    return [
        form.format(top, bottom) if top and bottom and top != bottom else top or bottom
        for top, bottom in pairs
    ]
