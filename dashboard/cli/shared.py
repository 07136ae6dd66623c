"""What all commands share: their groups, common options, progress bar and output."""

from __future__ import annotations

import pkgutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from core.errors import InputError
from core.runtime.progress import reporting_to

if TYPE_CHECKING:
    import pandas as pd

    from core.store import Dataset, Kind

app = typer.Typer(
    help="Building energy: load shapes, savings, co-movement, occupancy and air quality.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
import_app = typer.Typer(help="Read files into a dataset.", no_args_is_help=True, rich_markup_mode=None)
app.add_typer(import_app, name="import")

DatasetName = Annotated[str, typer.Argument(metavar="NAME", help="The dataset.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Fuel = Annotated[
    str | None,
    typer.Option(
        help="electricity, gas, heat, steam, cooling, oil or water; by default the first that it has."
    ),
]
Group = Annotated[str | None, typer.Option(help="Only the buildings of this site, department or group.")]

_answers: ContextVar[list[bytes] | None] = ContextVar("answers", default=None)


def all_commands() -> Any:
    """The group of all commands, which each module of this package adds to as it is imported."""
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        import_module(f"{__package__}.{module.name}")
    return typer.main.get_command(app)


@contextmanager
def answering() -> Iterator[list[bytes]]:
    """Inside, a command serves the API: its JSON goes to this list, and it prints nothing."""
    printed: list[bytes] = []
    token = _answers.set(printed)
    try:
        yield printed
    finally:
        _answers.reset(token)


def may_open_files() -> bool:
    """The API's callers may not name the server's files."""
    return _answers.get() is None


def open_dataset(name: str, *kinds: Kind, fuel: str | None = None, group: str | None = None) -> Dataset:
    """A dataset of one of these kinds, or a part of an estate. A demo is simulated when first asked for."""
    from core import demo, meters, store

    if _answers.get() is None:
        demo.install_if_named(name)
    dataset = store.dataset(name)
    if kinds and dataset.kind not in kinds:
        raise InputError(
            f"“{name}” holds {dataset.kind} data, and this command needs {' or '.join(kinds)}",
            "`wattloom datasets` lists them all",
        )
    if (fuel or group) and dataset.kind != "meters":
        raise InputError(
            f"“{name}” holds {dataset.kind} data, with no fuels or groups", "Leave that option out"
        )
    return meters.within(dataset, fuel, group)


@contextmanager
def progress_bar() -> Iterator[None]:
    """Show the work's steps on standard error, if that is a terminal."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    shown = sys.stderr.isatty() and _answers.get() is None
    with Progress(console=Console(stderr=True), transient=True, disable=not shown) as bar:
        task = bar.add_task("Starting", total=1)
        with reporting_to(lambda step, done: bar.update(task, description=escape(step), completed=done)):
            yield


def emit(as_json: bool, result: Mapping[str, Any], text: str) -> None:
    """Print a command's result: as JSON, where a missing number is null, or as text for a person."""
    import orjson

    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
    if (answers := _answers.get()) is not None:
        answers.append(orjson.dumps(result, default=str, option=options))
    else:
        typer.echo(orjson.dumps(result, default=str, option=options) if as_json else text)


def write_file(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise InputError(
            f"Cannot write it: {error.strerror}", "Choose another place", file=str(path)
        ) from error


def write_csv(path: Path, table: pd.DataFrame) -> None:
    from core.spreadsheet import to_csv

    write_file(path, to_csv(table).encode())
