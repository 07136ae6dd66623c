"""Which of a table's names are feed-in, and which only contain such a word, as Export Hall does."""

from collections.abc import Collection

from core.ingest.meters import headings
from core.ingest.meters.options import WORDS
from core.ingest.table import Column, Table


def of_columns(table: Table, columns: list[Column]) -> dict[str, bool]:
    """Whether it is feed-in, for each heading of a wide table that holds both such a word and a name."""
    has_word = [column for column in columns if WORDS.role(column.heading) == "export"]
    if not has_word:
        return {}
    others = [column.heading for column in columns if WORDS.role(column.heading) != "export"]
    has_buildings = not all(map(headings.names_a_quantity, others))
    partners = {headings.subject(heading): heading for heading in others}
    verdicts = {}
    for heading in (column.heading for column in has_word if not table.given_role(column)):
        if headings.names_a_quantity(heading):
            continue
        partner = partners.get(headings.subject(heading))
        if headings.is_place_named_like_feed_in(heading):
            # Import Hall and Export Hall may be one meter's two directions, or two buildings.
            is_feed_in, is_sure = bool(partner and WORDS.role(partner) == "value"), not partner
        else:
            is_feed_in = is_sure = bool(partner) or not has_buildings
        if not is_sure:
            taken, role = ("feed-in", "value") if is_feed_in else ("a meter's consumption", "export")
            table.report.note(
                f"“{heading}” may be a building or feed-in, and was taken as {taken}; "
                f'--column "{heading}={role}" changes that.'
            )
        verdicts[heading] = is_feed_in
    return verdicts


def among_meters(table: Table, meters: Collection[str]) -> set[str]:
    """The feed-in among meters that are named by rows or by files, which no option can give a role."""
    has_word = {meter for meter in meters if WORDS.mentions(meter, "export_meter")}
    if len(has_word) in (0, len(meters)):
        return set()
    partners = {headings.subject(meter) for meter in meters if meter not in has_word}
    found = set()
    for meter in sorted(has_word):
        is_place, subject = headings.is_place_named_like_feed_in(meter), headings.subject(meter)
        if not is_place:
            found.add(meter)
        if subject and is_place == (subject in partners):
            taken = "a meter's consumption" if is_place else "feed-in"
            table.report.note(f"“{meter}” may be a building or feed-in, and was taken as {taken}.")
    return found
