"""The one interface through which the command line and the page import any kind of dataset."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any, Generic, TypeVar

import pandas as pd

from core import store
from core.errors import InputError
from core.ingest.files import File, gather
from core.ingest.options import Options
from core.ingest.report import Report
from core.ingest.vocabulary import vocabulary
from core.runtime.progress import progress
from core.store import Dataset, Draft, Kind

OptionsT = TypeVar("OptionsT", bound=Options)


@dataclass(frozen=True)
class Parsed:
    """Files read and checked, with nothing stored yet."""

    summary: dict[str, Any]
    """The figures that `--json` prints."""
    headline: str
    """The same in a sentence, such as "3 meters, 26,280 readings, 41,200 kWh"."""
    save: Callable[[Draft], None]
    chart: pd.Series | None = None
    """A few hundred values by time for the preview, named for what they are, with the unit."""
    opens_at: Mapping[str, str] = field(default_factory=dict)
    """The settings under which the kind's page shows what was imported."""


@dataclass(frozen=True)
class Importer(Generic[OptionsT]):
    """Each kind's module, `core.ingest.<kind>`, has one named `IMPORTER`."""

    kind: Kind
    label: str
    help: str
    """What files it takes, in a sentence for the page."""
    options: type[OptionsT]
    read: Callable[[Sequence[File], OptionsT, Report, Dataset | None], Parsed]
    """Takes the dataset that is being added to, if any. Raises `Question` or `InputError`."""

    @property
    def roles(self) -> dict[str, str]:
        """The roles that a column can be given, with their wording."""
        return vocabulary(self.kind).labels

    def parse(self, paths: Sequence[Path], name: str, options: OptionsT, report: Report) -> Parsed:
        """Read files for the dataset `name`, storing nothing."""
        for role in options.roles.values():
            if role not in self.roles:
                raise InputError(f"“{role}” is not a column's role.", f"Use one of: {', '.join(self.roles)}.")
        existing = next((found for found in store.datasets() if found.name == name), None)
        if existing and existing.kind != self.kind:
            cause = f"The dataset “{name}” holds {existing.kind}, not {self.kind}."
            raise InputError(cause, "Choose another name.")
        if existing and existing.simulated:
            raise InputError(f"“{name}” is simulated, and takes no real readings.", "Choose another name.")
        parsed = self.read(gather(paths), options, report, existing)
        for heading in options.roles.keys() - report.corrected:
            raise InputError(f"There is no column “{heading}”.", "Write it as --column HEADING=ROLE.")
        return parsed

    def run(
        self, paths: Sequence[Path], name: str, options: OptionsT, action: str = ""
    ) -> tuple[Parsed, Report]:
        """Read files and add them to the dataset `name`: all of them or nothing."""
        report = Report()
        parsed = self.parse(paths, name, options, report)
        progress("Saving", 0.9)
        with store.edit(name, self.kind, action or action_for([Path(p).name for p in paths], name)) as draft:
            parsed.save(draft)
        return parsed, report


def action_for(files: Sequence[str], name: str) -> str:
    """What the store records, for whoever may undo it."""
    more = f" and {len(files) - 1:,} more" if len(files) > 1 else ""
    return f"Imported {files[0]}{more} into “{name}”"


def importer(kind: str) -> Importer[Any]:
    found: Importer[Any] = import_module(f"core.ingest.{kind}").IMPORTER
    return found


def outcome(parsed: Parsed, report: Report) -> Mapping[str, Any]:
    """An import's figures and report, as plain data."""
    return {
        **parsed.summary,
        "set_aside": report.set_aside,
        "set_aside_rows": [row._asdict() for row in sorted(report.rows)],
        "understood": report.understood,
        "notes": report.sentences,
    }
