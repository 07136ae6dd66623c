"""What the rows above a meter table's header, and the path of its file, say."""

import re

import numpy as np

from core.ingest.files import Folder
from core.ingest.meters.channel import Origin
from core.ingest.meters.claims import Claim, claim_of, fuel_in, unit_of, without_service
from core.ingest.meters.options import WORDS
from core.ingest.moments import Seconds
from core.ingest.table import Part
from core.ingest.vocabulary import Unit, plain, words

_MONTH = "|".join(word for month in words("common")["months"] for word in month.split())
_PERIOD = re.compile(
    rf"(?<![^\W_])(?:(?:\d\d[-_. ]){{1,2}}|(?:{_MONTH})[-_. ]?)?(?P<year>(?:19|20)\d\d)"
    rf"(?:[-_. ]?(?:[01]\d(?:[-_. ]?[0-3]\d)?|q[1-4]|{_MONTH}))?(?![^\W_])",
    re.IGNORECASE,
)
_SERVICES = ("service", "service id", "service agreement", "service number")


def of_file(part: Part, wall: Seconds) -> tuple[Origin, Claim]:
    """Whose readings a file holds, and of what, where its columns do not say. `wall` are its stamps."""
    some = np.append(wall[:: len(wall) // 1000 + 1], wall[-1])
    first, last = np.array([some.min(), some.max()], "datetime64[s]").tolist()
    name, fuel, folder = _from_path(part, range(first.year, last.year + 1))
    claim = Claim(fuel=_fuel(part) or fuel, unit=_unit(part))
    if stated := titled(part, "meter"):
        service = next((value for key, value in _pairs(part) if plain(key) in _SERVICES), "")
        return Origin(part.name, stated, service=service), claim
    building = without_service(name) if fuel else ""
    return Origin(
        part.name, name, building=building, folder=folder, other_name=part.stem.rpartition("/")[2]
    ), claim


def titled(part: Part, role: str) -> str | None:
    """What the title rows give for a role: after a colon, in the next cell, or in the cell below."""
    matches = ((WORDS.match(key), value) for key, value in _pairs(part))
    found = [(match[1], value) for match, value in matches if match and match[0] == role]
    return min(found)[1] if found else None


def _unit(part: Part) -> Unit | None:
    """The unit that the title rows state, or the only one that they mention."""
    if stated := WORDS.unit_in(titled(part, "unit") or ""):
        return stated
    cells = (cell for row in part.title for cell in row if not re.search(r"\d ?[kM]?W", cell))
    units = {unit for cell in cells if (unit := unit_of(cell)) and unit.quantity != "other"}
    return units.pop() if len(units) == 1 else None


def _fuel(part: Part) -> str | None:
    """A title that is only a fuel and a quantity. `Gas & Electric Company` is neither."""
    texts = [*(value for _, value in _pairs(part)), *(cell for row in part.title for cell in row)]
    fuels = {claim.fuel for claim in map(claim_of, texts) if claim.fuel and not claim.subject}
    return fuels.pop() if len(fuels) == 1 else fuel_in(titled(part, "fuel") or "")


def says_end_stamps(part: Part, headings: list[str]) -> bool:
    return any(WORDS.mentions(cell, "end_stamps") for row in (*part.title, headings[:10]) for cell in row)


def _from_path(part: Part, years: range) -> tuple[str, str | None, Folder]:
    """The name and the fuel in a file's path: `Mill/gas/2018.csv` and `Mill gas 2018.csv` are the Mill's.

    A number is taken for a period only if the readings lie in those `years`. Also returns the folders
    around the name.
    """
    stem = part.stem.rpartition("/")[2]
    fuel = None
    for depth, text in enumerate((stem, *reversed(part.folder[-3:]))):
        name = _PERIOD.sub(lambda found: "" if int(found["year"]) in years else found[0], text)
        name = name.strip("-_. ") if name != text else name
        claim = claim_of(name)
        if claim.fuel and not claim.doubts_fuel and (not depth or not claim.subject):
            fuel = fuel or claim.fuel
        is_month = bool(re.fullmatch(rf"{_MONTH}|0[1-9]|1[0-2]", name, re.IGNORECASE))
        in_year = depth < len(part.folder) and part.folder[-depth - 1] in map(str, years)
        is_fuel = depth and fuel_in(name) and not claim.subject
        if name and not (is_month and in_year) and not is_fuel:
            return name, fuel or _folder_fuel(part), part.folder[: len(part.folder) - depth]
    return stem, fuel, part.folder


def _folder_fuel(part: Part) -> str | None:
    claim = claim_of(part.folder[-1] if part.folder else "")
    return None if claim.subject else claim.fuel


def _pairs(part: Part) -> list[tuple[str, str]]:
    found = []
    for row, below in zip(part.title, [*part.title[1:], []], strict=False):
        for at, cell in enumerate(row):
            key, _, after_colon = cell.partition(":")
            beside = row[at + 1 : at + 2] if sum(map(bool, row)) <= 2 else below[at : at + 1]
            if value := (after_colon or "".join(beside)).strip(" =\"'"):
                found.append((key, value))
    return found
