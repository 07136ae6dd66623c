"""What a person would notice in an import's preview. A feed has none, and so it asks."""

import re
from datetime import datetime
from pathlib import PurePosixPath

from core.ingest.importer import Parsed
from core.ingest.meters import MeterOptions
from core.ingest.meters.channel import BY_INTERVAL, REGISTER
from core.ingest.options import Choice, Question
from core.ingest.report import Report
from core.ingest.vocabulary import plain
from core.store import Dataset

_OWN_METER = "new meters"


def check_form(options: MeterOptions, report: Report) -> None:
    """The importer tells a register by its rising, which a few messages, or an idle meter, do not show."""
    if BY_INTERVAL in report.facts.get("Values", {}) and not (options.per_interval or options.register):
        choices = [Choice(REGISTER, {"register": True}), Choice(BY_INTERVAL, {"per_interval": True})]
        cause = "Messages do not show whether their values are running totals."
        raise Question(cause, "register", choices=choices)


def continued_meter(
    file: str, parsed: Parsed, report: Report, options: MeterOptions, dataset: Dataset
) -> str | None:
    """The stored meter that `export 18.csv` goes on with, if it would be new beside `export 17`."""
    ids = list(report.facts.get("Meters", {}))
    stored = dataset.series_names("readings")
    if options.meter or len(ids) != 1 or ids[0] in stored or not parsed.summary.get("first_start"):
        return None
    family = _without_numbers(ids[0])
    if plain(ids[0]) not in plain(PurePosixPath(file).stem):
        return None
    start = int(datetime.fromisoformat(parsed.summary["first_start"]).timestamp())
    alike = [id for id in stored if _without_numbers(id) == family]
    if len(alike) != 1:
        return None
    [(earlier, since)] = dataset.iter_series("readings", alike, since=start)
    if len(since):  # two meters' files cover the same time
        return None
    cause = f"It names no meter, and its readings begin after those of “{earlier}” end."
    choices = {
        earlier: f"Such files continue “{earlier}”",
        _OWN_METER: "Each such file is a meter of its own",
    }
    answer = options.ask(f"files like {earlier}", cause, choices, likely=earlier, file=file)
    return None if answer == _OWN_METER else answer


def _without_numbers(name: str) -> list[str]:
    return re.sub(r"\d+", " ", plain(name)).split()
