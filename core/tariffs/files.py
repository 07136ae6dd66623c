"""A tariff from a JSON file: in Wattloom's own form, or a record of the URDB."""

import json
from pathlib import PurePath
from typing import Any

from core.errors import InputError
from core.tariffs.tariff import Tariff
from core.tariffs.urdb import from_urdb

LARGEST_FILE = 2**20


def read_tariff(content: bytes, file: str, **changes: Any) -> Tariff:
    """The tariff in a file's bytes, named after the file if it has no name. `changes` replace its fields."""
    try:
        record = _only_record(content)
        name = str(changes.get("name") or record.get("name") or PurePath(file).stem)
        is_urdb = any(key.lower().endswith(("structure", "schedule")) for key in record)
        changes["name"] = name
        return from_urdb(record, name).changed(**changes) if is_urdb else Tariff.of(record | changes)
    except InputError as error:
        error.file = file
        raise


def _only_record(content: bytes) -> dict[str, Any]:
    if len(content) > LARGEST_FILE:
        raise InputError("It is over 1 MB, too large for one tariff", "Save one tariff in a file of its own")
    try:
        found = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"It is not JSON: {error}", "Give a tariff's JSON file") from None
    records = found.get("items", [found]) if isinstance(found, dict) else found  # as the URDB's API answers
    if not (isinstance(records, list) and len(records) == 1 and isinstance(records[0], dict)):
        raise InputError("It does not hold exactly one tariff", "Save one tariff in a file of its own")
    return records[0]
