"""A building is known by its id, so when its meters move to another, what was said of it must follow."""

from collections import Counter
from collections.abc import Container

from core.meters import storage
from core.meters.estate import Estate
from core.store import Dataset, Draft


def follow_meters(draft: Draft, earlier: Dataset, still_listed: Container[str] = ()) -> None:
    """Rename or merge the buildings that have lost all of their meters to others since `earlier`."""
    if draft.dataset.parts.get("meters") == earlier.parts.get("meters"):
        return
    before = Estate.of(earlier)
    after = Estate.of(draft.dataset)
    moves = {(before.building_of(meter), after.building_of(meter)) for meter in storage.meter_ids(earlier)}
    sent = Counter(old for old, _ in moves)
    received = Counter(new for _, new in moves)
    gone = {old: new for old, new in moves if old not in received}
    arrivals = Counter(gone.values())

    def is_renamed(old: str, new: str) -> bool:
        if old not in before.buildings:
            return sent[old] == received[new] == 1
        # The new one may have meters already, since they can be moved one at a time.
        return sent[old] == 1 and new not in before.buildings and arrivals[new] == 1

    renamed = {old: new for old, new in gone.items() if old not in still_listed and is_renamed(old, new)}
    for old in renamed.keys() & after.buildings.keys():
        after.buildings[renamed[old]] = after.buildings.pop(old) | after.buildings.get(renamed[old], {})
    if renamed:
        after.save(draft)
    if gone:
        _move_settings(draft, renamed, gone.keys() - renamed.keys())


def _move_settings(draft: Draft, renamed: dict[str, str], merged: Container[str]) -> None:
    # Loaded only now, since nearly no import needs the analyses.
    from core.buildings.settings import CORRECTIONS, DISMISSED, NOT_ROUTINE, SCHEDULES, STATUSES
    from core.changes.marks import MARKS
    from core.tariffs.editing import follow_buildings
    from core.usage.targets import move_targets

    move_targets(draft, renamed, merged)
    follow_buildings(draft, renamed)
    for kind in (CORRECTIONS, DISMISSED, NOT_ROUTINE, SCHEDULES, STATUSES, MARKS):
        for table in draft.dataset.tables(kind):  # some kinds have one for each fuel
            entries = draft.dataset.document(table)
            if moved := {renamed[old]: entry for old, entry in entries.items() if old in renamed}:
                draft.put_document(table, {id: entries[id] for id in entries if id not in renamed} | moved)
