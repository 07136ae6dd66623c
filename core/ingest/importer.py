"""The one interface through which the command line and the page import any kind of dataset."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import Any, Generic, TypeVar

import pandas as pd

from core import store
from core.errors import InputError
from core.ingest.export import find_export
from core.ingest.files import File, gather
from core.ingest.options import Choice, Options, Question, ZonedOptions, merged
from core.ingest.report import Report
from core.ingest.vocabulary import vocabulary
from core.runtime.progress import progress
from core.store import Dataset, Draft, Kind

OptionsT = TypeVar("OptionsT", bound=Options)
TRIAL_BYTES = 200 << 20
"""How much may be read again to show what each choice of a question gives."""
_FURTHER_QUESTIONS = 4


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
    change: int | None = None
    """Once it is stored, the id by which it can be undone."""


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

    def destination(self, name: str) -> Dataset | None:
        """The dataset of this name, if there is one. Refuses one that cannot take these files."""
        existing = next((found for found in store.datasets() if found.name == name), None)
        if existing and existing.kind != self.kind:
            cause = f"The dataset “{name}” holds {existing.kind}, not {self.kind}."
            raise InputError(cause, "Choose another name.")
        if existing and existing.simulated and self.kind != "occupancy":
            raise InputError(f"“{name}” is simulated, and takes no real readings.", "Choose another name.")
        return existing

    def check_roles(self, options: OptionsT) -> None:
        for role in options.roles.values():
            if role not in self.roles:
                raise InputError(f"“{role}” is not a column's role.", f"Use one of: {', '.join(self.roles)}.")

    def parse(self, paths: Sequence[Path], name: str, options: OptionsT, report: Report) -> Parsed:
        """Read files for the dataset `name`, storing nothing."""
        self.check_roles(options)
        existing = self.destination(name)
        if not paths and not (self.kind in ("meters", "air") and _side_files(options)):
            raise InputError("No file was given.", "Name a file, a folder or a zip.")
        files = gather(paths)
        if export := find_export(files):
            export.check(self.kind, report, existing)
            return Parsed(export.summary, export.headline, export.save)
        try:
            parsed = self.read(files, options, report, existing)
        except Question as question:
            question.choices = self._choices(question, options)
            if 0 < sum(file.size for file in files) * len(question.choices) <= TRIAL_BYTES:
                totals = [self._total(files, options, choice, existing) for choice in question.choices]
                question.choices = [
                    replace(choice, total=total)
                    for choice, total in zip(question.choices, _without_shared_span(totals), strict=True)
                ]
            raise
        for heading in options.roles.keys() - report.corrected:
            raise InputError(
                f"There is no column “{heading}”.", "Check the spelling in --column HEADING=ROLE."
            )
        return parsed

    def run(
        self, paths: Sequence[Path], name: str, options: OptionsT, action: str = ""
    ) -> tuple[Parsed, Report]:
        """Read files and add them to the dataset `name`: all of them or nothing."""
        report = Report()
        parsed = self.parse(paths, name, options, report)
        progress("Saving", 0.9)
        names = [Path(path).name for path in paths or _side_files(options)]
        with store.edit(name, self.kind, action or action_for(names, name)) as draft:
            parsed.save(draft)
        return replace(parsed, change=draft.change), report

    def _choices(self, question: Question, options: OptionsT) -> list[Choice]:
        """Its own, or else those of the option that it names."""
        declared = options.declared()[question.option].choices
        return question.choices or [Choice(label, {question.option: key}) for key, label in declared.items()]

    def _total(
        self, files: Sequence[File], options: OptionsT, choice: Choice, existing: Dataset | None
    ) -> str:
        """What a choice gives, if any further question gets its likely answer."""
        for _ in range(_FURTHER_QUESTIONS):
            try:
                options = self.options(**merged(vars(options), choice.options))
                return self.read(files, options, Report(), existing).headline
            except Question as further:
                if further.option == "timezone" and isinstance(options, ZonedOptions):
                    choice = Choice("", {"timezone": "UTC"})  # No zone changes a total.
                elif further.choices and further.choices[0].likely:
                    choice = further.choices[0]
                else:
                    break
            except InputError as error:
                return f"refused ({error.cause.rstrip('.')})"
        return ""


def _without_shared_span(headlines: list[str]) -> list[str]:
    """The period is left out where it does not tell several choices apart."""
    figures, _, spans = zip(*(headline.partition(", from ") for headline in headlines), strict=True)
    return list(figures) if len(spans) > 1 and len(set(spans) - {""}) == 1 else headlines


def _side_files(options: Options) -> list[Path]:
    return [value for value in vars(options).values() if isinstance(value, Path)]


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
        "columns": [account._asdict() for account in report.columns],
        "understood": report.understood,
        "notes": report.sentences,
    }
