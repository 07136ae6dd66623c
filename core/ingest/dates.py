"""The spellings of one date and of one time of day."""

import re
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from core.ingest.vocabulary import plain, words
from core.times import DAY

ORDERS = ("day-first", "month-first", "year-first")
NO_OFFSET = -(1 << 30)
FIRST_YEAR = 1971
LAST_YEAR = 2099

STAMP = (
    r"^(?P<date>|.*?(?:\d|[a-z]))\.?(?:^|[ ,t_-]+)"
    r"(?P<time>\d{1,2}(?:[:h]\d\d(?::\d\d)?|\.\d\d\.\d\d|\.\d\d| ?[ap]\.?m))(?:[.,]\d+)?"
    r"(?P<rest>(?:[ :]?[a-z.]+){0,3} ?(?:[+-]\d\d?(?::?\d\d)?)?(?: [a-z]+)?)(?: ?<.*>|\[.*\]| \(.*\))?$"
)
"""Splits a lower-case stamp that has a time. Both Python and Arrow can run it."""
RANGE = r"^(?P<start>.*\d[:h]\d\d.*?)(?: (?:to|bis|à|a|tot|-|–) |[-–])(?P<end>(?:.* )?\d\d?[:h]\d\d.*)$"

_STAMP = re.compile(STAMP)
_TIME = re.compile(
    r"(\d{1,2})(?:[:h.](\d\d))?(?:[:.](\d\d))?[ :]?(?:([ap])\.? ?m\.?)? ?"
    r"(|z|u|hr?s?|uhr|uur|[a-z]{1,4}[tz]|utc|msk|wib|local)\.? ?"
    r"(?:([+-])(\d\d?):?(\d\d)?)?(?: [a-z]+)?"
)
_MONTHS = {
    plain(name): month
    for month, names in enumerate(words("common")["months"], start=1)
    for name in names.split()
}
_OFFSETS: dict[str, int] = words("common")["offsets"]
_HALVES = {word: half for half in ("am", "pm") for word in words("common")[half]}
_HALF = re.compile(r"(?<![^\W\d])(" + "|".join(map(re.escape, _HALVES)) + r")\.?(?![^\W\d])")
_RARE_SPELLINGS = [
    (re.compile(pattern), usual)
    for pattern, usual in {
        r"(?<=\d) ?[年月] ?(?=\d)": "-",
        r"(?<=\d)日 ?(?=\d|$)": " ",
        r"(?<=\d)[時时](\d\d)分": r":\1",
        r" (?:kl\.?|klo|um) (?=\d)": " ",
        r"(?<=[+-]\d\d:\d\d) (?:[a-z]+[/_])+[a-z]+$": "",  # a zone's name after its offset
        r"^([a-z ,]+ \d\d?) (\d\d:.*) (\d{4})$": r"\1 \3 \2",  # thu mar 14 23:00:00 2024
        r"^((?:19|20)\d{6})[t :_-](\d\d)(\d\d)(\d\d)(z?)$": r"\1 \2:\3:\4\5",  # 20240314t230000
        r"^((?:19|20)\d{6})[t :_-](\d\d)(\d\d)(z?)$": r"\1 \2:\3\4",
        r"^(\d{4})[-_](\d\d)[-_](\d\d)[-_ t](\d\d)[-_](\d\d)$": r"\1-\2-\3 \4:\5",
        r"^(\d{4})[-_](\d\d)[-_](\d\d)[-_ t](\d\d)[-_](\d\d)[-_](\d\d)$": r"\1-\2-\3 \4:\5:\6",
        r"^(\d{4}-\d\d-\d\d)[ t](\d\d)$": r"\1 \2:00",
        r"^(\d\d[a-z]{3}\d{4}):": r"\1 ",  # 14mar2024:23:00:00
        r"^(?:1899-12-3[01]|1900-01-01|0 days)[ t](?=\d\d:)": "",  # a time on a program's day zero
    }.items()
]
_EPOCH = date(1970, 1, 1).toordinal()


class Time(NamedTuple):
    seconds: int
    """Since midnight: 24:00 is 86,400."""
    offset: int


