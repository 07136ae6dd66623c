"""What a person can tell an importer, declared once for the command line and the page."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from core.errors import InputError

Control = Literal["text", "number", "choice", "flag", "zone", "path", "roles", "answers"]


@dataclass(frozen=True)
class Option:
    """How one field of an options class is offered."""

    label: str
    help: str
    control: Control
    choices: Mapping[str, str]
    """Each allowed value, with its wording on the page."""


def option(label: str, help: str, control: Control = "text", choices: Mapping[str, str] | None = None) -> Any:
    """Declare a field of an options class. Unset it is None, False for a flag, () for pairs."""
    default = {"flag": False, "roles": (), "answers": ()}.get(control)
    declared = Option(label, help, "choice" if choices else control, choices or {})
    return field(default=default, metadata={"option": declared})


@dataclass(frozen=True)
class Options:
    """Corrections that apply to any table. Each kind of dataset adds its own in a subclass."""

    dates: str | None = option(
        "Date order",
        "How to read a date such as 01/02/2024.",
        choices={"day-first": "Day first", "month-first": "Month first", "year-first": "Year first"},
    )
    decimal: str | None = option(
        "Decimal mark",
        "How to read a number such as 1,234.",
        choices={"point": "Point (1,234.5)", "comma": "Comma (1.234,5)"},
    )
    encoding: str | None = option(
        "Encoding", "The code page of text that is not Unicode or Western European, such as cp1250."
    )
    header_line: int | None = option(
        "Header line", "The line that holds the column headings; 0 if there is none.", "number"
    )
    column: tuple[str, ...] = option(
        "Column roles", "A column's role, as HEADING=ROLE. May be repeated.", "roles"
    )
    answer: tuple[str, ...] = option(
        "Answers", "The answer to a question about the layout, as the question spells it.", "answers"
    )
    this_time: tuple[str, ...] = option(
        "Answers for these files", "The answer to a question about these files alone.", "answers"
    )

    def __post_init__(self) -> None:
        for name, declared in self.declared().items():
            value = getattr(self, name)
            if not declared.choices or value is None:
                continue
            proper = {choice.lower(): choice for choice in declared.choices}
            if str(value).lower() not in proper:
                remedy = f"Use one of: {', '.join(declared.choices)}."
                raise InputError(f"{flag(name)} cannot be “{value}”.", remedy)
            object.__setattr__(self, name, proper[str(value).lower()])
        try:
            b"text".decode(self.encoding or "ascii", errors="replace")
        except (LookupError, ValueError) as error:
            remedy = "Use a name such as cp1250, cp1251 or shift_jis."
            raise InputError(f"The encoding “{self.encoding}” is unknown.", remedy) from error

    def for_side_file(self) -> "Options":
        """What also holds for a file that comes along, such as the weather."""
        return Options(self.dates, encoding=self.encoding, answer=self.answer, this_time=self.this_time)

    @classmethod
    def declared(cls) -> dict[str, Option]:
        """Every option by field name, the kind's own first."""
        shared = {item.name for item in fields(Options)}
        ordered = sorted(fields(cls), key=lambda item: item.name in shared)
        return {item.name: item.metadata["option"] for item in ordered}

    @property
    def roles(self) -> dict[str, str]:
        """The role that the person gave to each heading."""
        return pairs(self.column)

    def ask(
        self,
        topic: str,
        cause: str,
        choices: Mapping[str, str],
        *,
        likely: str | None = None,
        lasting: bool = True,
        file: str = "",
        place: str = "",
    ) -> str:
        """The key of the choice that the person made on a topic, such as "unit of Gas".

        Raises the `Question` until they have. A `lasting` answer is remembered for the layout.
        """
        name = "answer" if lasting else "this_time"
        given = pairs(getattr(self, name)).get(topic.strip(), "")
        for key in sorted(choices, key=lambda key: key != given):
            if key.lower() == given.lower():
                return key
        offered = [
            Choice(label, {name: (f"{topic}={key}",)}, key == likely) for key, label in choices.items()
        ]
        raise Question(cause, name, choices=offered, file=file, place=place)

    @classmethod
    def for_page(cls, message: str) -> str:
        """A message with each option, such as `--column HEADING=time`, named as its control is."""
        labels = {flag(name): f"“{declared.label}”" for name, declared in cls.declared().items()}
        spelled = r"(--[a-z][a-z-]+)(?: [A-Z]{4,}(?:=\w+)?| “[^”]*=\w+”)?"
        return re.sub(spelled, lambda found: labels.get(found[1], found[0]), message)


@dataclass(frozen=True)
class ZonedOptions(Options):
    """For data that is placed on the world's clock."""

    timezone: str | None = option("Time zone", "Where the building stands, such as Europe/Paris.", "zone")
    clock: str | None = option(
        "Clock of the stamps",
        "The zone that stamps without an offset are written in, if that differs, such as UTC.",
        "zone",
    )


def flag(name: str) -> str:
    """An option's spelling on the command line."""
    return "--" + name.replace("_", "-")


def pairs(items: Sequence[str]) -> dict[str, str]:
    """`KEY=VALUE` texts by key; the last one counts."""
    parts = (item.rpartition("=") for item in items)
    return {key.strip(): value.strip() for key, _, value in parts}


def merged(earlier: Mapping[str, Any], later: Mapping[str, Any]) -> dict[str, Any]:
    """Options by name, the later ones winning: pair by pair, where an option holds pairs."""
    options = dict(earlier) | dict(later)
    for name, value in later.items():
        if isinstance(value, tuple | list):
            options[name] = tuple(map("=".join, pairs([*earlier.get(name, ()), *value]).items()))
    return options


@dataclass(frozen=True)
class Choice:
    """One answer to a question, as the options that say it."""

    label: str
    options: Mapping[str, Any]
    likely: bool = False
    total: str = ""
    """What the import then gives. `Importer.parse` works it out."""

    @property
    def arguments(self) -> str:
        """As it is typed in a shell."""
        words = []
        for name, value in self.options.items():
            for item in value if isinstance(value, tuple) else [value]:
                words += [flag(name)] if item is True else [flag(name), str(item)]
        return shlex.join(words)


class Question(InputError):
    """The files leave something unsaid. One of the choices answers it, or else the named option."""

    def __init__(
        self,
        cause: str,
        option: str,
        example: str = "",
        *,
        choices: Sequence[Choice] = (),
        file: str = "",
        place: str = "",
    ) -> None:
        super().__init__(cause, f"Say which with {flag(option)} {example}.", file=file, place=place)
        self.option = option
        self.choices = sorted(choices, key=lambda choice: not choice.likely)

    def __str__(self) -> str:
        if not self.choices:
            return super().__str__()
        lines = [f"{self.wording} {'Say which' if self.choices[1:] else 'To do so, add'}:"]
        for choice in self.choices:
            likely = " (likely)" if choice.likely else ""
            total = f": {choice.total}" if choice.total else ""
            lines += [f"  {choice.arguments}", f"      {choice.label}{likely}{total}"]
        return "\n".join(lines)

    @property
    def wording(self) -> str:
        """The question with its file and place, and no option."""
        return str(InputError(self.cause, file=self.file, place=self.place))


class WrongTable(InputError):
    """The table is not of the kind looked for. Among usable ones it is skipped and reported."""
