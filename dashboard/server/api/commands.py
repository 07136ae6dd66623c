"""The commands that are served, and their parameters as a query names them."""

import inspect
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, get_args, get_type_hints

import typer
from werkzeug.datastructures import MultiDict

from core.errors import InputError
from dashboard.cli.shared import all_commands, answering

READING = (
    *("datasets", "meters", "history", "shapes", "savings", "compare", "gcc", "air", "occupancy"),
    *(
        "usage",
        "forecast",
        "peaks",
        "bill",
        "bills",
        "tariff list",
        "tariff compare",
        "target list",
        "changes",
    ),
)
NOT_SERVED = {"--json", "--help", "--set", "--retrain", "--search"}  # these write, or only tune for hours


@dataclass(frozen=True)
class Parameter:
    option: str  # such as "--k", or "" for an argument
    opposite: str  # such as "--no-compare"
    hint: Any
    help: str
    required: bool
    repeats: bool


@dataclass(frozen=True)
class Command:
    words: str
    help: str
    parameters: dict[str, Parameter]
    run: Any  # Typer's own entry to it, which checks each value as it does on the command line

    def answer(self, query: MultiDict[str, str]) -> bytes:
        """The JSON that it prints for this query."""
        with answering() as printed:
            try:
                self.run(list(self._arguments(query)), prog_name=self.words, standalone_mode=False)
            except typer.TyperException as error:
                raise InputError(getattr(error, "format_message", error.__str__)()) from error
        return printed[-1]

    def _arguments(self, query: MultiDict[str, str]) -> Iterator[str]:
        for name in query.keys() - self.parameters.keys() - {"token"}:
            raise InputError(
                f"There is no parameter “{name}”", f"Use: {', '.join(self.parameters) or 'none'}"
            )
        for name, parameter in self.parameters.items():
            if parameter.required and name not in query:
                raise InputError(f"The parameter “{name}” is missing")
            for value in query.getlist(name) if parameter.option else ():
                yield from _as_option(name, parameter, value)
        yield "--"
        yield from (
            query[name] for name, each in self.parameters.items() if not each.option and name in query
        )


@cache
def served() -> dict[str, Command]:
    """By path, such as "tariff/list". One that cannot do without a file is left out."""
    found = {}
    for words in READING:
        command: Any = all_commands()
        for word in words.split():
            command = command and command.commands.get(word)
        if not command:
            continue
        hints = get_type_hints(inspect.unwrap(command.callback))
        offered = [each for each in command.params if not NOT_SERVED.intersection(each.opts)]
        files = [each for each in offered if _names_a_file(hints[each.name])]
        if not any(each.required for each in files):
            parameters = dict(_parameter(each, hints[each.name]) for each in offered if each not in files)
            found[words.replace(" ", "/")] = Command(words, command.help or "", parameters, command.main)
    return found


def _parameter(given: Any, hint: Any) -> tuple[str, Parameter]:
    option = next((each for each in given.opts if each.startswith("--")), "")
    name = option.removeprefix("--") or ("dataset" if given.name == "name" else given.name)
    opposite = next(iter(given.secondary_opts), "")
    return name, Parameter(option, opposite, hint, given.help or "", given.required, given.multiple)


def _as_option(name: str, parameter: Parameter, value: str) -> list[str]:
    if bool not in (parameter.hint, *get_args(parameter.hint)):
        return [f"{parameter.option}={value}"]
    if value.lower() not in ("true", "false"):
        raise InputError(f"“{name}” cannot be “{value}”", "Give true or false")
    return list(filter(None, [parameter.option if value.lower() == "true" else parameter.opposite]))


def _names_a_file(hint: Any) -> bool:
    return hint is Path or any(map(_names_a_file, get_args(hint)))
