"""What a person can tell an importer, declared once for the command line and the page."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from core.errors import InputError

Control = Literal["text", "number", "choice", "flag", "zone", "path", "roles"]


@dataclass(frozen=True)
class Option:
    """How one field of an options class is offered."""

    label: str
    help: str
    control: Control
    choices: Mapping[str, str]
    """Each allowed value, with its wording on the page."""


def option(label: str, help: str, control: Control = "text", choices: Mapping[str, str] | None = None) -> Any:
    """Declare a field of an options class. Unset it is None, False for a flag, () for roles."""
    default = {"flag": False, "roles": ()}.get(control)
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
    header_line: int | None = option(
        "Header line", "The line that holds the column headings; 0 if there is none.", "number"
    )
    column: tuple[str, ...] = option(
        "Column roles", "A column's role, as HEADING=ROLE. May be repeated.", "roles"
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

    @classmethod
    def declared(cls) -> dict[str, Option]:
        """Every option by field name, the kind's own first."""
        shared = {item.name for item in fields(Options)}
        ordered = sorted(fields(cls), key=lambda item: item.name in shared)
        return {item.name: item.metadata["option"] for item in ordered}

    @property
    def roles(self) -> dict[str, str]:
        """The role that the person gave to each heading."""
        pairs = (item.rpartition("=") for item in self.column)
        return {heading.strip(): role.strip() for heading, _, role in pairs}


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


class Question(InputError):
    """The files leave something unsaid, and the named option answers it."""

    def __init__(self, cause: str, option: str, example: str, *, file: str = "", place: str = "") -> None:
        super().__init__(cause, f"Say which with {flag(option)} {example}.", file=file, place=place)
        self.option = option


class WrongTable(InputError):
    """The table is not of the kind looked for. Among usable ones it is skipped and reported."""
