"""What a person has said about uploaded files, and what reading them then gives."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from core import store
from core.errors import InputError
from core.ingest import remembered
from core.ingest.export import find_export
from core.ingest.files import gather
from core.ingest.importer import action_for, importer
from core.ingest.options import Choice, Question, merged, pairs
from core.ingest.report import Report
from core.store import Kind

_LONGEST_NAME = 60


@dataclass(frozen=True)
class Settings:
    kind: Kind
    name: str
    headings: tuple[str, ...] = ()
    said: Mapping[str, Any] = field(default_factory=dict)
    """The person's own options. None, or a pair without a value, puts one back on automatic."""
    recalled: Mapping[str, Any] = field(default_factory=dict)
    """The options of the last file with these headings."""
    confirmed: bool = False

    @property
    def options(self) -> dict[str, Any]:
        options = {}
        declared = importer(self.kind).options.declared()
        for name, value in merged(self.recalled, self.said).items():
            if isinstance(value, tuple | list):
                value = tuple(f"{key}={own}" for key, own in pairs(value).items() if own) or None
            if name in declared and value is not None:
                options[name] = value
        return options

    def saying(self, options: Mapping[str, Any]) -> "Settings":
        return replace(self, said=merged(self.said, options), confirmed=False)

    def into(self, name: str, kind: Kind) -> "Settings":
        """For another dataset or kind, with what is remembered for that one."""
        found = remembered.recall(self.headings, name)
        recalled = found[1] if found and found[0] == kind else {}
        said = {
            option: value for option, value in self.said.items() if kind == self.kind or option == "timezone"
        }
        return replace(self, name=name, kind=kind, said=said, recalled=recalled, confirmed=False)


@dataclass(frozen=True)
class Outcome:
    """A preview or, once `stored`, an import."""

    report: Report
    headline: str = ""
    chart: pd.Series | None = None
    opens_at: Mapping[str, str] = field(default_factory=dict)
    problem: str = ""
    asks: str = ""
    """The option that would settle the problem, where there are no `choices`."""
    choices: Sequence[Choice] = ()
    stored: int | None = None
    """The import's id in the dataset's history."""


def recognise(folder: Path, dataset: str) -> Settings:
    """A first guess at the files' kind, and a name: `dataset`, if that can take them."""
    first, *others = sorted(path.name for path in folder.iterdir())
    kind: Kind = "meters"
    headings: tuple[str, ...] = ()
    with suppress(InputError):  # The preview says what is wrong.
        files = gather([folder])
        if export := find_export(files):
            return Settings(export.kind, _fitting(dataset, export.kind) or _unused(export.name))
        layout = remembered.first_layout(files)
        headings = tuple(layout.headings)
        kind, _ = remembered.recall(headings) or (remembered.likely_kind(files, layout), {})
    own = "" if others else first.partition(".")[0][:_LONGEST_NAME].strip()
    return Settings(kind, "", headings).into(_fitting(dataset, kind) or _unused(own or f"My {kind}"), kind)


def read(main: Path, sides: Mapping[str, Path], settings: Settings) -> Outcome:
    """Read the files, and store them if that is confirmed. `sides` holds those that options take."""
    reader = importer(settings.kind)
    report = Report()
    declared = reader.options.declared()
    try:
        options = reader.options(**settings.options, **{use: sides[use] for use in sides if use in declared})
        if settings.confirmed:
            action = action_for(sorted(path.name for path in main.iterdir()), settings.name)
            parsed, report = reader.run([main], settings.name, options, action)
            remembered.remember(settings.headings, settings.name, settings.kind, settings.options)
        else:
            parsed = reader.parse([main], _fitting(settings.name, settings.kind), options, report)
    except Question as question:
        return Outcome(report, problem=question.wording, asks=question.option, choices=question.choices)
    except InputError as error:
        return Outcome(report, problem=reader.options.for_page(str(error)))
    return Outcome(report, parsed.headline, parsed.chart, parsed.opens_at, stored=parsed.change)


def _fitting(name: str, kind: Kind) -> str:
    """The name, unless its dataset cannot take these files: that is said when Import is pressed."""
    try:
        importer(kind).destination(name)
    except InputError:
        return ""
    return name


def _unused(name: str) -> str:
    """Adding to a dataset is the person's choice, never the accident of a file's name."""
    taken = {dataset.name for dataset in store.datasets()}
    names = (name if number == 1 else f"{name} {number}" for number in range(1, len(taken) + 2))
    return next(free for free in names if free not in taken)