@lru_cache(maxsize=65_536)
def read_date(text: str) -> tuple[int | None, ...]:
    """Days since 1970 under each of `ORDERS`, or None where the text is then no date."""
    if re.fullmatch(r"\d{8}", text):
        text = f"{text[:4]}-{text[4:6]}-{text[6:]}"
    numbers = re.findall(r"\d+", text)
    months = [_MONTHS[word] for word in re.findall(r"[a-z]+", plain(text)) if word in _MONTHS]
    if len(text) > 40:
        return (None,) * 3
    if len(numbers) == 2 and months:
        year, day = numbers if len(numbers[0]) == 4 else numbers[::-1]
        return (_day(year, months[-1], day),) * 3
    if not re.fullmatch(r"(?:[^\W\d]+\.?,? )?\d+([-/. ]) ?\d+\1 ?\d+\.?", text):
        return (None,) * 3
    first, second, third = numbers
    if len(first) == 4:
        return (_day(first, second, third),) * 3
    return _day(third, second, first), _day(third, first, second), _day(first, second, third)


def _day(year: str, month: str | int, day: str) -> int | None:
    if len(year) not in (2, 4) or len(day) > 2 or len(str(month)) > 2:
        return None
    full_year = int(year) if len(year) == 4 else int(year) + (2000 if int(year) < 71 else 1900)
    try:
        found = date(full_year, int(month), int(day))
    except ValueError:
        return None
    return found.toordinal() - _EPOCH if FIRST_YEAR <= full_year <= LAST_YEAR else None


def read_month(text: str) -> str | None:
    """`Jan-22`, `January 2022`, `2022-01` or `01/2022` as `2022-01-01`."""
    tokens = re.findall(r"[^\W\d]+|\d+", plain(re.sub(r"^(\d{4})M?(\d\d)$", r"\1 \2", text)))
    if len(tokens) != 2:
        return None
    month, year = (
        tokens[::-1] if (len(tokens[0]) == 4 and tokens[0].isdigit()) or tokens[1] in _MONTHS else tokens
    )
    is_plain = year.isdecimal() and (month in _MONTHS or (month.isdecimal() and len(year) == 4))
    day = _day(year, _MONTHS.get(month, month), "1") if is_plain else None
    return date.fromordinal(day + _EPOCH).isoformat() if day else None


def respelled(text: str) -> str:
    """A lower-case stamp, rewritten in a form that `STAMP` splits if it is one of the rarer ones."""
    text = " ".join(text.split())
    if found := _HALF.search(text):
        text = " ".join([*_HALF.sub(" ", text).split(), _HALVES[found[1]]])
    for pattern, usual in _RARE_SPELLINGS:
        text = pattern.sub(usual, text)
    return text.strip()


def read_time(text: str) -> Time | None:
    """A lower-case time of day, with its offset from UTC in seconds if it states one."""
    if not (found := _TIME.fullmatch(text)):
        return None
    hour, minute, second = (int(part or 0) for part in found.group(1, 2, 3))
    half, zone, sign, offset_hours, offset_minutes = found.group(4, 5, 6, 7, 8)
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half == "p")
    seconds = hour * 3600 + minute * 60 + second
    if minute > 59 or second > 60 or seconds > DAY or int(offset_hours or 0) > 14:
        return None
    if sign:
        size = int(offset_hours) * 3600 + int(offset_minutes or 0) * 60
        return Time(seconds, size if sign == "+" else -size)
    return Time(seconds, _OFFSETS[zone] * 3600 if zone in _OFFSETS else NO_OFFSET)


def split_range(text: str) -> tuple[str, str] | None:
    """`00:00-00:30` as its two ends; but in `2024-01-01 00:00-05:00` the second is an offset."""
    found = re.match(RANGE, text)
    if not found:
        return None
    start, end = found.groups()
    is_offset = f"{start}-{end}" == text and not re.fullmatch(r"\d\d?[:h]\d\d(:\d\d)?", start)
    return None if is_offset else (start, end)


def stamp_kind(text: str) -> str | None:
    """ "datetime", "date" or "time", after what a cell spells; a range counts as its start."""
    if len(text) > 80:
        return None
    text = respelled(text.lower())
    text = (split_range(text) or (text,))[0]
    if any(read_date(text)):
        return "date"
    found = _STAMP.match(text)
    if not found or not read_time(found["time"] + found["rest"]):
        return None
    if found["date"]:
        return "datetime" if any(read_date(found["date"])) else None
    return None if re.match(r"\d+\.\d+(?![.\d])", text) else "time"


def is_stamp(text: str) -> bool:
    return not text.replace(".", "", 1).isdigit() and stamp_kind(text) is not None
